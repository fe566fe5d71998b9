import pyoxigraph as ox
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from faultlore.errors import InputError
from faultlore.ontology import as_one_ontology, distinct, read, write
from faultlore.rdf.terms import OWL, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import from_rows, rows, to_ntriples

FORMATS = {
    ".nt": "nt",
    ".ttl": "turtle",
    ".rdf": "xml",
    ".owl": "xml",
    ".jsonld": "json-ld",
    ".n3": "n3",
}
AXIOMS = [".owx", ".ofn", ".omn"]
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

ANY_LITERALS = st.builds(
    literal, st.text(st.sampled_from('\0\a\b\f\x1f\x7f\x85\u2028\uffff\r\n"\\é😀'))
)
ANY_TRIPLES = st.lists(st.tuples(IRIS, PROPERTIES, IRIS | LITERALS | ANY_LITERALS), max_size=6)


@pytest.mark.parametrize("extension", FORMATS)
@given(triples=st.lists(st.tuples(IRIS, PROPERTIES, IRIS | LITERALS)))
def test_what_is_written_reads_back_exactly(tmp_path_factory, extension, triples):
    path = tmp_path_factory.getbasetemp() / f"out{extension}"
    write(from_rows(triples), path, {"": E, "rdfs": RDFS.iri})
    assert set(rows(read(path).triples)) == set(triples)


@pytest.mark.parametrize("extension", [".nt", ".ttl", ".jsonld", ".n3", ".nq", ".trig"])
@given(graphs=st.fixed_dictionaries(dict.fromkeys(["urn:a", "urn:b"], ANY_TRIPLES)))
def test_any_text_survives_and_the_order_given_does_not_matter(tmp_path_factory, extension, graphs):
    path = tmp_path_factory.getbasetemp() / f"any{extension}"
    write({name: from_rows(triples) for name, triples in graphs.items()}, path)
    first = path.read_bytes()
    write({name: from_rows(triples[::-1] * 2) for name, triples in graphs.items()}, path)
    assert path.read_bytes() == first
    has_names = extension in (".nq", ".trig")
    assert {tuple(map(str, quad)) for quad in ox.parse(path=path)} == {
        (*triple, f"<{name}>" if has_names else "DEFAULT")
        for name, triples in graphs.items()
        for triple in triples
    }


@pytest.mark.parametrize("extension", AXIOMS)
@given(values=st.lists(LITERALS | ANY_LITERALS, min_size=1, max_size=2))
def test_axioms_hold_a_literal_exactly_or_not_at_all(tmp_path_factory, extension, values):
    path = tmp_path_factory.getbasetemp() / f"axioms{extension}"
    path.write_text("old")
    triples = {(f"<{E}a>", f"<{E}reading>", value) for value in values}
    try:
        write(from_rows(triples), path)
    except InputError as error:
        assert "write .ttl instead" in error.cause
        assert path.read_text() == "old"
    else:
        assert triples <= set(rows(read(path).triples))


@pytest.mark.parametrize("extension", AXIOMS)
def test_axioms_keep_spellings_and_disjoint_groups(tmp_path, extension, caplog):
    (tmp_path / "in.ttl").write_text(
        rf"""@prefix : <{E}> . @prefix owl: <{OWL.iri}> . @prefix xsd: <{XSD.iri}> .
        <urn:o> a owl:Ontology . :A a owl:Class . :B a owl:Class . :C a owl:Class .
        [] a owl:AllDisjointClasses ; owl:members (:A :B :C) .
        :a a :A ; :reading "01"^^xsd:integer, 0.12345678901234567E0, "a \"b\"\n\\ <c>"@de ."""
    )
    given = read(tmp_path / "in.ttl").triples
    write(given, tmp_path / f"out{extension}")
    found = set(rows(read(tmp_path / f"out{extension}").triples))
    assert {triple for triple in rows(given) if not triple[0].startswith("_:")} <= found
    assert len({frozenset((s, o)) for s, p, o in found if p == OWL.disjointWith}) == 3
    assert not caplog.text


@pytest.mark.parametrize("extension", AXIOMS)
def test_what_is_no_axiom_is_counted(tmp_path, extension, caplog):
    stray = [("_:r", RDF.type, OWL.Restriction), ("_:r", OWL.onProperty, f"<{E}p>")]
    write(from_rows([(f"<{E}a>", RDF.type, f"<{E}A>"), *stray]), tmp_path / f"out{extension}")
    assert "left out 2 triples" in caplog.text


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
