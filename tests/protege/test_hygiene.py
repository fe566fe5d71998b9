"""Conventions for the shipped modules. Each check is also shown a module that breaks it."""

from pathlib import PurePosixPath
from xml.etree import ElementTree

import pytest

from faultlore.ontology import load, read
from faultlore.ontology.language import PROPERTY_KINDS
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, OWL, RDF, RDFS, SKOS, SWRL, is_blank
from faultlore.shipped import SHIPPED

FOLDERS = ("ontologies", "rules")


def documents(root, *folders):
    files = [file for folder in folders or FOLDERS for file in sorted((root / folder).iterdir())]
    return [read(file) for file in files if file.name != "catalog-v001.xml"]


def terms_without_words(root):
    graph = Graph(load(document.path for document in documents(root)).triples)
    for kind in (OWL.Class, RDFS.Datatype, *PROPERTY_KINDS):
        for term in graph.subjects(RDF.type, kind):
            for annotation in (RDFS.label, SKOS.definition):
                if term.startswith(f"<{BASE}") and not graph.text(term, annotation):
                    yield f"{term} has no {annotation}"


def bad_headers(root):
    for document in documents(root):
        path = document.path.relative_to(root).with_suffix("").as_posix()
        if document.iri != BASE + path.removeprefix("ontologies/"):
            yield f"{path} is not named after its file"
        elif not (document.version_iri or "").startswith(f"{document.iri}/"):
            yield f"{path} has no version"
        elif not Graph(document.triples).text(f"<{document.iri}>", RDFS.label):
            yield f"{path} has no label"


def bad_catalogs(root):
    for folder in FOLDERS:
        catalog = ElementTree.parse(root / folder / "catalog-v001.xml")
        entries = {entry.get("name"): entry.get("uri") for entry in catalog.iterfind(".//{*}uri")}
        for iri, location in entries.items():
            target = root / folder / location
            if ":" in location or PurePosixPath(location).is_absolute():
                yield f"{folder}: {location} is not relative"
            elif not target.is_file() or read(target).iri != iri:
                yield f"{folder}: {location} is not {iri}"
        needed = load(document.path for document in documents(root, folder)).documents
        for document in needed:
            if document.path.parent != root / "rules" and document.iri not in entries:
                yield f"{folder}: {document.iri} is not listed"


def misplaced_rules(root):
    for document in documents(root):
        graph = Graph(document.triples)
        for rule in graph.subjects(RDF.type, SWRL.Imp):
            if document.path.parent.name != "rules":
                yield f"{document.path.name} holds a rule"
            elif not (is_blank(rule) and graph.text(rule, RDFS.label)):
                yield f"{document.path.name} has a rule that is not a blank node with a label"


@pytest.mark.parametrize("check", [terms_without_words, bad_headers, bad_catalogs, misplaced_rules])
def test_the_shipped_files(check):
    assert list(check(SHIPPED)) == []


CORE, CATALOG = "ontologies/core.ttl", "ontologies/catalog-v001.xml"


@pytest.mark.parametrize(
    ("check", "file", "right", "wrong", "said"),
    [
        (terms_without_words, CORE, 'rdfs:label "source"', 'rdfs:comment "source"', "#label"),
        (terms_without_words, CORE, 'skos:definition "', 'rdfs:comment "', "#definition"),
        (bad_headers, CORE, "owl:versionIRI", "rdfs:seeAlso", "no version"),
        (bad_headers, CORE, 'rdfs:label "faultlore', 'rdfs:comment "faultlore', "no label"),
        (bad_headers, "rules/core.ttl", "rules/core>", "rules/other>", "named after"),
        (bad_catalogs, CATALOG, '"core.ttl"', '"/home/me/core.ttl"', "not relative"),
        (bad_catalogs, CATALOG, '"site.ttl"', '"core.ttl"', "core.ttl is not"),
        (bad_catalogs, CATALOG, f'<uri name="{BASE}site"', '<other name=""', "site is not listed"),
        (misplaced_rules, "rules/core.ttl", "[] a swrl:Imp", "<urn:r> a swrl:Imp", "blank node"),
        (
            misplaced_rules,
            CORE,
            "core:Source a",
            f"[] a {SWRL.Imp} . core:Source a",
            "holds a rule",
        ),
    ],
)
def test_each_check_can_fail(shipped_copy, check, file, right, wrong, said):
    path = shipped_copy / file
    path.write_text(path.read_text("utf-8").replace(right, wrong, 1), "utf-8")
    assert any(said in fault for fault in check(shipped_copy))
