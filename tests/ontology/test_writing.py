import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from faultlore.errors import InputError
from faultlore.ontology import as_one_ontology, distinct, read, write
from faultlore.rdf.terms import OWL, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import from_rows, rows, to_ntriples

FORMATS = {".nt": "nt", ".ttl": "turtle", ".rdf": "xml", ".owl": "xml", ".jsonld": "json-ld"}
E = "http://example.org/plant#"
IRIS = st.sampled_from(
    [f"<{E}{name}>" for name in ("a", "b.", "3way", "Kühler", "x/y", "", "a-b", "p?q&r='1'")]
)
PROPERTIES = st.sampled_from([RDF.type, RDFS.label, f"<{E}größe>", "<urn:other:p1>"])
TEXTS = st.one_of(
    st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufffe\uffff")),
    st.lists(st.sampled_from([*'"\\\n\r\t n<>&@', "]]>", "@en", "^^<urn:x>", "<!--", "&amp;"])).map(
        "".join
    ),
)
LITERALS = st.one_of(
    st.builds(literal, TEXTS, st.sampled_from([None, XSD.token, f"<{E}unit>"])),
    st.builds(literal, TEXTS, language=st.sampled_from(["en", "zh-hans"])),
    st.sampled_from(
        [
            literal("007", XSD.integer),
            literal("1.50", XSD.decimal),
            literal("0.12345678901234567E0", XSD.double),
            literal("1", XSD.boolean),
            literal("2024-01-02T03:04:05.000+08:00", XSD.dateTime),
        ]
    ),
)


@pytest.mark.parametrize("extension", FORMATS)
@given(triples=st.lists(st.tuples(IRIS, PROPERTIES, IRIS | LITERALS)))
def test_what_is_written_reads_back_exactly(tmp_path_factory, extension, triples):
    path = tmp_path_factory.getbasetemp() / f"out{extension}"
    write(from_rows(triples), path, {"": E, "rdfs": RDFS.iri})
    assert set(rows(read(path).triples)) == set(triples)


@pytest.mark.parametrize(("extension", "syntax"), FORMATS.items())
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_another_parser_reads_the_same_graph(tmp_path, extension, syntax):
    triples = from_rows(
        [
            (f"<{E}Pump>", RDFS.subClassOf, "_:r"),
            ("_:r", OWL.onProperty, f"<{E}hasPart>"),
            ("_:r", OWL.hasValue, "_:1"),
            ("_:1", RDFS.label, literal('a "seal"\n\t<2\\n>', language="en")),
            ("_:1", f"<{E}size>", literal(2)),
            ("_:1", f"<{E}size>", literal(3)),
        ]
    )
    write(triples, tmp_path / f"out{extension}")
    found = rdflib.Graph().parse(tmp_path / f"out{extension}", format=syntax)
    assert isomorphic(found, rdflib.Graph().parse(data=to_ntriples(triples), format="nt"))


@pytest.mark.parametrize(
    "triple", [("<urn:s>", RDFS.label, literal("bell\a")), ("<urn:s>", f"<{E}1>", "<urn:o>")]
)
def test_what_xml_cannot_hold_leaves_the_old_file(tmp_path, triple):
    path = tmp_path / "out.rdf"
    path.write_text("old")
    with pytest.raises(InputError, match=r"write \.ttl instead"):
        write(from_rows([triple]), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    write(from_rows([triple]), tmp_path / "out.ttl")
    assert list(rows(read(tmp_path / "out.ttl").triples)) == [triple]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("out.txt", r"use one of \.ttl"),
        ("folder.ttl", "is a folder"),
        ("file/a.ttl", "not a folder"),
    ],
)
def test_a_path_that_cannot_be_written(tmp_path, name, said):
    (tmp_path / "folder.ttl").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=said):
        write(from_rows([]), tmp_path / name)


@given(st.lists(st.tuples(IRIS, PROPERTIES, IRIS)))
def test_distinct_sorts_and_drops_repeats(triples):
    assert list(rows(distinct(from_rows(triples * 2)))) == sorted(set(triples))


def test_one_ontology_has_one_header_and_declares_its_individuals():
    kept = {("<urn:Pump>", RDF.type, OWL.Class), ("<urn:p1>", RDF.type, "<urn:Pump>")}
    header = [("<urn:a>", RDF.type, OWL.Ontology), ("<urn:a>", OWL.imports, "<urn:b>")]
    assert set(rows(as_one_ontology(from_rows([*header, *kept]), "urn:all"))) == kept | {
        ("<urn:all>", RDF.type, OWL.Ontology),
        ("<urn:p1>", RDF.type, OWL.NamedIndividual),
    }
