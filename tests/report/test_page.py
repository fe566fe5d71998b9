import csv
from dataclasses import replace
from pathlib import Path

import pytest

from faultlore.fmea.audit import Audit
from faultlore.report import write_page
from faultlore.validate.findings import Finding

LAYOUTS = Path(__file__).parents[1] / "tables/layouts"
HEADER = ["Item", "Failure mode", "Effect", "Cause"]


@pytest.fixture
def show(browser, tmp_path):
    """Opens an audit's page, which must log no error and load nothing else."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", trouble.append)
    page.on("request", lambda request: "report.html" in request.url or trouble.append(request))

    def show(audit):
        write_page(audit, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def saved(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *rows])
    return path


def places(page):
    return page.locator("article .meta b").all_inner_texts()


def test_findings_filter_and_the_address_remembers_how(show, audit_of):
    page = show(audit_of(LAYOUTS / "plain.csv"))
    assert page.inner_text("#summary") == "4 errors, 4 warnings in 8 rows"
    page.click("#levels >> text=warnings")
    assert places(page) == ["row 3", "row 5", "row 7", "row 9"]
    page.fill("#search", "PASTE print")
    assert places(page) == ["row 5", "row 7"]
    page.reload()
    assert places(page) == ["row 5", "row 7"]
    page.click("#checks >> text=Reversed")
    assert page.inner_text("#results") == "Nothing matches these filters."
    page.click("#clear")
    page.fill("#search", "row 4")
    assert places(page) == ["row 4"]


def test_files_and_sheets_filter(show, audit_of):
    page = show(audit_of(LAYOUTS / "plain.csv", LAYOUTS / "several-sheets.xlsx"))
    page.select_option("#place", "several-sheets.xlsx › Coating")
    assert places(page) == ["row 2", "row 3"]


def test_a_chain_joins_a_modes_causes_and_effects(show, audit_of):
    page = show(audit_of(LAYOUTS / "plain.csv"))
    page.click("text=6 causal chains")
    chain = page.locator("article", has_text="Peak temperature too low")
    assert [text.split("\n")[-1] for text in chain.locator(".node").all_inner_texts()] == [
        "Heater element worn",
        "Wrong oven profile loaded",
        "Peak temperature too low",
        "Solder not fully melted",
    ]
    lines = chain.locator("path").all()
    assert [line.get_attribute("class") for line in lines] == [*["consistent"] * 2, "reversed"]
    assert "Solder not fully melted" in chain.locator(".marked.error").inner_text()


def test_users_text_stays_text(show, audit_of, tmp_path):
    texts = ["<!--<script>", "</script><b>bold</b>", "<img src=x> {{ 7 * 7 }}", "=A1 &amp; 水"]
    page = show(audit_of(saved(tmp_path / "a&b <i>.csv", [texts])))
    assert page.inner_text("h1") == "a&b <i>.csv"
    assert all(text in page.inner_text("article") for text in texts)


def test_a_long_audit_is_drawn_a_part_at_a_time(show, audit_of, tmp_path):
    rows = [[f"Part {n // 9}", f"Crack {n // 3}", f"Leak {n}", f"Load {n}"] for n in range(10_000)]
    page = show(audit_of(saved(tmp_path / "long.csv", rows)))
    assert page.locator("article").count() == 10
    page.locator("text=Show more (4,995 left)").first.click()
    assert page.locator("article").count() == 50
    page.fill("#search", "load 9999")
    assert places(page) == ["row 10001"]


def test_findings_without_rows_and_accepted_ones(show):
    finding = Finding("f1", "rule", "error", "A rule never fires")
    page = show(Audit([], [], [replace(finding, id="f2", accepted="By design"), finding]))
    assert page.inner_text("#summary") == "1 error, 1 accepted finding"
    assert "Accepted because: By design" in page.locator("article").last.inner_text()


def test_nothing_to_report(show):
    assert show(Audit([], [], [])).inner_text("#results") == "No check found anything."
