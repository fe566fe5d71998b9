import json
from pathlib import Path

import openpyxl
import pytest

HEADER = "Order,Date,Asset,Description,Order type,Cost"
ORDERS = f"""{HEADER}
1,2024-01-05,P1,L/H BUCKET CYL LEAKING,PM01,400.50
2,2024-01-07,P1,repair leaking LH bucket cylinder,PM01,1200
3,2024-01-08,P1,R/H BUCKET CYL LEAKING,PM01,
4,2024-03-05,P1,L/H BUCKET CYL LEAKING,PM01,100
5,2024-03-09,P1,CHANGE OUT ENGINE,PM02,90000
6,2024-03-10,P2,weekly inspection,PM02,50
7,1900-01-01,P2,replace alternator,PM01,0
8,2024-04-01,P2,fuel tank cracked,PM01,700
"""


def by_key(site):
    return {row["key"]: row for row in site.json("orders")["rows"]}


def test_extract_points_into_the_text_as_given(faultlore):
    texts = ["L/H BUCKET CYL LEAKING", "  fuel tank cracked", "", "🔧 é", "pump " * 400]
    Path("in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    ran = faultlore("extract", "work-orders", "in.jsonl")
    lines = [json.loads(line) for line in ran.out.splitlines()]
    assert [line["text"] for line in lines] == texts
    leak, crack, *_, long = lines
    words = [leak["text"][e["start"] : e["end"]] for e in leak["entities"]]
    assert "LEAKING" in words
    assert any(word.endswith("CYL") for word in words)
    assert (leak["function"], leak["failure_mode"]) == ("DrivingObject", "ELU")
    assert (crack["function"], crack["failure_mode"]) == ("StoringObject", "STD")
    edges = [
        (crack["entities"][r["head"]]["start"], r["type"], crack["entities"][r["tail"]]["start"])
        for r in crack["relations"]
    ]
    assert (12, "hasPatient", 2) in edges
    assert max(entity["end"] for entity in long["entities"]) > 1900


def test_orders_become_failures_suspensions_and_routine_work(site):
    receipt = site.add("work-orders", "wo.csv", ORDERS)
    assert receipt["facts"]["cost total"] == "92,450.50 (1 unknown)"
    assert receipt["facts"]["date range"] == "2024-01-05 to 2024-04-01 (1 unknown)"
    orders = by_key(site)
    kinds = "failure failure failure failure suspension routine failure failure"
    assert [orders[key]["kind"] for key in "12345678"] == kinds.split()
    assert (orders["7"]["failure_mode"], orders["7"]["date"]) == ("UNK", None)
    assert (orders["3"]["cost"], orders["7"]["cost"]) == (None, 0)
    assert orders["1"]["failure"] == orders["2"]["failure"]
    assert len({orders[key]["failure"] for key in "134"}) == 3
    first = site.json("mtbf", "--by", "asset,mode")["rows"][0]
    assert [first[name] for name in ("asset", "failures", "orders", "days")] == ["P1", 3, 4, 64]
    assert first["mean_days_between"] == 30
    assert site.findings() == []


def test_overlapping_exports_count_once_and_the_newest_wins(site):
    lines = ORDERS.splitlines()
    site.add("work-orders", "later.csv", "\n".join([HEADER, *lines[4:]]))
    earlier = "\n".join(lines[:6]).replace("90000", "5")
    receipt = site.add("work-orders", "earlier.csv", earlier)
    assert (receipt["new"], receipt["changed"]) == (3, 1)
    total = site.select("SELECT (SUM(?cost) AS ?n) (COUNT(*) AS ?m) { ?order wo:cost ?cost }")
    assert total == [("92450.5", "7")]


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        (
            ['13/01/2024,"1,234.50"', "02/03/2024,$7"],
            [],
            [("2024-01-13", 1234.5), ("2024-03-02", 7)],
        ),
        (['13.01.24,"1.234,50 €"', "45353,(7)"], [], [("2024-01-13", 1234.5), ("2024-03-02", -7)]),
        (["Jan 13 2024,n/a", "2-Mar-24 10:00,0"], [], [("2024-01-13", None), ("2024-03-02", 0)]),
        (["01/02/2024,1"], ["--dates", "mdy"], [("2024-01-02", 1)]),
        (["01/02/2024,1"], [], "--dates"),
        (['2024-01-02,"1,234"'], [], "--decimal"),
        (["2024-01-02,$1", "2024-01-02,€1"], [], "several currencies"),
    ],
)
def test_dates_and_costs_as_people_save_them(site, rows, options, expected):
    Path("wo.csv").write_text(
        "Text,Date,Cost\n" + "\n".join(f"hose worn,{r}" for r in rows), "utf-8"
    )
    ran = site.run("add", "work-orders", "wo.csv", *options)
    if isinstance(expected, str):
        assert ran.status == 2
        assert expected in ran.err
        assert "wo.csv" in ran.err
    else:
        assert [(row["date"], row["cost"]) for row in site.json("orders")["rows"]] == expected


def test_a_shifted_row_is_set_aside_and_named(site):
    receipt = site.add("work-orders", "wo.csv", ORDERS + "9,2024-05-01,P1,won,t swing,PM01\n")
    assert (receipt["read"], [row["row"] for row in receipt["set_aside"]]) == (8, [10])
    assert [finding["row"] for finding in site.findings("row-set-aside")] == [10]


