"""Answers the ontology's kinds of question from the graph."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from faultlore.errors import InputError
from faultlore.link.fusion.terms import Terms
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import normal_form
from faultlore.rdf.terms import BASE, RDF, Namespace
from faultlore.text.likeness import Index

__all__ = ["Answer", "ask"]

ASK = Namespace(f"{BASE}questions#")

_COVERED = 0.75  # of the weight of what is asked about, in a name
_NEARLY_AS_GOOD = 0.85
_MOST_NEAREST, _MOST_NODES = 4, 500

Select = Callable[[str], list[dict[str, str]]]


@dataclass(frozen=True)
class Answer:
    """Sentences, where they come from, and the query that found them."""

    known: bool
    sentences: list[str]
    sources: list[str] = field(default_factory=list)
    sparql: str | None = None


def ask(question: str, knowledge: Graph, terms: Terms, select: Select) -> Answer:
    """`select` runs SPARQL and gives each row's values as text."""
    readings = sorted(_readings(normal_form(question).rstrip("?!？ "), knowledge))
    if not readings:
        kinds = knowledge.subjects(RDF.type, ASK.Question)
        if not kinds:
            raise InputError("the ontologies have no questions; `faultlore init` restores them")
        forms = ", ".join(f"“{knowledge.label(kind)}”" for kind in kinds)
        return Answer(
            False, [f"That is not a kind of question that the graph can answer. Ask {forms}."]
        )
    query = None
    for _, kind, subject in readings:
        candidates = select(knowledge.text(kind, ASK.candidates) or "")
        takes_all = knowledge.text(kind, ASK.takesAll) == "true"
        if nodes := _named(subject, candidates, terms, takes_all=takes_all):
            query = (knowledge.text(kind, ASK.query) or "").replace(
                "$nodes", " ".join(f"<{n}>" for n in nodes)
            )
            if rows := select(query):
                templates = (knowledge.text(kind, part) or "" for part in (ASK.lead, ASK.line))
                sources = (
                    place for row in rows for place in sorted(row.get("sources", "").splitlines())
                )
                return Answer(
                    True, _sentences(rows, subject, *templates), [*dict.fromkeys(sources)], query
                )
    return Answer(
        False,
        [f"The graph does not know: no source answers this about “{readings[0][2]}”."],
        [],
        query,
    )


def _readings(question: str, knowledge: Graph) -> Iterator[tuple[int, str, str]]:
    for kind in knowledge.subjects(RDF.type, ASK.Question):
        for form in knowledge.texts(kind, ASK.form):
            before, _, after = form.lower().partition("*")
            if question.startswith(before) and question.endswith(after):
                subject = question[len(before) : len(question) - len(after)].strip()
                if subject:
                    yield len(subject), kind, subject


def _named(
    subject: str, candidates: list[dict[str, str]], terms: Terms, *, takes_all: bool
) -> list[str]:
    names = sorted({row["name"] for row in candidates})
    index = Index(names, terms.features)
    covered = index.covered(subject)
    scores = index(subject) * (
        covered >= max(_COVERED, 0 if takes_all else covered.max(initial=0) - 1e-6)
    )
    least = 0 if takes_all else _NEARLY_AS_GOOD * scores.max(initial=0)
    by_name = dict(zip(names, np.where(scores >= least, scores, 0), strict=True))
    rows = sorted(
        (row for row in candidates if by_name[row["name"]]),
        key=lambda row: (-by_name[row["name"]], row["node"]),
    )
    return [*dict.fromkeys(row["node"] for row in rows)][
        : _MOST_NODES if takes_all else _MOST_NEAREST
    ]


def _sentences(rows: list[dict[str, str]], subject: str, lead: str, line: str) -> list[str]:
    def filled(template: str, row: dict[str, str]) -> str:
        values = row | {"subject": subject}
        return " ".join(
            re.sub(r"\{(\w+)\}", lambda slot: values.get(slot[1], ""), template).split()
        )

    return [
        sentence
        for opening, own in groupby(rows, lambda row: filled(lead, row))
        for sentence in (opening, *(f"  {filled(line, row)}" for row in own))
    ]
