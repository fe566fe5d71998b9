"""The W3C's OWL 2 RL cases, Schneider's RDF-based cases, and LUBM."""

import csv
import json

import pyoxigraph as ox

from faultlore.ontology import load, read
from faultlore.rdf.terms import OWL, RDF, is_blank, is_literal
from faultlore.rdf.triples import concat, rows, to_ntriples
from faultlore.reason import reason
from faultlore.reason.values import identity


def holds(conclusion, triples, binding):
    """Whether the triples hold the conclusion, its blank nodes being variables."""
    if not conclusion:
        return True
    first = min(conclusion, key=lambda t: sum(is_blank(x) and x not in binding for x in t))
    for triple in triples:
        more = dict(binding)
        if all(
            more.setdefault(wanted, term) == term
            if is_blank(wanted)
            else wanted == term or (is_literal(wanted) and identity(wanted) == identity(term))
            for wanted, term in zip(first, triple, strict=True)
        ) and holds(conclusion - {first}, triples, more):
            return True
    return False


def passes(folder, case):
    files = [
        folder / case["dir"] / name
        for name in ("premise.rdf", *(i["file"] for i in case["imports"]))
    ]
    premise = load(files).triples
    closure = reason(premise, tautologies=True)
    if case["kind"] in ("consistent", "inconsistent"):
        return closure.consistent == (case["kind"] == "consistent")
    if "ConsistencyTest" in case.get("w3c_types", ()) and not closure.consistent:
        return False
    is_positive = case["kind"] == "positive-entailment"
    stated = read(folder / case["dir"] / f"{'' if is_positive else 'non'}conclusion.rdf").triples
    conclusion = {triple for triple in rows(stated) if triple[1:] != (RDF.type, OWL.Ontology)}
    return holds(conclusion, {*rows(premise), *rows(closure.inferred)}, {}) == is_positive


def cases(folder):
    return json.loads((folder / "manifest.json").read_text())["cases"]


def test_w3c_cases_that_the_rules_can_reach(data):
    folder = data / "owl/owl2-rl"
    expected = [case for case in cases(folder) if case["rl_rules_expected"]]
    assert len(expected) == 52
    assert [case["id"] for case in expected if not passes(folder, case)] == []


def test_rdf_based_cases(data):
    folder = data / "owl/owl2-rl-rdfbased"
    assert len(cases(folder)) == 273
    assert [case["id"] for case in cases(folder) if not passes(folder, case)] == []


def test_lubm_answers(data):
    folder = data / "owl/lubm"
    triples = load([folder / "univ-bench.owl", *sorted(folder.glob("data/*.owl"))]).triples
    store = ox.Store()
    store.load(to_ntriples(concat([triples, reason(triples).inferred])), ox.RdfFormat.N_TRIPLES)
    for number in range(1, 15):
        with (folder / f"answers/answers_query{number}.csv").open() as file:
            expected = sorted(map(tuple, list(csv.reader(file))[1:]))
        answers = store.query((folder / f"queries/q{number}.rq").read_text())
        assert sorted(tuple(term.value for term in row) for row in answers) == expected, number
