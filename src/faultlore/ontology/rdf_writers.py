"""Writes the syntaxes of triples and of quads a column at a time, always in sorted order."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from faultlore.errors import InputError
from faultlore.ontology.outline import Outline
from faultlore.rdf.arrays import joined, strings, text, to_numpy
from faultlore.rdf.terms import NOT_IN_XML, RDF, XSD, parse_literal, plain
from faultlore.rdf.triples import Triples

__all__ = [
    "Pieces",
    "write_jsonld",
    "write_nquads",
    "write_ntriples",
    "write_rdfxml",
    "write_trig",
    "write_turtle",
]

Pieces: TypeAlias = Iterator[bytes | memoryview]

_XML_NAME_AT_END = re.compile(r"[A-Za-z_À-ÖØ-öø-˿Ͱ-ͽͿ-\u1fff\u3001-\ud7ff][\w.-]*$")
_BREAKS = {"\\n": "\n", "\\t": "\t"}
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_RDFXML_KEYWORDS = {
    RDF[name] for name in ("li", "about", "ID", "resource", "nodeID", "datatype", "parseType")
}


def write_ntriples(triples: Triples, prefixes: Mapping[str, str]) -> Pieces:
    """A line a triple."""
    return write_nquads({"": triples}, prefixes)


def write_nquads(graphs: Mapping[str, Triples], prefixes: Mapping[str, str]) -> Pieces:
    """A line a quad; the graph named "" is the default one."""
    for name, triples in graphs.items():
        graph = Outline(triples)
        yield from graph.render(
            (graph.subjects, graph.s, None),
            (joined(" ", graph.predicates, " "), graph.p, None),
            (graph.objects, graph.o, None),
            ([f" <{name}> .\n" if name else " .\n"], None, None),
        )


def write_turtle(triples: Triples, prefixes: Mapping[str, str]) -> Pieces:
    """A paragraph a subject."""
    return write_trig({"": triples}, prefixes)


def write_trig(graphs: Mapping[str, Triples], prefixes: Mapping[str, str]) -> Pieces:
    """Turtle, with each named graph in braces."""
    prefixes = {**prefixes, "xsd": XSD.iri}
    yield "".join(f"@prefix {name}: <{prefixes[name]}> .\n" for name in sorted(prefixes)).encode()
    for name, triples in graphs.items():
        yield f"\n<{name}> {{\n".encode() if name else b""
        yield from _paragraphs(Outline(triples), prefixes)
        yield b"}\n" if name else b""


def _paragraphs(graph: Outline, prefixes: Mapping[str, str]) -> Pieces:
    subjects, predicates, objects = (
        _abbreviate(terms, prefixes) for terms in (graph.subjects, graph.predicates, graph.objects)
    )
    predicates = pc.if_else(pc.equal(graph.predicates, text(RDF.type)), text("a"), predicates)
    objects = pc.replace_substring_regex(objects, rf"\^\^<{re.escape(XSD.iri)}(\w+)>$", r"^^xsd:\1")
    objects = _with_real_breaks(objects)
    yield from graph.render(
        (joined("\n", subjects, "\n"), graph.s, graph.opens_subject),
        (joined("    ", predicates, " "), graph.p, graph.opens_predicate),
        (objects, graph.o, None),
        ([" ,\n        ", " ;\n", " .\n"], 1 * graph.closes_predicate + graph.closes_subject, None),
    )


def _with_real_breaks(terms: pa.Array) -> pa.Array:
    """Line breaks and tabs as themselves, since the OWL API's Turtle parser reads \\n as n."""

    def spell(term: str) -> str:
        body, _, suffix = term[1:].rpartition('"')
        body = re.sub(r"\\.", lambda escape: _BREAKS.get(escape[0], escape[0]), body)
        return f'"""{body}"""{suffix}'

    has_escape = pc.match_substring_regex(terms, r"\\[nt]")
    spelt = strings(map(spell, terms.filter(has_escape).to_pylist()))
    return pc.replace_with_mask(terms, has_escape, spelt)


def _abbreviate(terms: pa.Array, prefixes: Mapping[str, str]) -> pa.Array:
    for name, iri in sorted(prefixes.items(), key=lambda prefix: (-len(prefix[1]), prefix[0])):
        is_inside = pc.starts_with(terms, f"<{iri}")
        if is_inside.true_count:
            inside = terms.filter(is_inside)
            local = pc.utf8_slice_codeunits(inside, len(iri) + 1, -1)
            is_name = pc.match_substring_regex(local, r"^\w[\w-]*$")
            short = pc.if_else(is_name, joined(f"{name}:", local), inside)
            terms = pc.replace_with_mask(terms, is_inside, short)
    return terms


