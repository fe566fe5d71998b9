import csv
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table
from PIL import Image as Picture

from faultlore.errors import InputError
from faultlore.fmea.audit import Audit
from faultlore.report import Corrections, read_corrections, write_workbook
from faultlore.validate.findings import Finding

LAYOUTS = Path(__file__).parents[1] / "tables/layouts"
HEADER = ["Item", "Failure mode", "Effect", "Cause", "S", "O", "D", "RPN"]
FINDINGS, CLASSES = "faultlore findings", "faultlore classes"


@pytest.fixture
def report(tmp_path):
    def write(audit, name="report.xlsx"):
        write_workbook(audit, tmp_path / name)
        return tmp_path / name

    return write


def unnamed(rows):
    return [replace(row, sheet=None) for row in rows]


def under(sheet, header):
    column = [cell.value for cell in sheet[2]].index(header)
    return [row[column] for row in sheet.iter_rows(min_row=3)]


def styled_workbook(folder):
    """A workbook with a formula and its result, a font, a comment, a picture and a filter."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(HEADER)
    sheet.append(["Pump", "Leaks", "Wet floor", "Worn seal", 7, 3, 4, "=E2*F2*G2"])
    sheet["C2"].font, sheet["C2"].comment = Font(italic=True), Comment("Ask site B", "Quality")
    sheet.column_dimensions["B"].width, sheet.auto_filter.ref = 33, "A1:H2"
    Picture.new("RGB", (4, 4)).save(folder / "logo.png")
    book.create_sheet("Cover").add_image(Image(folder / "logo.png"), "A1")
    book.save(folder / "draft.xlsx")
    path = folder / "styled.xlsx"
    with zipfile.ZipFile(folder / "draft.xlsx") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v></v>", b"<v />")
            new.writestr(name, part.replace(b"</f><v />", b"</f><v>84</v>"))
    return path


@pytest.mark.parametrize("path", sorted(LAYOUTS.glob("*.[cxo]*")), ids=lambda path: path.name)
def test_a_marked_workbook_reads_as_the_same_rows(read, audit_of, report, path):
    marked = report(audit_of(path))
    assert unnamed(read(marked).rows) == unnamed(read(path).rows)
    assert read_corrections(marked) == Corrections([], [])


def test_several_sources_in_one_workbook(read, audit_of, report, tmp_path):
    names = "plain.csv", "several-sheets.xlsx", "plain.ods", "title-block-and-merged-cells.xlsx"
    paths = [*(LAYOUTS / name for name in names), styled_workbook(tmp_path)]
    marked = report(audit_of(*paths))
    expected = [row for path in paths for row in unnamed(read(path).rows)]
    assert sorted(unnamed(read(marked).rows), key=repr) == sorted(expected, key=repr)
    book = openpyxl.load_workbook(marked)
    assert book["styled Sheet"]["C2"].font.italic
    for link, message in zip(*(under(book[FINDINGS], h) for h in ("Row", "Message")), strict=True):
        title, at = link.hyperlink.location.split("!")
        assert message.value in book[title.strip("'")][at].comment.text


def test_formatting_formulas_and_their_results_are_kept(read, audit_of, report, tmp_path):
    marked = report(audit_of(styled_workbook(tmp_path)))
    book = openpyxl.load_workbook(marked)
    sheet = book["Sheet"]
    assert (sheet["H2"].value, read(marked).rows[0].rpn) == ("=E2*F2*G2", 84)
    assert sheet["C2"].font.italic
    assert (sheet.column_dimensions["B"].width, sheet.auto_filter.ref) == (33, "A1:I2")
    assert sheet["C2"].comment.text.startswith("Ask site B")
    assert "ERROR: Worn seal ends in “Wet floor”\nMend reversed." in sheet["C2"].comment.text
    assert [cell.coordinate for cell in sheet[2] if cell.fill.fill_type] == ["C2", "I2"]
    assert "xl/media/image1.png" in zipfile.ZipFile(marked).namelist()


def test_marking_again_replaces_the_earlier_marks(audit_of, report, tmp_path):
    first = report(audit_of(styled_workbook(tmp_path)))
    book = openpyxl.load_workbook(report(replace(audit_of(first), findings=[]), "again.xlsx"))
    assert book.sheetnames == openpyxl.load_workbook(first).sheetnames
    sheet = book["Sheet"]
    assert [cell.value for cell in sheet[1]] == [*HEADER, FINDINGS]
    assert (sheet["C2"].comment.text, sheet["C2"].fill.fill_type) == ("Ask site B", None)
    assert sheet["I2"].value is None


def test_the_added_column_joins_an_excel_table_once(audit_of, report, tmp_path):
    book = openpyxl.load_workbook(LAYOUTS / "french.xlsx")
    book.active.add_table(Table(displayName="AMDEC", ref="A1:H9"))
    book.save(tmp_path / "table.xlsx")
    twice = report(audit_of(report(audit_of(tmp_path / "table.xlsx"))), "again.xlsx")
    table = openpyxl.load_workbook(twice).active.tables["AMDEC"]
    assert (table.ref, table.autoFilter.ref) == ("A1:I9", "A1:I9")
    assert table.column_names[-2:] == ["Criticité", FINDINGS]


def test_the_effect_that_is_quoted_is_the_one_marked(audit_of, report):
    sheet = openpyxl.load_workbook(report(audit_of(LAYOUTS / "two-effect-columns.xlsx"))).active
    assert [cell.value for cell in sheet[3] if cell.comment] == ["Board rejected"]


def test_a_line_that_fits_no_columns_is_kept_and_still_not_read(read, audit_of, report, tmp_path):
    path = tmp_path / "ragged.csv"
    good = "Pump,Leaks,Wet floor,Worn seal,7,3,4,84\n"
    path.write_text(f"{','.join(HEADER)}\n{good * 3}Fan,Stops,Hot,Dust, or age,5,2,2,20\n")
    marked = report(audit_of(path))
    assert unnamed(read(marked).rows) == read(path).rows
    assert "Fan | Stops | Hot | Dust | or age" in openpyxl.load_workbook(marked).active["I5"].value


STARTS = st.sampled_from(["=", "+", "-", "@", "=SUM(A1)", "#N/A", "_x0041_", "007", "'", "x"])
TEXTS = st.builds("{}{}z".format, STARTS, st.text('a&<>"\x07\x0b\n水😀', max_size=5))


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts=st.lists(TEXTS, min_size=4, max_size=4))
def test_text_stays_text(read, audit_of, report, tmp_path, texts):
    path = tmp_path / "=odd [name].csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, [*texts, 1, 2, 3, 6]])
    marked = report(audit_of(path))
    assert unnamed(read(marked).rows) == read(path).rows
    cells = (cell for sheet in openpyxl.load_workbook(marked) for row in sheet for cell in row)
    assert {cell.data_type for cell in cells} == {"s", "n"}


def test_corrections_survive_sorting_filtering_and_new_columns(audit_of, report):
    marked = report(audit_of(LAYOUTS / "plain.csv"))
    book = openpyxl.load_workbook(marked)
    findings, classes = book[FINDINGS], book[CLASSES]
    (dropdown,) = classes.data_validations.dataValidation
    assert under(classes, "Correct class")[0].coordinate in dropdown
    assert dropdown.formula1 == "'faultlore lists'!$A$1:$A$6"
    under(findings, "Accept, because")[1].value = "Agreed with the customer"
    at = [cell.value for cell in under(classes, "Cell text")].index("Paste smeared")
    under(classes, "Correct class")[at].value = "Defect"
    under(classes, "Second class")[at].value = " Mechanism"
    for sheet in (findings, classes):
        records = list(sheet.iter_rows(min_row=3, values_only=True))
        sheet.delete_rows(3, len(records))
        for record in reversed(records):
            sheet.append(record)
        sheet.insert_cols(1)
        sheet.delete_rows(1)
        for row in range(2, sheet.max_row + 1):
            sheet.row_dimensions[row].hidden = True
        sheet.title = sheet.title[-7:]
    book.save(marked)
    assert read_corrections(marked) == Corrections(
        [("Paste smeared", "general", ("Defect", "Mechanism"))],
        [("f-plain.csv-None-3", "Agreed with the customer")],
    )


def test_entries_that_cannot_be_placed_are_refused(audit_of, report):
    with pytest.raises(InputError, match="no sheet has the headers"):
        read_corrections(LAYOUTS / "french.xlsx")
    marked = report(audit_of(LAYOUTS / "plain.csv"))
    book = openpyxl.load_workbook(marked)
    under(book[FINDINGS], "Accept, because")[0].value = "Known"
    under(book[FINDINGS], "Finding id")[0].value = None
    book.save(marked)
    with pytest.raises(InputError, match=r'faultlore findings, row 3.*no "Finding id"'):
        read_corrections(marked)


def test_an_audit_without_worksheets(report):
    finding = Finding("f1", "rule", "info", "A rule never fires", accepted="By design")
    marked = report(Audit([], [], [finding]))
    assert openpyxl.load_workbook(marked).sheetnames == [FINDINGS]
    assert read_corrections(marked).accepted == [("f1", "By design")]
