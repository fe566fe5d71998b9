"""The shipped ontologies and rules, as Protégé and HermiT see them."""

import shutil

import pytest

from faultlore.ontology import load, read
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, RDF, SWRL, is_blank
from faultlore.rdf.triples import rows
from faultlore.reason.java import reason_with_java
from faultlore.shipped import SHIPPED


def modules(root, folder):
    return sorted(file for file in (root / folder).iterdir() if file.suffix != ".xml")


def name(file):
    return f"{file.parent.name}/{file.name}"


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def rules(file):
    """Each rule's body and head, with the atoms' blank nodes spelt out."""
    graph = Graph(read(file).triples)
    slots = [
        "classPredicate",
        "propertyPredicate",
        "dataRange",
        "builtin",
        "argument1",
        "argument2",
    ]

    def atom(node):
        parts = [term for slot in slots for term in graph.objects(node, SWRL[slot])]
        parts += graph.items(graph.value(node, SWRL.arguments))
        return graph.value(node, RDF.type), ["_" if is_blank(part) else part for part in parts]

    return sorted(
        [sorted(map(atom, graph.items(graph.value(rule, side)))) for side in (SWRL.body, SWRL.head)]
        for rule in graph.subjects(RDF.type, SWRL.Imp)
    )


@pytest.mark.parametrize(
    "file", [*modules(SHIPPED, "ontologies"), *modules(SHIPPED, "rules")], ids=name
)
def test_loads_through_the_catalog_and_is_owl_2_dl(owl_api, file):
    owl_api.open(file)
    assert owl_api.violations() == []


@pytest.mark.parametrize(
    ("axioms", "said"),
    [
        ("core:source a owl:TransitiveProperty, owl:AsymmetricProperty .", "non-simple"),
        ("core:Source rdfs:subClassOf core:Undeclared .", "undeclared class"),
        ("core:row a owl:ObjectProperty .", "pun"),
    ],
)
def test_a_module_outside_owl_2_dl_is_noticed(owl_api, shipped_copy, axioms, said):
    append(shipped_copy / "ontologies/core.ttl", axioms)
    owl_api.open(shipped_copy / "ontologies/fmea.ttl")
    assert said in " ".join(owl_api.violations())


def test_an_import_that_is_not_in_the_catalog_is_noticed(owl_api, shipped_copy):
    (shipped_copy / "ontologies/catalog-v001.xml").unlink()
    with pytest.raises(owl_api.RefusedError, match="faultlore/core"):
        owl_api.open(shipped_copy / "ontologies/fmea.ttl")


@pytest.mark.parametrize("file", modules(SHIPPED, "rules"), ids=name)
def test_rules_keep_their_atoms_when_saved_again(owl_api, file, syntax, shipped_copy):
    saved = shipped_copy / name(file)
    owl_api.open(saved)
    owl_api.save(syntax, saved)
    assert rules(file)
    assert rules(saved) == rules(file)


def lost_in_saving(owl_api, file, syntax):
    def statements():
        return {triple for triple in rows(read(file).triples) if not any(map(is_blank, triple))}

    before = statements()
    owl_api.open(file)
    owl_api.save(syntax, file)
    after = statements()
    symmetric = (OWL.inverseOf, OWL.disjointWith, OWL.equivalentClass, OWL.differentFrom)
    return before - after - {(o, p, s) for s, p, o in after if p in symmetric}


@pytest.mark.parametrize("file", modules(SHIPPED, "ontologies"), ids=name)
def test_modules_keep_their_statements_when_saved_again(owl_api, file, syntax, shipped_copy):
    assert lost_in_saving(owl_api, shipped_copy / name(file), syntax) == set()


def test_a_statement_that_manchester_syntax_loses_is_noticed(owl_api, shipped_copy):
    """It keeps annotations only on what the module itself declares or uses."""
    append(shipped_copy / "ontologies/site.ttl", 'core:Source skos:altLabel "file" .')
    assert len(lost_in_saving(owl_api, shipped_copy / "ontologies/site.ttl", "manchester")) == 1


def test_a_rule_that_loses_its_atoms_is_noticed(owl_api, shipped_copy):
    file = shipped_copy / "rules/core.ttl"
    file.write_text(file.read_text("utf-8").replace("[] a", "<urn:rule> a", 1), "utf-8")
    before = rules(file)
    owl_api.open(file)
    owl_api.save("turtle", file)
    assert rules(file) != before


@pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
@pytest.mark.parametrize(
    ("axioms", "unsatisfiable"),
    [
        ("", ()),
        (
            "<urn:Odd> rdfs:subClassOf core:UnreadRecord ; owl:disjointWith core:Record .",
            ("<urn:Odd>",),
        ),
    ],
)
def test_hermit_finds_no_unsatisfiable_class(shipped_copy, axioms, unsatisfiable):
    append(shipped_copy / "ontologies/core.ttl", axioms)
    closure = reason_with_java(load(modules(shipped_copy, "ontologies")).triples, "hermit")
    assert closure.consistent
    assert closure.unsatisfiable == unsatisfiable