def write_jsonld(triples: Triples, prefixes: Mapping[str, str]) -> Pieces:
    """Expanded JSON-LD, which needs no context."""
    graph = Outline(triples)

    def spell_literals(terms: pa.Array) -> pa.Array:
        # A canonical literal's quoted part is a JSON string already.
        terms = pc.replace_substring_regex(terms, r"\^\^<([^<]*)>$", r', "@type": "\1"')
        terms = pc.replace_substring_regex(terms, r"@([\w-]+)$", r', "@language": "\1"')
        return joined('{"@value": ', terms, "}")

    objects = _with_literals(
        graph.objects, joined('{"@id": "', _plain(graph.objects), '"}'), spell_literals
    )
    yield b"["
    yield from graph.render(
        ([","], None, graph.opens_subject & (graph.s > 0)),
        (joined('\n{"@id": "', _plain(graph.subjects), '"'), graph.s, graph.opens_subject),
        (joined(',\n "', _plain(graph.predicates), '": ['), graph.p, graph.opens_predicate),
        (objects, graph.o, None),
        ([", ", "]", "]}"], 1 * graph.closes_predicate + graph.closes_subject, None),
    )
    yield b"\n]\n"


def write_rdfxml(triples: Triples, prefixes: Mapping[str, str]) -> Pieces:
    """An rdf:Description a subject."""
    graph = Outline(triples)
    names = {
        iri: name for name, iri in sorted(prefixes.items()) if name and not name.startswith("xml")
    }
    names = {iri: name for iri, name in names.items() if name != "rdf"} | {RDF.iri: "rdf"}
    tags = strings(_tag(predicate, names) for predicate in graph.predicates.to_pylist())
    objects = _with_literals(
        graph.objects, joined(_xml_node(graph.objects, "resource"), "/>\n"), _xml_literals
    )
    is_literal = to_numpy(pc.starts_with(graph.objects, '"'))[graph.o]
    declarations = "".join(f'\n    xmlns:{name}="{_escape(iri)}"' for iri, name in names.items())
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{declarations}>\n'.encode()
    descriptions = joined("<rdf:Description", _xml_node(graph.subjects, "about"), ">\n")
    yield from graph.render(
        (descriptions, graph.s, graph.opens_subject),
        (joined("    <", tags), graph.p, None),
        (objects, graph.o, None),
        (joined("</", tags, ">\n"), graph.p, is_literal),
        (["</rdf:Description>\n"], None, graph.closes_subject),
    )
    yield b"</rdf:RDF>\n"


def _tag(predicate: str, names: dict[str, str]) -> str:
    """The element name for a property; a new namespace is added to `names`."""
    local = _XML_NAME_AT_END.search(plain(predicate))
    if local is None or predicate in _RDFXML_KEYWORDS:
        raise InputError(f"XML has no name for the property {predicate}; write .ttl instead")
    namespace = local.string[: local.start()]
    if namespace not in names:
        taken = set(names.values())
        names[namespace] = next(f"ns{n}" for n in range(len(taken) + 1) if f"ns{n}" not in taken)
    return f"{names[namespace]}:{local[0]}"


def _xml_node(terms: pa.Array, attribute: str) -> pa.Array:
    return pc.if_else(
        pc.starts_with(terms, "_:"),
        joined(' rdf:nodeID="n', pc.utf8_slice_codeunits(terms, 2), '"'),
        joined(f' rdf:{attribute}="', pc.replace_substring(_plain(terms), "&", "&amp;"), '"'),
    )


def _xml_literals(terms: pa.Array) -> pa.Array:
    def spell(term: str) -> str:
        lexical, datatype, language = parse_literal(term)
        if found := NOT_IN_XML.search(lexical):
            raise InputError(
                f"XML cannot hold the character U+{ord(found[0]):04X} in {term[:80]}; "
                "write .ttl instead"
            )
        if language:
            return f' xml:lang="{language}">{_escape(lexical)}'
        typed = "" if datatype == XSD.string else f' rdf:datatype="{_escape(plain(datatype))}"'
        return f"{typed}>{_escape(lexical)}"

    return strings(map(spell, terms.to_pylist()))


def _escape(value: str) -> str:
    for character, escape in _XML_ESCAPES.items():
        value = value.replace(character, escape)
    return value


def _plain(terms: pa.Array) -> pa.Array:
    return pc.ascii_trim(terms, "<>")


def _with_literals(
    terms: pa.Array, spellings: pa.Array, spell: Callable[[pa.Array], pa.Array]
) -> pa.Array:
    is_literal = pc.starts_with(terms, '"')
    return pc.replace_with_mask(spellings, is_literal, spell(terms.filter(is_literal)))
