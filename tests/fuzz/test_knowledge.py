"""Any ontology, rule or query gives a result or an InputError; fast paths agree with a parser."""

from contextlib import suppress

import pyoxigraph as ox
import pytest

from faultlore.errors import InputError
from faultlore.ontology import read
from faultlore.ontology.ntriples import cut
from faultlore.ontology.plain_turtle import cut_turtle
from faultlore.rdf.triples import rows
from faultlore.reason.text import read_rule_file
from faultlore.store.vetting import own_dataset, refusal, refuse_oversized, refuse_service

PREFIXES = {"": "urn:e:", "xsd": "http://www.w3.org/2001/XMLSchema#"}
DIRECTIVES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
NTRIPLES = (
    '<urn:a> <urn:p> "x\\n\\"y"@en-gb .\n_:b <urn:p> "1"^^<urn:t> .\n<urn:a> <urn:p> _:b.c .\n'
)
TURTLE = ':a a :B ;\n :p "x y"@en, 1, -2.5, 1e3, true .\n# note\n_:b :q "1"^^xsd:int, <urn:c> .\n'
DOCUMENTS = {
    "turtle": DIRECTIVES + TURTLE + ':a :p [ :q ( 1 """b\nc""" ) ] .',
    "ntriples": NTRIPLES,
    "rdfxml": """<?xml version="1.0" encoding="latin1"?><!DOCTYPE r [<!ENTITY e "urn:e:">]>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:e:"><!-- c -->
        <A rdf:about="&e;a"><p xml:lang="en"><![CDATA[<x>]]></p><q rdf:nodeID="b"/>
        </A></rdf:RDF>""",
    "owlxml": """<Ontology xml:base="http://e/o" ontologyIRI="urn:o" versionIRI="urn:v">
        <Prefix name="e" IRI="urn:e:"/><SubClassOf><Class IRI="./A"/>
        <DataMinCardinality cardinality="1"><DataProperty abbreviatedIRI="e:p"/>
        </DataMinCardinality></SubClassOf><AnnotationAssertion>
        <AnnotationProperty IRI="#n"/><IRI>A</IRI>
        <Literal xml:lang="en">x</Literal></AnnotationAssertion></Ontology>""",
    "jsonld": '{"@context": {"e": "urn:e:", "p": {"@id": "e:p"}}, "@id": "e:a", "p": [1, "\\""]}',
    "functional": """Prefix(:=<urn:e:>) Ontology(<urn:o> SubClassOf(:A ObjectMinCardinality(1 :p))
        DLSafeRule(Body(ClassAtom(:A Variable(:x))) Head()) AnnotationAssertion(:n :A "x"@en))""",
    "manchester": """Prefix: : <urn:e:> Ontology: <urn:o> Class: A SubClassOf: p min 1 (B or {c})
        Rule: A(?x), swrlb:equal(?x, 1) -> B(?x)""",
    "obo": 'format-version: 1.2\n\n[Term]\nid: P:1\ndef: "x" []\nis_a: P:2 ! pump\n',
}
RULES = """@prefix : <urn:e:> .
# Note
hot: (p min 1 (A or not {b}))(?x) ^ t(?x, ?t) ^ xsd:int[>= 1](?t)
  ^ swrlb:add(?u, ?t, 1.5) -> n(?x, "a\\n"@en) ^ d(?x, "2024-01-01"^^xsd:date)
"""
QUERY = """PREFIX e: <urn:e:> SELECT * FROM e:g FROM NAMED <urn:h> # service
{ VALUES ?a { "x" '''y''' } ?service e:p ?b FILTER(?b < 1) }"""


def parsed(text, syntax):
    return [tuple(map(str, quad.triple)) for quad in ox.parse(text, syntax, lenient=True)]


def test_the_cutting_of_ntriples_agrees_with_a_parser(fuzz):
    def check(text):
        block = f"{text}\n".encode()
        triples, others = cut(block)
        lines, left = block.split(b"\n"), others.split(b"\n")
        taken = b"\n".join(line for line in lines if line not in left)
        assert list(rows(triples)) == parsed(taken, ox.RdfFormat.N_TRIPLES)

    fuzz(check, NTRIPLES, examples=300)


def test_the_cutting_of_turtle_agrees_with_a_parser(fuzz):
    def check(text):
        if (triples := cut_turtle(text.encode(), PREFIXES)) is not None:
            assert list(rows(triples)) == parsed(DIRECTIVES + text, ox.RdfFormat.TURTLE)

    assert len(cut_turtle(TURTLE.encode(), PREFIXES)) == 8
    fuzz(lambda text: check(text.replace("\r", "\n")), TURTLE, NTRIPLES, examples=300)


def assert_well_formed(triples):
    lines = "".join(f"{s} {p} {o} .\n" for s, p, o in rows(triples))
    assert len(parsed(lines, ox.RdfFormat.N_TRIPLES)) == len(triples)


@pytest.mark.parametrize("syntax", DOCUMENTS)
def test_ontologies(fuzz, tmp_path, syntax):
    def check(text):
        (tmp_path / "file").write_bytes(text.encode())
        with suppress(InputError):
            assert_well_formed(read(tmp_path / "file").triples)

    (tmp_path / "file").write_text(DOCUMENTS[syntax])
    assert len(read(tmp_path / "file").triples)
    fuzz(check, DOCUMENTS[syntax])


def test_rules(fuzz, tmp_path):
    def check(text):
        (tmp_path / "a.swrl").write_bytes(text.encode())
        with suppress(InputError):
            assert_well_formed(read_rule_file(tmp_path / "a.swrl", {}))

    (tmp_path / "a.swrl").write_text(RULES)
    assert len(read_rule_file(tmp_path / "a.swrl", {}))
    fuzz(check, RULES, examples=200)


@pytest.mark.parametrize(
    ("syntax", "old", "new", "cause"),
    [
        ("owlxml", '"en"', '"e n"', "no language tag"),
        ("owlxml", "http://e", "http://]e", "not valid OWL/XML"),
        ("functional", "(1 ", "(9999999999 ", "nine digits"),
        ("ntriples", "_:b.c", "_:b①", "not valid Turtle"),
    ],
)
def test_ontologies_that_fuzzing_found(tmp_path, syntax, old, new, cause):
    (tmp_path / "file").write_text(DOCUMENTS[syntax].replace(old, new), "utf-8")
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "file")


@pytest.mark.parametrize(("old", "new"), [("urn:e:", "urn:\\e"), ("a\\n", "\\ud800")])
def test_rules_that_fuzzing_found(tmp_path, old, new):
    (tmp_path / "a.swrl").write_text(RULES.replace(old, new))
    with pytest.raises(InputError, match="line"):
        read_rule_file(tmp_path / "a.swrl", {})


def test_queries(fuzz):
    def check(text):
        with suppress(InputError):
            refuse_oversized(text)
            refuse_service(text, PREFIXES)
            try:
                assert all(":" in graph for own in own_dataset(text, PREFIXES) for graph in own)
            except (SyntaxError, ValueError) as error:
                raise refusal(text, PREFIXES, error) from error

    fuzz(check, QUERY)
