"""The page for a manager."""

from pathlib import Path

ORDERS = """\
Asset,Date,Description,Cost
<b>A</b>,2024-01-01,pump leaking,100
<b>A</b>,2024-01-31,pump leaking,300
B,2024-02-01,boom cracked,5000
B,2024-03-01,boom cracked,
B,2024-02-30,boom cracked,7
B,2024-04-01,inspect boom,50
"""


def test_the_figures_and_that_texts_stay_text(site, browser):
    site.add("work-orders", "orders.csv", ORDERS)
    site.add("failures", "trips.csv", "asset,time,failure\nB,2024-01-01,trip\nB,2024-01-05,trip")
    summary = site.json("report")
    ordered, logged = summary["failures"]
    assert [ordered[key] for key in ("count", "cost", "uncosted")] == [4, 5400, 1]
    assert [(mode["failures"], mode["cost"]) for mode in ordered["modes"]] == [(2, 5000), (2, 400)]
    assert [(a["name"], a["days_between"]) for a in ordered["assets"]] == [
        ("B", 29),
        ("<b>A</b>", 30),
    ]
    assert (logged["cost"], logged["assets"][0]["days_between"]) == (None, 4)
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := Path("report.html").resolve().as_uri())
    text = page.inner_text("body")
    assert all(part in text for part in ("<b>A</b>", "5,400", "Rows set aside: 1", "2024-02-30"))
    assert requests == [address]


def test_an_empty_workspace_says_what_is_missing(site):
    assert site.run("report", "-o", "out.html").status == 0
    assert "need work orders" in Path("out.html").read_text("utf-8")
    assert "must be .html" in site.run("report", "-o", "out.pdf").err
