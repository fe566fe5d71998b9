"""Cells' classes, from a trained model and the ontology's example phrases."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from faultlore.fmea.concepts.examples import fitted, pulled_to_examples
from faultlore.fmea.concepts.model import EXTRA_OUTPUTS, CellModel
from faultlore.fmea.concepts.scheme import Phrase, Scheme
from faultlore.fmea.concepts.wording import spelled_out
from faultlore.rdf.terms import FMEA
from faultlore.text.encoder import Vectors, unit_length
from faultlore.text.language import languages

__all__ = ["CellClasses", "classify"]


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


def classify(texts: Sequence[str], scheme: Scheme, cache_dir: Path | None) -> list[CellClasses]:
    """One answer for each text; the texts come from one source, whose language they show."""
    by_language = defaultdict(list)
    for text, language in zip(texts, languages(texts, cache_dir), strict=True):
        by_language[language].append(text)
    models = [folder.load() for folder in scheme.models]
    answers: dict[str, CellClasses] = {}
    for language, group in by_language.items():
        model = next((each for each in models if language in each.description.languages), None)
        if model is None:
            answers |= dict.fromkeys(group, CellClasses((), "", language, classified=False))
        else:
            found = _Reader(model, scheme, language, cache_dir).answers(group)
            answers |= zip(group, found, strict=True)
    return [answers[text] for text in texts]


@dataclass(frozen=True)
class _Reader:
    model: CellModel
    scheme: Scheme
    language: str
    cache_dir: Path | None

    def answers(self, texts: Sequence[str]) -> list[CellClasses]:
        vectors = self._embed(self._spelled_out(texts))
        known = self.scheme.term in self.model.description.classes
        # Whether a cell holds several concepts does not depend on the scheme, so any head will do.
        head = self.scheme.term if known else next(iter(self.model.description.classes))
        scores = self.model.scores(head, vectors)
        several, as_cause, _, as_effect = scores[:, -EXTRA_OUTPUTS:].T
        probabilities = self._probabilities(unit_length(vectors), _sigmoid(scores))
        return [
            CellClasses(
                self._chosen(row),
                self.model.identity,
                self.language,
                classified=True,
                several=round(merged, 3),
                position=round(position, 2) if known else None,
            )
            for row, merged, position in zip(
                probabilities.tolist(),
                _sigmoid(several).tolist(),
                (as_effect - as_cause).tolist(),
                strict=True,
            )
        ]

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

    def _chosen(self, probabilities: list[float]) -> tuple[tuple[str, float], ...]:
        """The best class and any other that is more likely than not; out of scheme stands alone."""
        best, *others = sorted(zip(probabilities, self.scheme.classes, strict=True), reverse=True)
        chosen = [best]
        if best[1] != FMEA.OutOfScheme:
            chosen += [other for other in others if other[0] > 0.5 and other[1] != FMEA.OutOfScheme]
        return tuple((term, round(probability, 3)) for probability, term in chosen)

    def _spelled_out(self, texts: Sequence[str]) -> list[str]:
        return spelled_out(texts, self.scheme.abbreviations, self.language)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        return self.model.embed(texts, self.cache_dir)


def _sigmoid(scores: Vectors) -> Vectors:
    return np.asarray((1 + np.tanh(scores / 2)) / 2, np.float32)
