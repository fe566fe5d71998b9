"""Diagnoses and answers from a snapshot."""

from faultlore.answer import advice, questions
from faultlore.errors import InputError
from faultlore.link.fusion.terms import Terms
from faultlore.rdf.graph import Graph
from faultlore.store.answers import to_texts
from faultlore.workspace.snapshot import Snapshot

__all__ = ["ask", "diagnose"]

_LONGEST = 2000  # letters


def diagnose(snapshot: Snapshot, symptom: str, most: int) -> advice.Diagnosis:
    """It needs no reasoning, only the linked sources."""
    terms = _terms(snapshot, symptom)
    return advice.diagnose(symptom, Graph(snapshot.data), terms, most, snapshot.reader.cache)


def ask(snapshot: Snapshot, question: str) -> questions.Answer:
    """It runs the ontology's queries on the index."""
    terms = _terms(snapshot, question)
    graph = snapshot.knowledge.graph
    return questions.ask(
        question, graph, terms, lambda query: to_texts(snapshot.index.query(query))
    )


def _terms(snapshot: Snapshot, text: str) -> Terms:
    if not 0 < len(text.strip()) <= _LONGEST:
        raise InputError(f"the text must have 1 to {_LONGEST:,} characters")
    return Terms.of(snapshot.knowledge.graph, snapshot.knowledge.root)
