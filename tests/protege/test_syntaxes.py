"""The OWL API saves a sample of every construct, and judges what we make of it."""

import re
from pathlib import Path

import pytest

from faultlore.ontology import read, write

SAMPLE = Path(__file__).with_name("sample.ofn")


def axioms(owl_api, file):
    owl_api.open(file)
    # Saving a rule that uses these two as RDF declares them.
    return {a for a in owl_api.axioms() if not re.search(r"\(owl:(sameAs|differentFrom)\)", a)}


def as_manchester_keeps(found):
    """The OWL API's Manchester syntax has no rule annotations and no general class axioms."""
    kept = {re.sub(r"^DLSafeRule\(.*?Body", "DLSafeRule(Body", axiom) for axiom in found}
    kept = {axiom for axiom in kept if not axiom.startswith("SubClassOf(Object")}
    return {
        str(sorted(re.findall("<.*?>", axiom))) if axiom.startswith("Inverse") else axiom
        for axiom in kept
    }


def test_whatever_protege_saves_holds_the_same_axioms(owl_api, syntax, tmp_path):
    expected = axioms(owl_api, SAMPLE)
    assert len(expected) > 90
    owl_api.save(syntax, tmp_path / "saved.owl")
    document = read(tmp_path / "saved.owl")
    assert document.iri == "http://example.org/plant"
    assert document.version_iri == "http://example.org/plant/1.0"
    write(document.triples, tmp_path / "ours.rdf")
    found = axioms(owl_api, tmp_path / "ours.rdf")
    if syntax == "manchester":
        found, expected = as_manchester_keeps(found), as_manchester_keeps(expected)
    assert found == expected


@pytest.mark.parametrize("extension", [".ttl", ".rdf", ".jsonld"])
def test_protege_opens_what_we_write(owl_api, extension, tmp_path):
    document = read(SAMPLE)
    write(document.triples, tmp_path / f"ours{extension}", document.prefixes)
    assert axioms(owl_api, tmp_path / f"ours{extension}") == axioms(owl_api, SAMPLE)


@pytest.mark.parametrize("syntax", ["rdfxml", "turtle", "owlxml", "functional", "manchester"])
def test_a_blank_node_that_the_owl_api_writes_as_an_iri(owl_api, syntax, tmp_path):
    (tmp_path / "given.ttl").write_text(
        """@prefix owl: <http://www.w3.org/2002/07/owl#> .
        <urn:x:o> a owl:Ontology . <urn:x:A> a owl:Class . <urn:x:B> a owl:Class .
        <urn:x:note> a owl:AnnotationProperty ; <http://www.w3.org/2000/01/rdf-schema#domain>
            [ a owl:Class ; owl:unionOf (<urn:x:A> <urn:x:B>) ] ."""
    )
    owl_api.open(tmp_path / "given.ttl")
    owl_api.save(syntax, tmp_path / "saved.owl")
    triples = read(tmp_path / "saved.owl").triples.to_pylist()
    [domain] = [triple["o"] for triple in triples if triple["p"].endswith("#domain>")]
    assert domain.startswith("_:")
