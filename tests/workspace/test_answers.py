"""What audit, explain, query, reason and export print and write."""

import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import rdflib
from rdflib.namespace import OWL, RDF, SH

from faultlore.workspace import Workspace

REVERSED = {"Cause": "RF power drift", "Failure_mode": "Wrong recipe loaded"}
PARTS = """
:Pump a owl:Class ; rdfs:label "pump" ; owl:disjointWith :Valve .
:Gear rdfs:subClassOf :Pump .
:in a owl:TransitiveProperty ; rdfs:label "is inside" .
:p1 a :Gear ; rdfs:label "Oil pump 1" ; :in :skid . :skid :in :plant .
"""


def test_audit_needs_no_workspace_and_follows_the_contract(faultlore):
    Path("a.csv").write_text(
        "Item,Failure mode,Cause,Effect,Severity\nPump,Seal worn,,Oil leak,7\n"
    )
    ran = faultlore("audit", "a.csv", "--format", "json")
    (row,) = ran.json["rows"]
    assert (row["row"], row["item"], row["severity"], row["occurrence"]) == (2, "Pump", 7, None)
    assert (row["cause"], row["cause_to_mode"]) == (None, None)
    assert row["failure_mode"]["text"] == "Seal worn"
    assert row["failure_mode"]["merged"] is False
    assert {"id", "check", "level", "message", "source", "sheet", "row"} <= {
        *ran.json["findings"][0]
    }
    assert "1 row read" in ran.err
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


def test_the_terminal_shows_the_worst_first_and_repeats_once(fab):
    rows = [{"Item": "A", "Occurrence": "often\x1b[2J"}, {"Item": "B", "RPN": 1}, {"RPN": 1}]
    out = fab.run("audit", fab.sheet("a.csv", *rows), "--scheme", "semiconductor").out
    assert out.index("ERROR") < out.index("a.csv, rows 3, 4") < out.index("WARNING")
    assert out.count("7 × 3 × 4 is 84") == 1
    assert "Fix: Correct the RPN" in out
    assert "\x1b" not in out
    assert out.endswith("2 errors, 1 warning, 0 notes.\n")


def test_a_finding_is_explained_down_to_its_row(fab):
    fab.audit(REVERSED)
    (finding,) = fab.findings("reversed-relation")
    out = fab.run("explain", finding["id"]).out
    for part in ("shapes/fmea/verdicts.ttl", "by runs-backward", "by class-order"):
        assert part in out
    assert "[stated in etch.csv row 2]" in out
    assert "has class — 5M cause  [by a person's correction]" in out
    assert "5M cause — causal rank — 1  [stated in ontologies/fmea.ttl]" in out


@pytest.mark.parametrize(
    "fact",
    [
        [":p1", ":in", ":plant"],
        ["oil pump 1", "is inside", "plant"],
        ["<https://example.org/site#p1> in https://example.org/site#plant ."],
    ],
)
def test_a_fact_is_explained_by_any_of_its_names(site, fact):
    site.turtle("parts.ttl", PARTS)
    (proof,) = site.run("explain", "parts.ttl", *fact, "--format", "json").json["proofs"]
    assert proof["statement"] == "Oil pump 1 — is inside — plant"
    assert {step["reason"] for step in proof["premises"]} == {"stated in parts.ttl"}
    assert len(proof["premises"]) == 3


def test_what_does_not_hold_is_not_explained(site):
    site.turtle("parts.ttl", PARTS)
    assert "neither stated nor" in site.run("explain", "parts.ttl", "skid", "in", "skid").err
    assert "is consistent" in site.run("explain", "parts.ttl").err


