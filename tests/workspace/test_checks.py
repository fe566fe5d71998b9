"""Each shipped shape, on rows that fail it and rows that come close and pass."""

import itertools
from pathlib import Path

import pytest

CHAIN = [
    "Wrong recipe loaded",
    "RF power drift",
    "Over-etch",
    "Trench too deep",
    "Leakage current high",
]


def where(result, check):
    return sorted((f["row"], *f["columns"]) for f in result["findings"] if f["check"] == check)


def only(result, check):
    (finding,) = [f for f in result["findings"] if f["check"] == check]
    return finding


def test_a_sound_sheet_has_no_findings(fab):
    assert fab.audit({})["findings"] == []


def test_every_pair_of_classes_gets_the_papers_verdict(fab):
    pairs = list(itertools.product(range(5), repeat=2))
    rows = [{"Item": f"Step {a}{b}", "Cause": CHAIN[a], "Failure_mode": CHAIN[b]} for a, b in pairs]
    result = fab.audit(*rows, {"Cause": "See minutes"})
    expected = [
        "reversed"
        if b < a
        else "same-class"
        if b == a
        else "consistent"
        if b == a + 1
        else "missing"
        for a, b in pairs
    ]
    assert [row["cause_to_mode"] for row in result["rows"]] == [*expected, "out-of-scheme"]
    for check, verdict in [("reversed-relation", "reversed"), ("missing-link", "missing")]:
        flagged = [row for row, *columns in where(result, check) if "cause" in columns]
        assert flagged == [at + 2 for at, each in enumerate(expected) if each == verdict]


def test_a_reversed_row_is_an_error_with_its_swap(fab):
    result = fab.audit({"Cause": "RF power drift", "Failure_mode": "Wrong recipe loaded"})
    finding = only(result, "reversed-relation")
    assert (finding["level"], finding["source"], finding["row"]) == ("error", "etch.csv", 2)
    assert "“Wrong recipe loaded” → “RF power drift” → “Over-etch”" in finding["proposals"][0]
    assert fab.run("check").status == 1
    assert fab.run("check", "--fail-on", "never").status == 0


def test_a_missing_link_is_bridged_from_another_fmea(fab):
    fab.audit(
        {"Cause": "RF power drift", "Failure_mode": "Over-etch", "Effect": "Trench too deep"},
        name="unit.csv",
    )
    leap = {"Failure_mode": "RF power drift", "Effect": "Trench too deep"}
    finding = only(fab.audit(leap, name="process.csv"), "missing-link")
    assert finding["proposals"] == ["Through “Over-etch” (see unit.csv row 2)"]
    assert fab.run("check").status == 0
    assert fab.run("check", "--fail-on", "warning").status == 1


@pytest.mark.parametrize(
    ("check", "rows", "expected"),
    [
        ("rpn-mismatch", [{}, {"RPN": 48}, {"RPN": ""}], [(3, "rpn")]),
        (
            "rating-out-of-range",
            [{"Severity": 10, "Occurrence": 1}, {"Severity": 11}, {"Detection": 0}],
            [(3, "severity"), (4, "detection")],
        ),
        ("rating-not-a-number", [{}, {"Occurrence": "often"}], [(3, "occurrence")]),
        (
            "mode-without-cause",
            [{}, {"Failure_mode": "Chamber pressure high", "Cause": ""}],
            [(3, "cause")],
        ),
        ("mode-without-cause", [{"Cause": None}], []),
        (
            "mode-without-effect",
            [{}, {"Failure_mode": "Chamber pressure high", "Effect": ""}],
            [(3, "effect")],
        ),
        ("row-without-mode", [{}, {"Item": "Clean", "Failure_mode": ""}], [(3, "failure_mode")]),
        (
            "severity-conflict",
            [{}, {"Effect": "Under-etch", "Severity": 4}, {"Item": "Clean", "Severity": 5}],
            [(2, "severity")],
        ),
        (
            "severe-without-control",
            [
                {"Severity": 9},
                {"Item": "Clean", "Severity": 9, "Current_controls": "None"},
                {"Item": "Strip", "Severity": 8, "Current_controls": ""},
            ],
            [(3, "action", "control", "severity")],
        ),
        ("severe-without-control", [{"Severity": 10, "Current_controls": None}], []),
        ("control-as-cause", [{}, {"Cause": "Check the recipe daily"}], [(3, "cause")]),
        ("causes-itself", [{}, {"Cause": "RF POWER drift"}], [(3, "cause", "failure_mode")]),
    ],
)
def test_row_checks(fab, check, rows, expected):
    assert where(fab.audit(*rows), check) == expected


