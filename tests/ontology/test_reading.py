import codecs
import subprocess
import sys

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlore.errors import InputError
from faultlore.ontology import blocks, read
from faultlore.rdf.terms import OWL, RDF, RDFS, literal
from faultlore.rdf.triples import rows

E = "http://example.org/plant"
NAMESPACES = f'xmlns:rdf="{RDF.iri}" xmlns:rdfs="{RDFS.iri}" xmlns:owl="{OWL.iri}"'
SAMPLES = {
    "ntriples": f"""<{E}> {RDF.type} {OWL.Ontology} .
<{E}#Kühler> {RDF.type} {OWL.Class} .
<{E}#Kühler> {RDFS.label} "Kühler & \\"Lüfter\\""@de .
""",
    "turtle": f"""# A comment first
@prefix : <{E}#> .
<{E}> a {OWL.Ontology} .
:Kühler a {OWL.Class} ;
    {RDFS.label} 'Kühler & "Lüfter"'@DE .
""",
    "rdfxml": f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [ <!ENTITY base "{E}"> <!ENTITY plant "&base;#"> ]>
<rdf:RDF {NAMESPACES}>
  <owl:Ontology rdf:about="&base;"/>
  <!-- <owl:Class rdf:about="&plant;Old"/> -->
  <owl:Class rdf:about="&plant;Kühler">
    <rdfs:label xml:lang="de">Kühler <![CDATA[& "Lüfter"]]></rdfs:label>
  </owl:Class>
</rdf:RDF>
""",
    "owlxml": f"""<?xml version="1.0"?>
<!DOCTYPE Ontology [ <!ENTITY base "{E}"> ]>
<Ontology xmlns="{OWL.iri}" {NAMESPACES} xml:base="&base;" ontologyIRI="&base;">
  <Prefix name="p" IRI="{E}#"/>
  <Declaration><Class IRI="#Kühler"/></Declaration>
  <AnnotationAssertion>
    <AnnotationProperty abbreviatedIRI="rdfs:label"/><AbbreviatedIRI>p:Kühler</AbbreviatedIRI>
    <Literal xml:lang="de" datatypeIRI="{RDF.iri}PlainLiteral">Kühler &amp; "Lüfter"</Literal>
  </AnnotationAssertion>
</Ontology>
""",
    "functional": f"""Prefix(:=<{E}#>)
Ontology(<{E}>
Declaration(Class(:Kühler))
AnnotationAssertion(rdfs:label :Kühler "Kühler & \\"Lüfter\\""@de)
)
""",
    "manchester": f"""Prefix: cooler: <{E}#Kühler>
Ontology: <{E}>
Class: cooler:
    Annotations: rdfs:label "Kühler & \\"Lüfter\\""@de
""",
    "jsonld": f"""{{"@context": {{"p": "{E}#"}},
"@id": "{E}", "@graph": [{{"@id": "{E}", "@type": "{OWL.iri}Ontology"}},
{{"@id": "p:Kühler", "@type": "{OWL.iri}Class",
"{RDFS.iri}label": {{"@value": "Kühler & \\"Lüfter\\"", "@language": "de"}}}}]}}
""",
}
EXPECTED = {
    (f"<{E}>", RDF.type, OWL.Ontology),
    (f"<{E}#Kühler>", RDF.type, OWL.Class),
    (f"<{E}#Kühler>", RDFS.label, literal('Kühler & "Lüfter"', language="de")),
}


@pytest.fixture
def reading(tmp_path):
    def run(content):
        path = tmp_path / "plant.owl"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path)

    return run


@pytest.fixture
def refusal(reading):
    def run(content):
        with pytest.raises(InputError) as caught:
            reading(content)
        assert caught.value.file.name == "plant.owl"
        return caught.value

    return run


@pytest.mark.parametrize("syntax", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [
        pytest.param(str.encode, id="utf-8"),
        pytest.param(lambda text: text.encode("utf-8-sig"), id="bom"),
        pytest.param(lambda text: text.encode("utf-16"), id="utf-16"),
        pytest.param(lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"), id="utf-16-be"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="crlf"),
        pytest.param(lambda text: text.replace("\n", "\r"), id="cr"),
        pytest.param(str.rstrip, id="no-last-newline"),
        pytest.param(lambda text: f"\n\n{text}\n\n", id="blank-lines"),
    ],
)
def test_every_syntax_as_people_save_it(reading, syntax, save):
    document = reading(save(SAMPLES[syntax]))
    assert set(rows(document.triples)) == EXPECTED
    assert document.iri == E


@pytest.mark.parametrize("syntax", ["turtle", "rdfxml", "owlxml", "functional", "manchester"])
def test_windows_line_ends_do_not_change_a_text_of_several_lines(reading, syntax):
    text = SAMPLES[syntax].replace("Kühler &", "two\nlines &").replace("Kühler <!", "two\nlines <!")
    text = text.replace("'", "'''")
    assert reading(text.replace("\n", "\r\n")).triples == reading(text).triples


def test_obo(reading):
    triples = reading("format-version: 1.2\n\n[Term]\nid: P:1\nis_a: P:2\n").triples
    obo = "http://purl.obolibrary.org/obo/"
    assert (f"<{obo}P_1>", RDFS.subClassOf, f"<{obo}P_2>") in set(rows(triples))


def test_xml_in_the_encoding_that_it_declares(reading):
    text = SAMPLES["rdfxml"].replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
    assert set(rows(reading(text.encode("latin-1")).triples)) == EXPECTED


@pytest.mark.parametrize("syntax", SAMPLES)
def test_another_encoding_is_refused_by_name(refusal, syntax):
    assert "UTF-8" in refusal(SAMPLES[syntax].encode("latin-1")).cause


@pytest.mark.parametrize("syntax", SAMPLES)
def test_a_file_cut_short_is_refused(refusal, syntax):
    text = SAMPLES[syntax]
    assert refusal(text[: text.index("Lüfter")]).place


@pytest.mark.parametrize(
    ("syntax", "right", "wrong", "line", "said"),
    [
        ("ntriples", f"{OWL.Class} .", f"{OWL.Class} ! .", 2, "Turtle"),
        ("turtle", ":Kühler a", "plant:Kühler a", 4, "plant:"),
        ("rdfxml", "</owl:Class>", "</owl:Klass>", 8, "mismatched tag"),
        ("rdfxml", "<![CDATA[&", "&<![CDATA[", 7, "unescaped &"),
        ("rdfxml", "rdfs:label", "other:label", 7, "other"),
        ("owlxml", "Declaration>", "Deklaration>", 5, "Deklaration"),
        ("owlxml", "p:Kühler", "q:Kühler", 7, "q:"),
        ("functional", "Declaration", "Deklaration", 3, "Deklaration"),
        ("functional", "Class(:", "Class(q:", 3, "prefix"),
        ("manchester", "rdfs:label", "q:label", 4, "q:label"),
        ("jsonld", '"@graph":', '"@graph"', 2, "JSON-LD"),
    ],
)
def test_a_broken_file_names_its_line(refusal, syntax, right, wrong, line, said):
    error = refusal(SAMPLES[syntax].replace(right, wrong))
    assert error.place == f"line {line}"
    assert said in error.cause


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"PK\x03\x04", "unpack it"),
        ("<!DOCTYPE html><html><body>Not found</body></html>", "neither RDF/XML nor OWL/XML"),
        ('{"@context": "context.json", "@id": "urn:a"}', "nothing is fetched"),
        ('{"name": "plant", "pumps": 3}', "no triples"),
    ],
)
def test_what_is_not_rdf_is_refused(refusal, content, said):
    assert said in refusal(content).cause


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "none.ttl", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read(path)


def test_an_empty_file_is_an_empty_graph_with_a_warning(reading, caplog):
    assert len(reading("").triples) == 0
    assert "plant.owl holds no triples" in caplog.text


@pytest.mark.parametrize("syntax", ["rdfxml", "owlxml"])
def test_entities_that_multiply_are_refused(refusal, syntax):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    text = SAMPLES[syntax].replace("]>", f'<!ENTITY e0 "pump">{levels}]>', 1)
    assert "amplification" in refusal(text.replace(">Kühler ", ">&e10;")).cause


def test_an_entity_from_another_file_is_not_read(refusal, tmp_path):
    (tmp_path / "note.txt").write_text("private")
    text = SAMPLES["rdfxml"].replace("]>", '<!ENTITY note SYSTEM "note.txt">]>', 1)
    assert "nothing is fetched" in refusal(text.replace(">Kühler ", ">&note;")).cause


@pytest.mark.parametrize(
    "text",
    [
        f"Ontology(SubClassOf(<urn:a> {'ObjectComplementOf(' * 50_000}<urn:b>{')' * 50_000}))",
        f"Ontology: Class: <urn:a> SubClassOf: {'(not ' * 50_000}<urn:b>{')' * 50_000}",
    ],
    ids=["functional", "manchester"],
)
def test_endless_nesting_is_refused(refusal, text):
    assert "nested" in refusal(text).cause


def test_blank_nodes_are_stable_and_belong_to_their_file(reading):
    def subjects(text):
        return reading(text).triples["s"].to_pylist()

    one = "_:a <urn:p> [ <urn:p> 1 ] ."
    assert subjects(one) == subjects(one)
    assert len({*subjects(one), *subjects("_:a <urn:p> 2 .")}) == 3


def test_turtle_that_begins_as_ntriples(reading, refusal, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 64)
    lines = "".join(f"_:a <urn:p> <urn:o{n}> .\n" for n in range(40))
    triples = reading(f"{lines}@prefix : <urn:> .\n_:a :p :last .").triples
    assert len(triples) == 41
    assert len(set(triples["s"].to_pylist())) == 1
    assert refusal(f"{lines}oops\n{lines}").place == "line 41"


OBJECTS = st.one_of(
    st.sampled_from(["<urn:\\u0061>", '"\\u00e9"', '"a"@EN-gb', '"a b" ', '"a\tb"', '"a . # b"']),
    st.just('"x"^^<http://www.w3.org/2001/XMLSchema#string>'),
    st.text().map(literal),
)
GAPS = st.sampled_from([" ", "\t", "  "])
ENDS = st.sampled_from([" .\n", ".\n", " .\r\n", " . # note\n", " .\n\n", " . \n"])


@given(st.lists(st.tuples(GAPS, OBJECTS, ENDS), min_size=1))
def test_the_fast_ntriples_reader_agrees_with_the_parser(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "lines.nt"
    path.write_bytes("".join(f"<urn:s>{g}<urn:p>{g}{o}{end}" for g, o, end in lines).encode())
    expected = sorted(str(quad.object) for quad in ox.parse(path=path))
    assert sorted(read(path).triples["o"].to_pylist()) == expected


def test_reading_imports_no_heavy_library(tmp_path):
    (tmp_path / "plant.rdf").write_text(SAMPLES["rdfxml"])
    code = "import sys, faultlore.ontology as o; o.load(sys.argv[1:]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, tmp_path / "plant.rdf"])
    assert not {"pandas", "rdflib", "pyhornedowl"} & set(modules.decode().split())
