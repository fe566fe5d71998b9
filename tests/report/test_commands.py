"""Reports as a user makes them: audit, fill in the workbook, correct, check again."""

import json

import openpyxl

SHEET = """Item,Failure mode,Effect,Cause,Severity,Occurrence,Detection,RPN
Pump,Bearing seizes,Production stops,Wrong grease used,7,3,4,48
Fan,Blade cracks,=Loss of airflow,Fatigue,5,2,2,20
"""


def records(sheet):
    headers = [cell.value for cell in sheet[2]]
    return [dict(zip(headers, row, strict=True)) for row in sheet.iter_rows(min_row=3)]


def test_decisions_made_in_the_workbook_hold(faultlore_process, tmp_path):
    def run(*arguments):
        return faultlore_process("-w", "plant", *arguments, cwd=tmp_path)

    (tmp_path / "pumps.csv").write_text(SHEET)
    faultlore_process("init", "plant", cwd=tmp_path)
    assert run("audit", "pumps.csv", "-o", "report.xlsx").returncode == 1

    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert "7 × 3 × 4 is 84" in book["pumps"]["H2"].comment.text
    assert (book["pumps"]["C3"].value, book["pumps"]["C3"].data_type) == ("=Loss of airflow", "s")
    for finding in records(book["faultlore findings"]):
        finding["Accept, because"].value = "Rated on the old scale"
    (cell,) = (c for c in records(book["faultlore classes"]) if c["Cell text"].value == "Fatigue")
    assert cell["Class given"].value != "OutOfScheme"
    cell["Correct class"].value = "OutOfScheme"
    book.save(tmp_path / "report.xlsx")
    assert run("correct", "report.xlsx").returncode == 0

    assert run("check", "-o", "report.html").returncode == 0
    assert "Rated on the old scale" in (tmp_path / "report.html").read_text(encoding="utf-8")
    rows = json.loads(run("audit", "report.xlsx", "--format", "json").stdout)["rows"]
    assert [row["row"] for row in rows] == [2, 3]
    assert rows[1]["cause"]["classes"] == ["OutOfScheme"]
