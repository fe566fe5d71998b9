"""Search, neighbourhoods, diagnoses, answers, terms and competency questions."""

from typing import Annotated

from fastapi import APIRouter, Query

from faultlore.answer.advice import Diagnosis
from faultlore.answer.questions import Answer
from faultlore.server.live import Checked, Indexed, Reasoned, Served
from faultlore.workspace import answering, browsing
from faultlore.workspace.library import NamedQuery, named_queries

__all__ = ["router"]

router = APIRouter(tags=["knowledge"])

_Most = Annotated[int, Query(ge=1, le=200)]


@router.get("/search")
def search(
    text: Annotated[str, Query(max_length=200, pattern=r"\S")],
    snapshot: Reasoned,
    limit: _Most = 30,
) -> list[browsing.Node]:
    """Find what has all these words in a label."""
    return browsing.search(snapshot, text, limit)


@router.get("/node")
def node(term: str, snapshot: Checked) -> browsing.Neighbourhood:
    """A node and its links; `term` is as search gives it."""
    return browsing.neighbourhood(snapshot, term)


@router.get("/diagnosis")
def diagnosis(text: str, snapshot: Reasoned, limit: _Most = 5) -> Diagnosis:
    """A symptom's likely causes, what fixed them, and the procedures."""
    return answering.diagnose(snapshot, text, limit)


@router.get("/answer")
def answer(text: str, snapshot: Indexed) -> Answer:
    """Answer a question in sentences."""
    return answering.ask(snapshot, text)


@router.get("/terms")
def terms(snapshot: Reasoned) -> list[browsing.Term]:
    """The ontologies' classes and properties."""
    return browsing.terms(snapshot.knowledge)


@router.get("/queries")
def queries(live: Served) -> list[NamedQuery]:
    """The competency questions, to send to /sparql."""
    return named_queries(live.workspace.root)