def test_an_inconsistency_names_its_culprits_everywhere(site):
    site.turtle("parts.ttl", PARTS + ":p1 a :Valve .")
    site.run("add", "rdf", "parts.ttl")
    for files in (["parts.ttl"], []):
        ran = site.run("reason", *files)
        assert ran.status == 1
        assert "Oil pump 1 — is a — Valve" in ran.out
        assert "Oil pump 1 — is a — Gear  [stated in parts.ttl]" in site.run("explain", *files).out
    (finding,) = site.findings("inconsistent")
    assert "Gear" in site.run("explain", finding["id"]).out


def test_reason_writes_what_it_counts(site):
    site.turtle("parts.ttl", PARTS)
    counts = site.run("reason", "parts.ttl", "-o", "out.owl", "--format", "json").json
    graph = rdflib.Graph().parse("out.owl")
    assert len(graph) == counts["asserted"] + counts["inferred"]
    ours = rdflib.Namespace("https://example.org/site#")
    assert (ours.p1, RDF.type, ours.Pump) in graph
    assert (ours.p1, OWL.sameAs, ours.p1) not in graph
    site.run("reason", "parts.ttl", "-o", "out.nt", "--tautologies")
    assert (ours.p1, OWL.sameAs, ours.p1) in rdflib.Graph().parse("out.nt")


def test_queries_see_each_triple_once_with_verdicts_and_findings(fab):
    fab.audit(REVERSED)
    count = "SELECT (COUNT(*) AS ?n) { %s }"
    assert fab.select(count % "?s ?p ?o") == fab.select(count % "SELECT DISTINCT * { ?s ?p ?o }")
    assert fab.select(count % "?claim fmea:verdict fmea:Reversed") == [("1",)]
    assert fab.select(count % '?finding core:checkName "reversed-relation"') == [("1",)]
    assert fab.select("SELECT ?g { GRAPH ?g { ?row a core:Record } }") == [
        ("https://w3id.org/faultlore/graph/inferred",)
    ]
    Path("q.rq").write_text("SELECT ?s ?kind { ?row fmea:severity ?s ; a ?kind }", "utf-16")
    assert "7  fmea:Row" in fab.run("query", "q.rq").out
    assert fab.run("query", "ASK { ?row fmea:severity 7 }").out == "true\n"
    assert Workspace().query("SELECT ?s { ?row fmea:severity ?s }")["s"].tolist() == [7]


def test_export_is_one_ontology_with_individuals(fab):
    fab.audit({})
    assert fab.run("export", "plant.ttl").status == 0
    graph = rdflib.Graph().parse("plant.ttl")
    (row,) = graph.subjects(RDF.type, rdflib.URIRef("https://w3id.org/faultlore/fmea#Row"))
    assert (row, RDF.type, OWL.NamedIndividual) in graph
    assert len(set(graph.subjects(RDF.type, OWL.Ontology))) == 1
    assert not list(graph.objects(None, OWL.imports))
    assert "swrl:Imp" not in Path("plant.ttl").read_text("utf-8")
    fab.run("export", "-o", "plant.ttl", "--rules")
    assert "swrl:Imp" in Path("plant.ttl").read_text("utf-8")


def test_the_shacl_report(fab):
    fab.audit({"RPN": 1})
    fab.run("check", "-o", "report.ttl")
    graph = rdflib.Graph().parse("report.ttl")
    assert [value.toPython() for value in graph.objects(None, SH.conforms)] == [False]
    assert list(graph.objects(None, SH.resultSeverity)) == [SH.Violation]


