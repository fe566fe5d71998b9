"""A cell's text as the models read it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CORE, EXTRACTION, FMEA, RDF, is_literal, parse_literal

__all__ = ["Abbreviation", "read_abbreviations", "spelled_out"]

_LONGEST = 1000  # characters; the encoder reads fewer still
_NUMBERING = re.compile(r"^\s*(?:[-•*·]|\(?\d{1,2}[.)、])(?!\d)\s*", re.MULTILINE)
_LINE_BREAK = re.compile(r"[\s,;.]*\n\s*")


class Abbreviation(NamedTuple):
    """A short form and its words; `language` is empty where it holds in every language."""

    short: str
    long: str
    language: str


def read_abbreviations(graph: Graph, scheme: str) -> tuple[Abbreviation, ...]:
    """Those of every scheme, then this scheme's own, which take precedence."""
    found = []
    for term in graph.subjects(RDF.type, CORE.Abbreviation):
        schemes = graph.objects(term, FMEA.abbreviatesIn)
        if (schemes and scheme not in schemes) or graph.objects(term, EXTRACTION.sourceKind):
            continue
        for long in map(parse_literal, filter(is_literal, graph.objects(term, CORE.longForm))):
            language = (long.language or "").partition("-")[0]
            found += [
                (bool(schemes), Abbreviation(_folded(short), _folded(long.lexical), language))
                for short in graph.texts(term, CORE.shortForm)
                if short.strip()
            ]
    return tuple(abbreviation for _, abbreviation in sorted(found))


def spelled_out(
    texts: Iterable[str], abbreviations: Sequence[Abbreviation], language: str
) -> list[str]:
    """The texts on one line, in lower case, with their abbreviations expanded."""
    words = {short: long for short, long, tag in abbreviations if tag in ("", language)}
    folded = [_folded(text) for text in texts]
    if not words:
        return folded
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![^\W\u3000-\u9fff])(?:{choices})(?![^\W\u3000-\u9fff])")
    return [pattern.sub(lambda match: words[match[0]], text) for text in folded]


def _folded(text: str) -> str:
    text = _NUMBERING.sub("", unicodedata.normalize("NFKC", text.strip()[:_LONGEST])) or text
    return " ".join(_LINE_BREAK.sub("; ", text.lower()).split()).rstrip(" .,;。") or text.strip()
