"""The page, in Chromium."""

import pytest
from playwright.sync_api import expect

VIEWS = ["Overview", "Findings", "Monitor", "Diagnose", "Explore", "SPARQL", "Terms", "Upload"]
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(browser):
    """Opens a server's page, which must throw no error and ask no other host."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)

    def visit(client, view=""):
        own = str(client.base_url)
        page.on("request", lambda request: request.url.startswith(own) or trouble.append(request))
        page.goto(f"{own}/#{view}")
        return page

    yield visit
    page.close()
    assert trouble == []


def go(page, view):
    page.get_by_role("navigation").get_by_text(view).click()
    expect(page.locator(f"main[aria-busy=false] > .{view.lower()}")).to_be_visible()


@pytest.mark.parametrize("workspace", ["plant", "empty"])
def test_every_view_shows_and_fits_a_phone(request, visit, workspace):
    if workspace == "empty":
        request.getfixturevalue("site")
    page = visit(
        request.getfixturevalue("serve")()
        if workspace == "empty"
        else request.getfixturevalue("plant")
    )
    page.set_viewport_size({"width": 375, "height": 700})
    for view in VIEWS:
        go(page, view)
        assert page.get_by_role("alert").all_inner_texts() == [], view
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, view


def test_findings_are_accepted_and_corrected(plant, visit, tmp_path):
    page = visit(plant, "findings?check=rpn-mismatch")
    expect(page.locator(".proof")).to_contain_text("compressor-fmea.csv row 7")
    page.get_by_label("Why it is no problem").fill(MARKUP)
    page.get_by_role("button", name="Accept").click()
    page.get_by_role("link", name="accepted 1").click()
    expect(page.locator(".detail")).to_contain_text(MARKUP)
    page.goto(f"{plant.base_url}/#findings?check=control-as-cause")
    cause = page.locator("form", has_text="Inspect alignment")
    cause.locator("[name=first]").select_option("RootCause")
    cause.get_by_role("button").click()
    expect(page.locator(".list")).to_contain_text("There are none")
    assert "Inspect alignment" in (tmp_path / "ontologies/corrections.ttl").read_text("utf-8")


def test_an_alert_arrives_and_leads_to_causes_and_a_procedure(plant, visit, tmp_path):
    page = visit(plant, "monitor")
    expect(page.locator(".alert")).to_have_count(2)
    reading = {"sensor": "Discharge temperature", "value": 170, "time": "2025-06-30T06:10:00Z"}
    plant.post("/api/readings", json=[reading | {"asset": MARKUP}])
    alert = page.locator(".alert", has_text=MARKUP)
    alert.get_by_text("Why").click()
    expect(page.locator(".proof")).to_contain_text("posted-readings")
    alert.get_by_text("Causes and procedure").click()
    expect(page.locator("main")).to_contain_text("liquid carry-over")
    expect(page.locator("main")).to_contain_text("[WARNING: The cylinder holds gas")
    (tmp_path / "ontologies/half.ttl").write_text("<a> <b")
    expect(page.locator("#problem")).to_contain_text("half.ttl")


def test_an_upload_can_be_searched_queried_and_asked_about(plant, visit):
    page = visit(plant, "upload")
    sheet = f"Item,Failure mode,Effect,Cause\nFan,{MARKUP} blade cracked,Fan stops,Fatigue\n"
    file = {"name": "fan.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Add").click()
    expect(page.locator(".outcome")).to_contain_text("Added fan.csv")
    go(page, "Explore")
    page.get_by_role("searchbox").fill("blade img cracked")
    page.keyboard.press("Enter")
    expect(page.locator(".facts")).to_contain_text("It is said to cause fan stops")
    page.locator(".graph a", has_text="fatigue").click()
    expect(page.locator(".facts")).to_contain_text(MARKUP)
    go(page, "SPARQL")
    page.get_by_text("time-between-failures").click()
    expect(page.locator("table")).to_contain_text("K-101")
    page.get_by_label("Query").fill("SELECT * { ?s absent:p ?o }")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("absent: is not declared")
    go(page, "Diagnose")
    page.get_by_text("Ask a question").click()
    page.get_by_label("How do I").fill("How do I replace the oil filter?")
    page.keyboard.press("Enter")
    expect(page.locator(".sentences")).to_contain_text("Vent the filter housing.")
