"""Cells' classes, from a trained model and the ontology's example phrases."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from faultlore.fmea.concepts.context import in_context, in_house_style
from faultlore.fmea.concepts.examples import fitted, pulled_to_examples
from faultlore.fmea.concepts.model import EXTRA_OUTPUTS, CellModel
from faultlore.fmea.concepts.scheme import Phrase, Scheme
from faultlore.fmea.concepts.wording import spelled_out
from faultlore.rdf.terms import FMEA
from faultlore.text.encoder import Vectors, unit_length
from faultlore.text.language import languages

__all__ = ["CellClasses", "classify"]

_Row = Sequence[str | None]


@dataclass(frozen=True)
class CellClasses:
    """What a model makes of one cell.

    `classes` pairs terms with confidences, best first; a cell that is not `classified`, because no
    model knows its language, has none. `several` is the probability that the cell holds more than
    one concept. `position` is the log-odds that such a text stands under effects and not causes.
    """

    classes: tuple[tuple[str, float], ...]
    model: str
    language: str
    classified: bool
    several: float | None = None
    position: float | None = None


def classify(
    texts: Sequence[str],
    scheme: Scheme,
    cache_dir: Path | None,
    rows: Sequence[_Row] = (),
) -> list[CellClasses]:
    """One answer for each text; the texts come from one source, whose language they show.

    `rows` holds the source's cause, failure mode and effect, row by row. With them, the rest of the
    sheet settles a doubtful class or position.
    """
    spoken = dict(zip(texts, languages(texts, cache_dir), strict=True))
    models = [folder.load() for folder in scheme.models]
    readings: dict[str, _Reading] = {}
    for language in dict.fromkeys(spoken.values()):
        if model := next((m for m in models if language in m.description.languages), None):
            group = [text for text in spoken if spoken[text] == language]
            found = _Reader(model, scheme, language, cache_dir).readings(group, rows)
            readings |= zip(group, found, strict=True)
    answers = {text: CellClasses((), "", spoken[text], classified=False) for text in spoken}
    for (text, reading), probabilities in zip(
        readings.items(), _settled(readings, rows), strict=True
    ):
        answers[text] = replace(reading.answer, classes=_chosen(probabilities, scheme.classes))
    return [answers[text] for text in texts]


class _Reading(NamedTuple):
    """An answer whose classes are still to be chosen."""

    answer: CellClasses
    probabilities: Vectors


def _settled(readings: dict[str, _Reading], rows: Sequence[_Row]) -> list[list[float]]:
    """Context moves probability between a cell's classes, unless the cell has room for several."""
    own = np.array([reading.probabilities for reading in readings.values()]).clip(1e-6)
    numbers: dict[str | None, int] = {text: n for n, text in enumerate(readings)}
    placed = np.array([[numbers.get(text, -1) for text in row] for row in rows], np.intp)
    if own.size and placed.size:
        total = own.sum(axis=1, keepdims=True)
        several = np.array([[(r.answer.several or 0) > 0.5] for r in readings.values()])
        own = np.where(several, own, in_context(own / total, placed) * total.clip(max=1))
    return list(own.tolist())


def _chosen(probabilities: list[float], classes: Sequence[str]) -> tuple[tuple[str, float], ...]:
    """The best class and any other that is more likely than not; out of scheme stands alone."""
    best, *others = sorted(zip(probabilities, classes, strict=True), reverse=True)
    chosen = [best]
    if best[1] != FMEA.OutOfScheme:
        chosen += [other for other in others if other[0] > 0.5 and other[1] != FMEA.OutOfScheme]
    return tuple((term, round(probability, 3)) for probability, term in chosen)


@dataclass(frozen=True)
class _Reader:
    model: CellModel
    scheme: Scheme
    language: str
    cache_dir: Path | None

    def readings(self, texts: Sequence[str], rows: Sequence[_Row]) -> list[_Reading]:
        vectors = self._embed(self._spelled_out(texts))
        known = self.scheme.term in self.model.description.classes
        # Whether a cell holds several concepts does not depend on the scheme, so any head will do.
        head = self.scheme.term if known else next(iter(self.model.description.classes))
        scores = self.model.scores(head, vectors)
        several, as_cause, _, as_effect = scores[:, -EXTRA_OUTPUTS:].T
        directions = unit_length(vectors)
        positions = in_house_style(as_effect - as_cause, directions, _sides(texts, rows))
        answers = (
            CellClasses(
                (),
                self.model.identity,
                self.language,
                classified=True,
                several=round(merged, 3),
                position=round(position, 2) if known else None,
            )
            for merged, position in zip(_sigmoid(several).tolist(), positions.tolist(), strict=True)
        )
        probabilities = self._probabilities(directions, _sigmoid(scores))
        return list(map(_Reading, answers, probabilities))

    def _probabilities(self, vectors: Vectors, outputs: Vectors) -> Vectors:
        """The model's, with room made for new classes and the last word given to new phrases."""
        classes, learnt = self.scheme.classes, self.model.classes_of(self.scheme.term)
        is_learnt = np.isin(classes, learnt)
        probabilities = np.zeros((len(vectors), len(classes)), np.float32)
        probabilities[:, is_learnt] = outputs[:, [learnt.index(c) for c in classes if c in learnt]]
        if not is_learnt.all():
            new = fitted(vectors, *self._examples(self.scheme.phrases)) * ~is_learnt
            probabilities = probabilities * (1 - new.sum(axis=1, keepdims=True)) + new
        seen = self.model.description.phrases
        added = [
            phrase
            for phrase in self.scheme.phrases
            if phrase.text not in seen.get(phrase.concept_class, ())
        ]
        if added:
            return pulled_to_examples(probabilities, vectors, *self._examples(added))
        return probabilities

    def _examples(self, phrases: Sequence[Phrase]) -> tuple[Vectors, NDArray[np.bool_]]:
        """The distinct phrases' vectors, and the classes of each."""
        labels: dict[str, NDArray[np.bool_]] = defaultdict(
            lambda: np.zeros(len(self.scheme.classes), bool)
        )
        for phrase, text in zip(phrases, self._spelled_out([p.text for p in phrases]), strict=True):
            labels[text][self.scheme.classes.index(phrase.concept_class)] = True
        return unit_length(self._embed(list(labels))), np.array(list(labels.values()))

    def _spelled_out(self, texts: Sequence[str]) -> list[str]:
        return spelled_out(texts, self.scheme.abbreviations, self.language)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        return self.model.embed(texts, self.cache_dir)


def _sides(texts: Sequence[str], rows: Sequence[_Row]) -> NDArray[np.float64]:
    """How far each text stands under effects (1) or causes (-1); a repeated row counts once."""
    sides = defaultdict(list)
    for cause, _, effect in set(map(tuple, rows)):
        sides[cause].append(-1)
        sides[effect].append(1)
    return np.array([fmean(sides[text]) if text in sides else np.nan for text in texts])


def _sigmoid(scores: Vectors) -> Vectors:
    return np.asarray((1 + np.tanh(scores / 2)) / 2, np.float32)
