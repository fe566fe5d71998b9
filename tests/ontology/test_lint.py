import pytest

from faultlore.ontology import load, read
from faultlore.rdf.terms import PREFIXES
from faultlore.reason.lint import lint
from faultlore.shipped import SHIPPED

HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
HEADER += "@prefix : <http://example.org/plant#> .\n"
PLANT = """
<http://example.org/plant> a owl:Ontology .
:Pump a owl:Class . :Seal a owl:Class . :Source a owl:Class .
:hasPart a owl:ObjectProperty . :source a owl:ObjectProperty . :speed a owl:DatatypeProperty .
:north a :Pump . <urn:x> a swrl:Variable .
"""


@pytest.fixture
def problems(tmp_path):
    def run(axioms="", shapes=""):
        (tmp_path / "plant.ttl").write_text(HEADER + PLANT + axioms)
        (tmp_path / "shapes.ttl").write_text(HEADER + shapes)
        found = lint([read(tmp_path / "plant.ttl")], [read(tmp_path / "shapes.ttl")])
        return [(each.check, each.file.name, each.message) for each in found]

    return run


def test_the_shipped_files_are_clean():
    loaded = load([*SHIPPED.glob("ontologies/*.ttl"), *SHIPPED.glob("rules/*.ttl")])
    shapes = [read(file) for file in SHIPPED.glob("shapes/**/*.ttl")]
    assert shapes
    assert lint(loaded.documents, shapes) == []


@pytest.mark.parametrize(
    ("axioms", "wrong", "right"),
    [
        (":Seal rdfs:subClassOf :Pmup .", ":Pmup", ":Pump"),
        (":Pumps rdfs:subClassOf :Seal .", ":Pumps", ":Pump"),
        (":Seal rdfs:subclassOf :Pump .", "rdfs:subclassOf", "rdfs:subClassOf"),
        (":Seal owl:subClassOf :Pump .", "owl:subClassOf", "rdfs:subClassOf"),
        (":north :haspart :north .", ":haspart", ":hasPart"),
        (":north :hasPart :nort .", ":nort", ":north"),
        (":north a core:Pump .", "core:Pump", ":Pump"),
        (':north :speed "3"^^xsd:interger .', "xsd:interger", "xsd:integer"),
        (":hasPart owl:propertyChainAxiom (:hasPart :hasParts) .", ":hasParts", ":hasPart"),
        (":Pump owl:equivalentClass [ owl:unionOf (:Seal :Seals) ] .", ":Seals", ":Seal"),
        (
            "[] a swrl:Imp ; swrl:body ([ swrl:classPredicate :Punp ; swrl:argument1 <urn:x> ]) .",
            ":Punp",
            ":Pump",
        ),
    ],
)
def test_a_misspelt_term_gets_a_hint(problems, axioms, wrong, right):
    message = f"{wrong} is declared nowhere. Did you mean {right}?"
    assert problems(axioms) == [("undeclared-term", "plant.ttl", message)]


def test_no_hint_when_nothing_is_close(problems):
    assert problems(":north a :Turbine .")[0][2] == ":Turbine is declared nowhere."


def test_a_class_used_as_a_property(problems):
    assert problems(":north :Source :north .")[0][2] == (
        ":Source is used as a property but is not declared as one. Did you mean :source?"
    )


def test_mentions_of_other_vocabularies_are_fine(problems):
    assert not problems(
        ":Pump skos:closeMatch <http://example.org/other#Pump> ; "
        '<http://purl.org/dc/terms/creator> "x" ; rdfs:seeAlso <http://example.org/page> .'
    )


@pytest.mark.parametrize(
    "constraint",
    [
        "sh:property [ sh:path :hasPrat ]",
        "sh:property [ sh:path (:source [ sh:inversePath :hasPrat ]) ]",
        "sh:property [ sh:path [ sh:alternativePath (:source :hasPrat) ] ]",
        """sh:sparql [ sh:select "SELECT $this { $this :hasPrat ?p ; :speed ':text' }" ]""",
    ],
)
def test_a_misspelt_property_in_a_shape(problems, constraint):
    assert problems(shapes=f":S sh:targetClass :Pump ; {constraint} .") == [
        ("undeclared-term", "shapes.ttl", ":hasPrat is declared nowhere. Did you mean :hasPart?")
    ]


@pytest.mark.parametrize(
    ("shape", "said"),
    [
        (":S a sh:NodeShape ; sh:property [ sh:path :speed ] .", "The shape :S has no target"),
        (':S sh:targetClass :Pumpe ; sh:name "x" .', "Did you mean :Pump?"),
        ("[] sh:targetSubjectsOf :sped .", "Did you mean :speed?"),
        (":S sh:targetNode :nort .", "Did you mean :north?"),
    ],
)
def test_a_shape_that_can_match_nothing(problems, shape, said):
    [(check, file, message)] = problems(shapes=shape)
    assert (check, file) == ("shape-matches-nothing", "shapes.ttl")
    assert said in message


@pytest.mark.parametrize(
    "shapes",
    [
        ":S sh:targetClass :Pump ; sh:or (:T) . :T sh:path :speed .",
        ":Pump a sh:NodeShape, rdfs:Class ; sh:property [ sh:path :speed ] .",
        ":S a sh:NodeShape ; sh:deactivated true .",
        ":S sh:targetNode <http://example.org/data/1> .",
    ],
)
def test_shapes_that_are_in_use_or_switched_off(problems, shapes):
    assert problems(shapes=shapes) == []
