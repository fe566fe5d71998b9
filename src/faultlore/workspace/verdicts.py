"""Scores the audit's verdicts on labelled rows, through a workspace and so through its rules."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from faultlore.errors import InputError
from faultlore.fmea.audit import Audit
from faultlore.fmea.concepts.corpus import COLUMNS, read_corpus
from faultlore.fmea.concepts.scheme import read_scheme, scheme_names
from faultlore.fmea.concepts.tally import Tally
from faultlore.link.corrections import class_correction
from faultlore.rdf.triples import from_rows, to_ntriples
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.workspace import Workspace

__all__ = ["VerdictScore", "audited", "score_verdicts", "write_sheet"]

_Texts = Sequence[str | None]
_VERDICTS = ("reversed", "missing", "same-class", "consistent", "out-of-scheme")


class VerdictScore(NamedTuple):
    """How well one verdict is given."""

    verdict: str
    cases: int
    precision: float
    recall: float
    f1: float


def write_sheet(path: Path, rows: Iterable[_Texts]) -> Path:
    """Causes, modes and effects as a sheet in which no blank means "as above"."""
    with path.open("w", newline="", encoding="utf-8") as file:
        sheet = csv.writer(file)
        sheet.writerow(["Item", "Cause", "Failure mode", "Effect", "S", "O", "D", "RPN"])
        sheet.writerows([f"Item {n}", *row, 5, 3, 2, 30] for n, row in enumerate(rows))
    return path


def audited(workspace: Workspace, rows: Iterable[_Texts], scheme: str = "general") -> Audit:
    """The audit of these rows; the first is row 2."""
    workspace.add("fmea", write_sheet(workspace.root / "fmea.csv", rows), scheme=scheme)
    return workspace.audit()


def score_verdicts(knowledge: Knowledge, corpus: Path) -> list[VerdictScore]:
    """The true verdicts are those of the same audit with every cell corrected to its label."""
    names = scheme_names(knowledge.graph)
    schemes = {term: read_scheme(knowledge.graph, name) for name, term in names.items()}
    documents = read_corpus([corpus], list(schemes.values()))
    if len({document.scheme for document in documents}) != 1:
        raise InputError("needs rows of exactly one scheme", corpus)
    scheme = schemes[documents[0].scheme]
    rows = [row for document in documents for row in document.rows]
    cells = {cell.text.lower(): cell for document in documents for cell in document.cells}
    labels = (class_correction(c.text, scheme.term, [*c.classes]) for c in cells.values())
    with Workspace.temporary() as workspace:
        texts = [[cell.text if cell else None for cell in row] for row in rows]
        guessed = audited(workspace, texts, scheme.name).rows
        statements = from_rows(triple for some in labels for triple in some)
        (workspace.root / "ontologies" / "labels.nt").write_bytes(to_ntriples(statements))
        true = workspace.audit().rows
    tallies: dict[str, Tally] = defaultdict(Tally)
    for labelled, guess, truth in zip(rows, guessed, true, strict=True):
        for relation in ("cause_to_mode", "mode_to_effect"):
            pair = getattr(truth, relation), getattr(guess, relation)
            for verdict in _VERDICTS:
                tallies[verdict][pair[0] == verdict, pair[1] == verdict] += 1
        tallies["merged cell"].update(
            (bool(cell.merged), getattr(guess, column).merged)
            for cell, column in zip(labelled, COLUMNS, strict=True)
            if cell and getattr(guess, column)
        )
    return [VerdictScore(name, t.cases, t.precision, t.recall, t.f1) for name, t in tallies.items()]