def test_a_tank_can_leak_and_a_lamp_cannot(site):
    rows = "fuel tank leaking,ELU\nlamp leaking,\nreplace headlight,ELU\nhose worn,XYZ\n"
    site.add("work-orders", "wo.csv", "Description,Failure code\n" + rows)
    assert {(finding["check"], finding["row"]) for finding in site.findings()} == {
        ("code-not-admitted", 3),
        ("code-not-admitted", 4),
        ("recorded-code-not-admitted", 4),
        ("unknown-code", 5),
    }
    site.turtle(
        "ontologies/own.ttl",
        """fn:LightObject modes:admits modes:Leakage .
        :xyz a modes:ListedCode ; modes:code "XYZ" ; modes:coversMode modes:FalseIndication .""",
    )
    assert [(f["check"], f["row"]) for f in site.findings()] == [("recorded-code-not-admitted", 5)]


def test_a_sites_words_classes_and_types_apply_without_training(site):
    site.add("work-orders", "wo.csv", "Id,Text,Type\n1,ZQT cracked,\n2,replace donkey,Z9\n")
    site.turtle(
        "ontologies/own.ttl",
        """:zqt a core:Abbreviation ; core:shortForm "ZQT" ; core:longForm "water tank" .
        :Donkey a owl:Class ; rdfs:subClassOf fn:CombustionEngine ; skos:altLabel "donkey" .
        :Unseen a owl:Class ; rdfs:subClassOf fn:StoringObject .
        :z9 a wo:PlannedType ; wo:typeCode "Z9" .""",
    )
    orders = by_key(site)
    assert (orders["1"]["component"], orders["1"]["function"]) == ("water tank", "StoringObject")
    assert (orders["2"]["kind"], orders["2"]["function"]) == ("suspension", "DrivingObject")
    assert ["Unseen" in f["message"] for f in site.findings("untrained-class")] == [True]


def test_corrections_come_back_from_the_workbook(site):
    site.add("work-orders", "wo.csv", ORDERS.replace("weekly inspection", "=1+1"))
    site.json("orders", "-o", "orders.xlsx")
    assert "'=1+1" in site.run("orders", "--format", "csv").out
    book = openpyxl.load_workbook("orders.xlsx")
    header, *rows = book.active.iter_rows(min_row=2)
    cells = {row[-1].value: {h.value: c for h, c in zip(header, row, strict=True)} for row in rows}
    assert cells["6"]["Text"].data_type == "s"
    cells["8"]["Correct code"].value, cells["7"]["Correct kind"].value = "nope", "Suspension"
    book.save("orders.xlsx")
    assert '"nope" is neither' in site.run("correct", "orders.xlsx").err
    cells["8"]["Correct code"].value = "brd"
    book.save("orders.xlsx")
    site.json("correct", "orders.xlsx")
    orders = by_key(site)
    assert (orders["8"]["failure_mode"], orders["7"]["kind"]) == ("BRD", "suspension")
    site.add("work-orders", "wo.csv", "\n".join(ORDERS.splitlines()[:-1]))
    assert len(site.findings("unused-correction")) == 1


def test_the_shipped_models_keep_their_development_scores(faultlore, data):
    def scores(kind, file):
        found = faultlore("evaluate", kind, data / file, "--format", "json").json["scores"]
        return {name: score["value"] for name, score in found.items()}

    tagger = scores("work-orders", "maintie/dev.jsonl")
    assert tagger["entity F1, 5 types"] > 0.93
    assert tagger["relation F1, 224 types"] > 0.62
    assert scores("shorthand", "maintnorm/val.norm")["error reduction"] > 0.94
    assert scores("codes", "failure-codes/dev.csv")["accuracy, among 22 codes"] > 0.7


def test_another_plants_numbers_replace_nothing(site):
    site.add("work-orders", "a.csv", ORDERS)
    Path("b.csv").write_text(f"{HEADER}\n1,2023-05-05,Q7,belt worn,PM01,5\n")
    assert '--column "id="' in site.run("add", "work-orders", "b.csv").err
    site.json("add", "work-orders", "b.csv", "--column", "id=")
    assert len(by_key(site)) == 9


def test_maximo_and_sap_exports(site):
    rows = "7,pump leaking,COMP,10,2.5\n8,pump seized,CAN,,\n9,hose check - no leaks found,COMP,,1"
    site.add("work-orders", "a.csv", f"WONUM,DESCRIPTION,STATUS,ACTLABCOST,ACTMATCOST\n{rows}")
    rule = "-" * 50
    rows = "|40|PM01|25.01.2024|seal worn|P1|1.200,50|\n|41|PM01|26.01.2024|fan noisy|P1|3,00|"
    header = "|Order|Type|Bas. start|Short text|Equipment|TotSum (actual)|"
    site.add(
        "work-orders", "b.txt", f"Dynamic List Display\n{rule}\n{header}\n|{rule}|\n{rows}\n{rule}"
    )
    assert {key: (row["kind"], row["cost"]) for key, row in by_key(site).items()} == {
        "7": ("failure", 12.5),
        "8": ("routine", None),
        "9": ("routine", 1),
        "40": ("failure", 1200.5),
        "41": ("failure", 3),
    }
    assert "external leakage" in site.json("ask", "How does the pump fail?")["sentences"][1]
