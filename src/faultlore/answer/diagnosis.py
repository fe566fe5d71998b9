"""Ranks the causes and solutions of the past faults that are like a symptom."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from faultlore.answer.cases import Case, Said
from faultlore.text.encoder import Encoder, Vectors
from faultlore.text.language import is_latin
from faultlore.text.likeness import Index

__all__ = ["Diagnoser", "Ranked"]

# Chosen on CFDK's development faults.
_NEIGHBOURS, _SHARPNESS, _AGREEMENT = 120, 1.5, 2.0
_LEAST_IN_LETTERS, _LEAST_IN_MEANING, _OF_THE_BEST = 0.05, 0.36, 0.6
_KNOWN = 0.12  # below this, not even the likest case is the same fault


@dataclass(frozen=True)
class Ranked:
    """A cause or a solution, with the cases that give it, the likest first."""

    text: str
    share: float
    """Of the weight of all like cases, what gives this or something worded like it."""
    cases: list[Case]


class Diagnoser:
    """Like cases vote, each for its own answers and a little for those worded like them."""

    def __init__(self, cases: Sequence[Case], cache: Path | None = None) -> None:
        self._cases, self._cache = cases, cache
        self._symptoms = Index([case.symptom for case in cases])

    def like(self, symptom: str) -> list[tuple[Case, float]]:
        """The likest case of each record that is near enough, the likest first."""
        likeness, least = self._symptoms(symptom), _LEAST_IN_LETTERS
        if is_latin(symptom) and self._latin:
            meaning = self._vectors @ Encoder().encode([symptom])[0]
            likeness[self._latin] = (likeness[self._latin] + meaning) / 2
            least = max(_LEAST_IN_MEANING, _OF_THE_BEST * likeness.max())
        best = likeness.max(initial=0)
        found: dict[str, tuple[Case, float]] = {}
        for number in np.argsort(-likeness, kind="stable")[: 20 * _NEIGHBOURS]:
            if likeness[number] >= least and best >= _KNOWN:
                case = self._cases[number]
                found.setdefault(case.record, (case, float(likeness[number])))
        return list(found.values())

    def ranked(self, like: Sequence[tuple[Case, float]], kind: str, most: int) -> list[Ranked]:
        """The best `causes` or `solutions`; each uses up its votes, so that the next differs."""
        voters = [(case, likeness) for case, likeness in like if getattr(case, kind)][:_NEIGHBOURS]
        givers: dict[str, list[int]] = defaultdict(list)
        texts: dict[str, str] = {}
        for number, (case, _) in enumerate(voters):
            said: Sequence[Said] = getattr(case, kind)
            for text, meaning in said:
                texts.setdefault(meaning, text)
                givers[meaning] += [number] * (number not in givers[meaning])
        if not texts:
            return []
        agreement = Index(list(texts.values())).among() ** _AGREEMENT
        votes = np.zeros((len(texts), len(voters)))
        for column, numbers in enumerate(givers.values()):
            votes[:, numbers] = np.maximum(votes[:, numbers], agreement[:, [column]])
        weights = np.array([likeness for _, likeness in voters]) ** _SHARPNESS
        weights /= weights.sum()
        left, chosen, meanings = weights.copy(), {}, list(texts)
        for _ in range(min(most, len(texts))):
            best = next(n for n in np.argsort(-votes @ left, kind="stable") if n not in chosen)
            own = [voters[number][0] for number in givers[meanings[best]]]
            chosen[best] = Ranked(
                texts[meanings[best]], round(float(votes[best] @ weights), 3), own
            )
            left *= 1 - 0.999 * votes[best].clip(0, 1)
        return list(chosen.values())

    @cached_property
    def _latin(self) -> list[int]:
        return [number for number, case in enumerate(self._cases) if is_latin(case.symptom)]

    @cached_property
    def _vectors(self) -> Vectors:
        return Encoder().encode([self._cases[n].symptom for n in self._latin], self._cache)
