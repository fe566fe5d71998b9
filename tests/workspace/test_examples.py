"""The example plant, the manual's examples and a real worksheet."""

import re
from pathlib import Path

from faultlore.workspace import Workspace
from faultlore.workspace.kinds import KINDS

ROOT = Path(__file__).parents[2]
PLANTED = {
    ("compressor-fmea.csv", 6, "severe-without-control"),
    ("compressor-fmea.csv", 7, "rpn-mismatch"),
    ("compressor-fmea.csv", 8, "contradiction"),
    ("compressor-fmea.csv", 8, "severity-conflict"),
    ("compressor-fmea.csv", 9, "reversed-relation"),
    ("compressor-fmea.csv", 11, "merged-cell"),
    ("compressor-fmea.csv", 12, "rating-out-of-range"),
    ("compressor-fmea.csv", 13, "control-as-cause"),
    ("compressor-fmea.csv", 14, "mode-without-cause"),
    ("lube-oil-fmea.csv", 4, "contradiction"),
    ("alarms.csv", 147, "predicted-failure"),
    ("compressor-fmea.csv", 8, "occurrence-contradicted"),
    ("compressor-fmea.csv", 12, "severe-without-procedure"),
    ("readings.csv", 2167, "predicted-failure"),
    ("service-notes.csv", 12, "log-reverses-fmea"),
    ("work-orders.csv", 48, "uncovered-failure"),
    ("work-orders.csv", 53, "uncovered-failure"),
    ("work-orders.csv", 56, "row-set-aside"),
}


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_demo_finds_what_was_planted_with_either_validator(faultlore):
    ran = faultlore("demo")
    assert ran.status == 0
    findings = Workspace("demo").check()
    assert {(f.source, f.row, f.check) for f in findings} == PLANTED
    assert {source["kind"] for source in Workspace("demo").status()["sources"]} == set(KINDS)
    for command in re.findall(
        r"^  faultlore (-w demo (?:explain|query) .*)", ran.out, re.MULTILINE
    ):
        assert "Gas leaks past" in faultlore(*command.split()).out
    out = faultlore("-w", "demo", "explain", "Crankshaft cracked", "hasClass", "Defect").out
    assert "[judged by the model" in out
    assert len(Workspace("demo").predict().predictions) == 2
    Path("demo/faultlore.toml").write_text('validator = "pyshacl"')
    assert Workspace("demo").check() == findings
    assert faultlore("demo").status == 0


def test_the_manuals_scheme_rule_and_shape_work(site):
    scheme, corrections, shape = blocks("checks.md", "turtle")
    site.turtle("ontologies/bakery.ttl", scheme + corrections)
    site.turtle("shapes/undetectable.ttl", shape)
    Path("rules/urgent.swrl").write_text(blocks("checks.md", "swrl")[0])
    row = {"Cause": "Crust burnt", "Failure_mode": "Timer not set", "Effect": "Loaf raw inside"}
    ratings = {"Severity": 9, "Detection": 9, "RPN": 243, "Current_controls": ""}
    site.run("audit", site.sheet("bread.csv", row | ratings), "--scheme", "bakery")
    checks = {finding["check"] for finding in site.findings()}
    assert checks == {"reversed-relation", "undetectable", "unused-correction"}


def test_the_manuals_python_runs(site):
    site.sheet("pump-fmea.csv", {"RPN": 1})
    names = {}
    exec(blocks("python.md", "python")[0].replace(".xlsx", ".csv"), names)
    assert "rpn-mismatch" in [finding.check for finding in names["errors"]]
    assert names["frame"].to_dict("records") == [{"row": 2, "severity": 7}]


def test_a_real_worksheet(faultlore, data):
    result = faultlore("audit", data / "fmea/real/mining_truck.csv", "--format", "json").json
    assert len(result["rows"]) == 330
    assert [f["row"] for f in result["findings"] if f["check"] == "rpn-mismatch"] == [289]
    reversed_rows = {f["row"] for f in result["findings"] if f["check"] == "reversed-relation"}
    assert len(reversed_rows) <= 0.08 * 330


def test_the_manuals_words_for_work_orders_apply(site):
    site.turtle("ontologies/own.ttl", blocks("work-orders.md", "turtle")[0])
    rows = "Text,Type\nG/BX noisy,\ndonkey gutless,\nreplace pump,ZM02\nboom leaking,\n"
    site.add("work-orders", "orders.csv", rows)
    gearbox, engine, pump, _ = sorted(site.json("orders")["rows"], key=lambda row: row["row"])
    assert (gearbox["component"], pump["kind"]) == ("gearbox", "suspension")
    assert (engine["function"], engine["failure_mode"]) == ("DrivingObject", "LOO")
    assert site.findings() == []


def test_the_manuals_chronicle_predicts(site):
    with Path("ontologies/site.ttl").open("a", encoding="utf-8") as file:
        file.write(blocks("predictions.md", "turtle")[0])
    Path("rules/hot.swrl").write_text(blocks("predictions.md", "swrl")[0])
    site.add("events", "log.csv", "time,event\n2024-01-01 10:00,OverTemp\n2024-01-01 10:09,LowFlow")
    [one] = site.json("predict")["predictions"]
    assert (one["failure"], one["latest"]) == ("trip", "2024-01-02T10:09:00Z")
