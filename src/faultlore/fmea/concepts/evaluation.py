"""Scores of cell models: on labelled documents, and by the paper's two cross-validations."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean, pstdev
from typing import Literal

from faultlore.errors import InputError
from faultlore.fmea.concepts.classifier import classify
from faultlore.fmea.concepts.corpus import Document, LabelledCell
from faultlore.fmea.concepts.model import ModelFolder
from faultlore.fmea.concepts.scheme import Scheme
from faultlore.fmea.concepts.tally import Tally
from faultlore.fmea.concepts.training import Teaching, train
from faultlore.fmea.merged import METHODS, Cues, find_merged
from faultlore.rdf.identity import normal_form
from faultlore.rdf.terms import local_name

__all__ = ["Score", "Split", "cross_validate", "folds_of", "score"]

Split = Literal["cells", "documents"]


@dataclass(frozen=True)
class Score:
    """Means over the folds in which the class occurs, with their standard deviations."""

    scheme: str
    label: str
    cases: int
    precision: float
    recall: float
    f1: float
    mcc: float
    f1_sd: float
    mcc_sd: float


_Tallies = dict[tuple[str, str], Tally]


def score(documents: Sequence[Document], schemes: Sequence[Scheme], cues: Cues) -> list[Score]:
    """How the schemes' present models do on each class, and each method on merged cells."""
    return _averaged([_tallies(documents, schemes, cues)])


def cross_validate(
    documents: Sequence[Document],
    teaching: Teaching,
    split: Split,
    count: int,
    progress: Callable[[str], None] = lambda _: None,
) -> list[Score]:
    """Train on all folds but one and score on that one, for each fold."""
    # A teacher has seen every fold, and a fixed choice of documents may be missing from one.
    teaching = replace(teaching, recipe=replace(teaching.recipe, teacher="", held_out=()))
    results = []
    for n, (taught, tested) in enumerate(folds_of(documents, split, count, teaching.recipe.seed)):
        progress(f"fold {n + 1} of {count}")
        unseen = {normal_form(cell.text) for document in tested for cell in document.cells}
        schemes = [
            replace(s, phrases=tuple(p for p in s.phrases if normal_form(p.text) not in unseen))
            for s in teaching.schemes
        ]
        with tempfile.TemporaryDirectory() as folder:
            train(taught, replace(teaching, schemes=schemes), Path(folder))
            schemes = [replace(each, models=(ModelFolder.at(Path(folder)),)) for each in schemes]
            results.append(_tallies(tested, schemes, teaching.cues))
    return _averaged(results)


def folds_of(
    documents: Sequence[Document], split: Split, count: int, seed: int
) -> Iterator[tuple[list[Document], list[Document]]]:
    """What to train on and what to test; a text, or a document, is tested in just one fold."""

    def unit(document: Document, cell: LabelledCell) -> str:
        return normal_form(cell.text) if split == "cells" else document.name

    units = sorted({unit(document, cell) for document in documents for cell in document.cells})
    if not 2 <= count <= len(units):
        raise InputError(f"{len(units)} {split} cannot be cut into {count} folds")
    Random(seed).shuffle(units)

    def part(chosen: set[str]) -> list[Document]:
        parts = (
            each.without({cell.text for cell in each.cells if unit(each, cell) not in chosen})
            for each in documents
        )
        return [each for each in parts if each.cells]

    for fold in range(count):
        tested = set(units[fold::count])
        yield part(set(units) - tested), part(tested)


def _tallies(documents: Sequence[Document], schemes: Sequence[Scheme], cues: Cues) -> _Tallies:
    """Each distinct text of a scheme and language counts once."""
    tallies: _Tallies = defaultdict(Tally)
    for scheme in schemes:
        by_language: dict[str, dict[str, LabelledCell]] = defaultdict(dict)
        for document in (each for each in documents if each.scheme == scheme.term):
            by_language[document.language] |= {normal_form(c.text): c for c in document.cells}
        for cells in (list(found.values()) for found in by_language.values()):
            texts = [cell.text for cell in cells]
            answers = classify(texts, scheme, None)
            for term in scheme.classes:
                tallies[scheme.name, local_name(term)].update(
                    (term in cell.classes, term in dict(answer.classes))
                    for cell, answer in zip(cells, answers, strict=True)
                )
            for method in METHODS:
                merges = find_merged(texts, replace(cues, method=method), answers)
                tallies[scheme.name, f"merged ({method})"].update(
                    (bool(cell.merged), bool(merge))
                    for cell, merge in zip(cells, merges, strict=True)
                )
    return tallies


def _averaged(folds: Sequence[_Tallies]) -> list[Score]:
    return [
        Score(
            *key,
            cases=sum(tally.cases for tally in tallies),
            precision=fmean(tally.precision for tally in tallies),
            recall=fmean(tally.recall for tally in tallies),
            f1=fmean(tally.f1 for tally in tallies),
            mcc=fmean(tally.mcc for tally in tallies),
            f1_sd=pstdev(tally.f1 for tally in tallies),
            mcc_sd=pstdev(tally.mcc for tally in tallies),
        )
        for key in dict.fromkeys(key for fold in folds for key in fold)
        if (tallies := [fold[key] for fold in folds if key in fold and fold[key].cases])
    ]
