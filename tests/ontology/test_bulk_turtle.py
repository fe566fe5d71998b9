"""Large Turtle files take a faster route, which must give what the parser gives."""

import re

import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlore.errors import InputError
from faultlore.ontology import blocks, rdf_syntaxes, read
from faultlore.ontology.plain_turtle import cut_turtle
from faultlore.rdf.terms import XSD
from faultlore.rdf.triples import rows

PREFIXES = {"": "urn:x:", "a": "http://example.org/a#", "xsd": XSD.iri}
HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
NAMES = [":s", "a:b.c-d", "a:", ":3", "<urn:y#z>", "<urn:ü>"]
VALUES = [*NAMES, "_:b", "7", "-.5", "+1.0", "1.e3", "true", '""', '"a , b ."', '"ü"@de']
VALUES += ['"\\\\"', '"\\" # \\n"', '"1"^^xsd:int', '"s"^^xsd:string', '"\\"^^a:b"^^<urn:t>']
ODD = ["a", ".", ";", ",", "[]", "( 1 )", "b:c", "<rel>", "'q'", '"""l\n#m .\n"""', '"', '"a\tb"']
ODD += ['"a"@EN', '"\\u0061"', '"a"b"', '"a"^^b:c', '"a"^^"b"', "# c .\n", "\n# c\n", "1.", "\f"]
ODD += [":a\\.", ":ü", ":a:b", "@prefix a: <urn:new:> .\n", "@base <urn:b/> .\n", "true:", "\r"]


@st.composite
def statements(draw):
    def some(choices):
        return draw(st.sampled_from(choices))

    words, mark = [], "."
    for left in reversed(range(draw(st.integers(1, 8)))):
        words += [some([*NAMES, "_:b"]), " "] * (mark == ".")
        words += [some([*NAMES, "a"]), some([" ", "\t", "\n  "])] * (mark != ",")
        mark = some(",;.") if left else "."
        words += [some(VALUES), some(["", " "]), mark, some([" ", "\n", "\n\n### note\n"])]
    return words


@st.composite
def odd_statements(draw):
    words = draw(statements())
    at = draw(st.integers(0, len(words)))
    words[at : at + draw(st.integers(0, 1))] = [draw(st.sampled_from([*ODD, *VALUES, ""]))]
    return "".join(words)


def anonymous(triples):
    return sorted(re.sub(r"_:\w+", "_:", " ".join(triple)) for triple in triples)


def by_parser(text):
    try:
        quads = ox.parse(HEADER + text, ox.RdfFormat.TURTLE, base_iri="file:///plant.ttl")
        return anonymous(map(str, quad.triple) for quad in quads)
    except SyntaxError as error:
        return f"line {error.lineno}"


@given(statements().map("".join))
def test_plain_statements_take_the_fast_route(text):
    assert anonymous(rows(cut_turtle(text.encode(), PREFIXES))) == by_parser(text)


@settings(max_examples=300)
@given(odd_statements())
def test_the_fast_route_accepts_only_what_the_parser_reads_alike(text):
    triples = cut_turtle(text.encode(), PREFIXES)
    assert triples is None or anonymous(rows(triples)) == by_parser(text)


@given(st.lists(odd_statements() | statements().map("".join), max_size=4), st.integers(1, 90))
def test_where_blocks_end_makes_no_difference(tmp_path_factory, parts, size):
    path = tmp_path_factory.getbasetemp() / "blocks.ttl"
    path.write_bytes((HEADER + "\n".join(parts)).encode())

    def outcome():
        try:
            return anonymous(rows(read(path).triples))
        except InputError as error:
            return str(error)

    whole = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", size)
        patch.setattr(rdf_syntaxes, "_HEADER_BYTES", size)
        assert outcome() == whole