def test_documents_that_disagree_give_findings_and_stay_consistent(fab):
    fab.audit({}, name="a.csv")
    assert not fab.findings("contradiction")
    fab.audit({"Cause": "Over-etch", "Effect": "Under-etch"}, name="b.csv")
    found = {finding["source"]: finding["message"] for finding in fab.findings("contradiction")}
    assert "b.csv row 2" in found["a.csv"]
    assert "a.csv row 2" in found["b.csv"]
    assert fab.run("reason", "--format", "json").json["consistent"]


def test_a_cycle_across_documents(fab):
    fab.audit({}, name="a.csv")
    onward = {"Cause": "Over-etch", "Failure_mode": "Trench too deep"}
    fab.audit(onward | {"Effect": "Leakage current high"}, name="b.csv")
    assert not fab.findings("causal-cycle")
    result = fab.audit(onward | {"Effect": "RF power drift"}, name="b.csv")
    message = only(result, "causal-cycle")["message"]
    assert "“over-etch” → “trench too deep” → “rf power drift” → “over-etch”" in message


def test_a_merged_cell_is_named_and_split(fab):
    result = fab.audit({}, {"Cause": "Particles on the wafer due to a worn o-ring"})
    assert [row["cause"]["merged"] for row in result["rows"]] == [False, True]
    finding = only(result, "merged-cell")
    assert finding["message"].startswith("Chain")
    assert "worn o-ring” → “Particles on the wafer”" in finding["proposals"][0]


def test_a_row_that_cannot_be_read_is_a_finding(fab):
    with Path(fab.sheet("etch.csv", {}, {"Item": "Clean"})).open("a") as file:
        file.write("Etch,Worn, old generator,RF power drift,Over-etch,7,3,4,84,SPC\n")
    found = fab.run("audit", "etch.csv", "--scheme", "semiconductor", "--format", "json").json
    assert where(found, "row-set-aside") == [(4,)]


def test_an_unread_language_is_said_to_be_unclassified(fab):
    texts = ["Износ уплотнения вала", "Утечка масла из насоса", "Остановка производства"]
    result = fab.audit(dict(zip(("Cause", "Failure_mode", "Effect"), texts, strict=True)))
    assert only(result, "not-classified")["source"] == "etch.csv"
    assert result["rows"][0]["cause_to_mode"] == "out-of-scheme"


def test_a_class_needs_one_rank(site):
    assert site.findings() == []
    site.turtle("ontologies/more.ttl", "fmea:Defect fmea:causalRank 7 .")
    (finding,) = site.findings("class-without-rank")
    assert "“defect”" in finding["message"]


def test_a_correction_that_matches_nothing_is_reported(site):
    site.turtle(
        "ontologies/more.ttl",
        """
        :used a fmea:ClassCorrection ; core:forText "over-ETCH" ; fmea:correctClass fmea:Physical .
        :old a fmea:ClassCorrection ; core:forText "Gone" ; fmea:correctClass fmea:Physical .
        :fine a core:Acceptance ; core:findingId "f0" ; core:reason "known" .
        """,
    )
    assert site.audit({})["rows"][0]["effect"]["classes"] == ["Physical"]
    messages = sorted(finding["message"] for finding in site.findings("unused-correction"))
    assert len(messages) == 2
    assert "“Gone”" in messages[1]
    assert "f0" in messages[0]


def test_a_cause_of_many_things_proposes_only_steps_that_fit(fab):
    steps = ["Over-etch", "Under-etch", "Trench etch too long"]
    fab.turtle(
        "ontologies/more.ttl",
        f':m core:forText "{steps[2]}" ; fmea:correctClass fmea:UnitProcess .',
    )
    rows = [{"Item": step, "Effect": step} for step in (*steps, "Trench too deep")]
    finding = only(fab.audit(*rows), "missing-link")
    assert finding["proposals"] == ["Through “Trench etch too long” (see etch.csv row 4)"]


def test_placeholders_link_nothing(fab):
    empty = {"Cause": "N/A", "Effect": "N/A"}
    audited = fab.audit(empty, empty | {"Failure mode": "Over-etch", "Severity": 1, "RPN": 12})
    assert audited["findings"] == []
    assert audited["rows"][0]["cause"]["text"] == "N/A"
    assert audited["rows"][0]["cause_to_mode"] == "out-of-scheme"


def test_another_wrong_rpn_is_another_finding(fab):
    [first], [second] = (fab.audit({"RPN": rpn})["findings"] for rpn in (80, "1,200"))
    assert first["id"] != second["id"]
    assert "1200" in second["message"]
