import json
from pathlib import Path

import pytest

from faultlore.faultlogs.relations import Record
from faultlore.text.annotated import Annotated, Entity

LOG = """Ticket,Date,Model,Notes
1,2024-01-03,GA-75,Rotary screw: oil cooler leaking due to a cracked gasket. Replaced the gasket.
2,2024-02-03,GA-75,Oil cooler leaks. Caused by cracked gaskets. Replaced gasket.
3,2024-02-09,,Drive motor overheating due to a blocked fan cowl. Cleaned the fan cowl.
"""
MANUAL = """# Service manual
## Oil cooler gasket replacement
Tools: torque wrench
### Removal
1. Drain the oil.
2. Remove the gasket.
### Installation
> **Warning:** The cooler is hot.

1. Fit a new gasket.
"""


@pytest.fixture
def plant(site):
    site.add("fault-logs", "log.csv", LOG)
    site.add("manual", "manual.md", MANUAL)
    return site


def test_a_log_becomes_the_papers_triples(plant):
    query = """SELECT ?type ?fault ?cause ?solution {
      [ rdfs:label ?type ] cmp:hasModel/cmp:hasFault ?f .
      ?f rdfs:label ?fault ; core:statedIn/core:row 2 .
      [] rdfs:label ?cause ; cmp:leadsTo ?f ; cmp:concerns/a cmp:Equipment ;
        cmp:solvedBy/rdfs:label ?solution .
      [] cmp:shows ?f }"""
    assert plant.select(query) == [
        ("screw compressor", "oil cooler leaking", "a cracked gasket", "Replaced the gasket")
    ]
    assert plant.findings() == []


def test_diagnose_counts_cases_and_finds_the_procedure(plant):
    found = plant.json("diagnose", "oil is dripping from the oil cooler")
    cause = found["causes"][0]
    assert "cracked gasket" in cause["text"]
    assert (cause["cases"], sorted(cause["sources"])) == (2, ["log.csv row 2", "log.csv row 3"])
    assert found["solutions"][0]["cases"] == 2
    assert {one["job"] for one in found["procedures"]} == {"Oil cooler gasket replacement"}
    assert plant.json("diagnose", "the printer has no paper")["causes"] == []


def test_diagnose_and_ask_draw_on_fmeas(site):
    rows = "Item,Failure mode,Cause,Effect,Recommended action\n"
    rows += "Fan,Belt slips,Low tension,No air,Retension\n"
    site.add("fmea", "fmea.csv", rows)
    found = site.json("diagnose", "fan belt slipping")
    assert [found[part][0]["text"] for part in ("causes", "solutions")] == [
        "Low tension",
        "Retension",
    ]
    assert "Low tension" in site.json("ask", "what causes the fan belt to slip?")["sentences"][1]


def test_ask_answers_with_sources_and_a_query_that_runs(plant):
    for question, words, source in [
        ("How do I remove the oil cooler gasket?", "2. Remove the gasket.", "manual.md page 1"),
        ("how to install the gasket", "[WARNING: The cooler is hot.] Fit", "manual.md page 1"),
        ("What does gasket replacement involve?", "Removal (steps: 2)", "manual.md page 1"),
        ("What tools do I need to replace the gasket?", "torque wrench", "manual.md page 1"),
        ("What causes oil cooler leaks?", "cracked gasket (cases: 2)", "log.csv row 2"),
        ("What fixes an overheating motor?", "Cleaned the fan cowl", "log.csv row 4"),
        ("What faults does the GA-75 have?", "cooler leak", "log.csv row 3"),
    ]:
        answer = plant.json("ask", question)
        assert words in "\n".join(answer["sentences"]), question
        assert source in answer["sources"]
        assert plant.select(answer["sparql"])


@pytest.mark.parametrize(
    "question",
    ["How do I replace the flux capacitor?", "what causes } DROP ALL {", "Is it raining?"],
)
def test_ask_says_when_it_does_not_know(plant, question):
    assert plant.json("ask", question)["known"] is False


def test_a_newer_copy_of_an_entry_takes_the_place_of_the_older(plant):
    plant.add("fault-logs", "new.csv", "Ticket,Date,Notes\n3,2024-03-01,Nothing to report.\n")
    assert not plant.json("ask", "What fixes an overheating motor?")["known"]
    assert plant.select("SELECT (COUNT(*) AS ?n) { [] a cmp:LogEntry }") == [("3",)]


def test_long_chinese_records_are_read_to_the_end_with_nested_equipment(faultlore):
    text = (
        "现场天气晴朗，道路畅通。" * 60 + "用户反馈：二级排气阀漏气严重，请采购部联系厂家尽快处理。"
    )
    Path("log.txt").write_text(text, "utf-8")
    record = json.loads(faultlore("extract", "fault-logs", "log.txt").out)
    found = {(e["type"], text[e["start"] : e["end"]]) for e in record["entities"]}
    assert {("Fault", "二级排气阀漏气严重"), ("Request", "请采购部联系厂家尽快处理")} <= found
    assert any(kind == "Equipment" and words.endswith("排气阀") for kind, words in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1、[F甲漏]2、[F乙响]\n1、[C松动]2、[C磨损]", {("松动", "甲漏"), ("磨损", "乙响")}),
        ("[F油泵异响]，[F风机停转]。[C油泵缺油]", {("油泵缺油", "油泵异响")}),
        ("[F甲漏]。因[C松动]，[F乙响]", {("松动", "乙响")}),
    ],
)
def test_a_cause_is_tied_to_the_one_fault_that_it_explains(text, expected):
    types, plain, entities = {"F": "Fault", "C": "Cause"}, "", []
    for number, part in enumerate(text.replace("]", "[").split("[")):
        if number % 2:
            entities.append(Entity(len(plain), len(plain) + len(part) - 1, types[part[0]]))
        plain += part[number % 2 :]
    record = Record(Annotated(plain, tuple(entities)), {t: t for t in types.values()}).completed()
    names = [record.phrase(entity) for entity in record.entities]
    assert {(names[edge.head], names[edge.tail]) for edge in record.relations} == expected


def test_diagnosis_beats_bm25_on_the_development_faults(faultlore, data):
    files = data / "cfdk/train.jsonl", data / "cfdk/dev.jsonl"
    scores = faultlore("evaluate", "diagnosis", *files, "--format", "json").json["scores"]
    assert all(score["value"] > 0 for name, score in scores.items() if "less BM25" in name)


def test_causes_and_actions_in_columns_of_their_own(site):
    rows = (
        "Problem,Cause,Action taken\nTrips when hot,Oil cooler clogged,Cleaned it\nNo air,,Reset\n"
    )
    site.add("fault-logs", "log.csv", rows)
    found = site.json("diagnose", "trips when hot")
    assert [found[part][0]["text"] for part in ("causes", "solutions")] == [
        "Oil cooler clogged",
        "Cleaned it",
    ]


def test_procedures_come_in_the_manuals_order_with_their_warnings(plant):
    removal, installation = plant.json("diagnose", "oil cooler gasket")["procedures"]
    assert (removal["unit"], installation["unit"]) == ("Removal", "Installation")
    assert installation["steps"] == ["[WARNING: The cooler is hot.] Fit a new gasket."]
    _, first, _ = plant.json("ask", "What does gasket replacement involve?")["sentences"]
    assert "Removal" in first