def test_an_accepted_finding_fails_no_check(fab):
    (finding,) = fab.audit({"RPN": 1})["findings"]
    fab.turtle(
        "ontologies/ok.ttl",
        f':ok a core:Acceptance ; core:findingId "{finding["id"]}" ; core:reason "agreed" .',
    )
    ran = fab.run("check", "--format", "json")
    assert (ran.status, ran.json["findings"]) == (0, [])
    assert ran.json["accepted"][0]["accepted"] == "agreed"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"pyarrow", "rich", "numpy"}),
        (["reason"], {"torch", "transformers", "sklearn"}),
        (["query", "ASK {}"], {"torch", "transformers", "sklearn"}),
    ],
)
def test_commands_import_only_what_they_need(fab, arguments, unwanted):
    fab.audit({})
    fab.turtle("ontologies/new.ttl", ":New a owl:Class .")
    command = [sys.executable, "-X", "importtime", "-m", "faultlore", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted


CLASH = """
:p a owl:ObjectProperty ; rdfs:range :C . :B a owl:Class ; owl:disjointWith :C . :C a owl:Class .
:A a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :p ; owl:someValuesFrom :B ] .
"""


def test_an_unsatisfiable_class_is_explained_and_may_have_no_member(site):
    site.turtle("ontologies/clash.ttl", CLASH)
    [finding] = site.findings("unsatisfiable-class")
    assert "B — disjointWith — C" in site.run("explain", finding["id"]).out
    site.turtle("ontologies/clash.ttl", f"{CLASH} :x a :A .")
    assert site.run("reason").status == 1
    assert "B — disjointWith — C" in site.run("explain").out


@pytest.mark.parametrize("engine", ["hermit", "pellet"])
def test_a_java_engine_names_culprits_beyond_the_rules(site, engine):
    site.turtle(
        "cases.ttl",
        ":A rdfs:subClassOf [ a owl:Class ; owl:unionOf (:B :C) ] ; owl:disjointWith :B, :C ."
        ":x a :A, :D .",
    )
    ran = site.run("reason", "cases.ttl", "--engine", engine, "--format", "json")
    assert sorted(ran.json["violations"][0]["culprits"]) == [
        "A — disjointWith — B",
        "A — disjointWith — C",
        "A — subClassOf — (B or C)",
        "x — is a — A",
    ]


def test_a_datatype_clash_names_the_datatype(site):
    site.turtle("hours.ttl", ":hours rdfs:range xsd:float . :pump :hours 12 .")
    assert "“12” has the datatype integer" in site.run("reason", "hours.ttl").out


def test_a_row_and_a_value_are_named_as_proofs_show_them(fab):
    fab.audit({})
    assert fab.run("explain", "etch.csv row 2", "severity", "7.0").status == 0


def test_rules_as_shown_run_as_a_file(site):
    site.turtle("plant.ttl", ":a a :Pump .")
    Path("first.swrl").write_text("worn: :Pump(?x) -> :Worn(?x)")
    Path("shown.swrl").write_text(site.run("rules", "plant.ttl", "first.swrl").out)
    assert "by worn" in site.run("explain", "plant.ttl", "shown.swrl", "a", "a", "Worn").out
    assert "<https://example.org/site#Worn>(?x)" in site.run("rules", "shown.swrl").out


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT * { ?row fmae:cause ?cell }", "the prefix fmae: is not declared"),
        ("DELETE WHERE { ?s ?p ?o }", "updates are not allowed"),
        ("SELECT (<urn:x:unknown>(1) AS ?y) {}", "urn:x:unknown"),
    ],
)
def test_a_query_that_cannot_run_says_why(site, query, cause):
    ran = site.run("query", query)
    assert ran.status == 2
    assert cause in ran.err


@pytest.mark.parametrize("command", [("check", "-o", "out.xlsx"), ("export", "out.ttl")])
def test_edited_output_is_replaced_only_by_force(fab, command):
    fab.audit({})
    file = Path(command[-1])
    assert [fab.run(*command).status for _ in range(2)] == [0, 0]
    if file.suffix == ".xlsx":
        book = openpyxl.load_workbook(file)
        book.active["K9"] = "mine"
        book.save(file)
    else:
        file.write_text(f"{file.read_text()}# mine\n")
    edited = file.read_bytes()
    refused = fab.run(*command)
    assert (refused.status, file.read_bytes()) == (2, edited)
    assert "--force" in refused.err
    assert fab.run(*command, "--force").status == 0
    assert file.read_bytes() != edited
