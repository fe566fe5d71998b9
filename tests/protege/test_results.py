"""The example plant, before and after a knowledge engineer has had it in Protégé."""

import shutil

import pytest

from faultlore.cli.demo import build_example
from faultlore.ontology import read
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CORE, FMEA, RDF


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    build_example(folder).check()
    return folder


@pytest.fixture
def plant(example, tmp_path):
    return shutil.copytree(example, tmp_path / "plant")


def results(faultlore, plant):
    audit = faultlore(
        "-w", plant, "audit", *sorted(plant.glob("data/*-fmea.csv")), "--format", "json"
    )
    assert audit.status < 2, audit.err
    commands = ["check"], ["orders"], ["predict"], ["ask", "How do I replace the oil filter?"]
    return audit.json["rows"], *(
        faultlore("-w", plant, *c, "--format", "json").json for c in commands
    )


def test_results_are_the_same_after_protege_saved_every_file(owl_api, faultlore, plant, syntax):
    rows, report, *_ = before = results(faultlore, plant)
    assert rows
    assert "reversed-relation" in {finding["check"] for finding in report["findings"]}
    for file in [*plant.glob("ontologies/*.ttl"), *plant.glob("rules/*.ttl")]:
        original = file.read_bytes()
        owl_api.open(file)
        owl_api.save(syntax, file)
        assert file.read_bytes() != original
    assert results(faultlore, plant) == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["plant.ttl"],
        ["plant.owl", "--rules"],
        ["plant.jsonld", "--no-inferred"],
        ["plant.owx", "--rules"],
        ["plant.ofn", "--rules"],
        ["plant.omn"],
    ],
)
def test_an_export_opens_with_its_individuals(owl_api, faultlore, plant, tmp_path, arguments):
    assert faultlore("-w", plant, "export", *arguments).status == 0
    file = tmp_path / arguments[0]
    graph = Graph(read(file).triples)
    rows = graph.subjects(RDF.type, FMEA.Row)
    assert rows

    owl_api.open(file)
    assert owl_api.violations() == []
    assert set(rows) <= set(owl_api.individuals())
    axioms = owl_api.axioms()
    for kind, name in (("Object", CORE.source), ("Data", FMEA.severity)):
        stated = sum(map(len, graph.by_subject(name).values()))
        assert sum(a.startswith(f"{kind}PropertyAssertion({name}") for a in axioms) == stated > 0
    assert any(axiom.startswith("DLSafeRule") for axiom in axioms) == ("--rules" in arguments)
