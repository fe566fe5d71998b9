"""Failures as vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from faultlore.text.encoder import Encoder, Vectors

__all__ = ["Case", "Embedding", "embed"]

Embedding = Literal["default", "word2vec", "sbert", "word2vec-bilstm", "sbert-nn"]

# Function outweighs mode, so that clusters part by function first and large ones then by mode.
_WEIGHTS = {"function": 1.0, "family": 0.6, "item_class": 0.3, "mode": 0.15}
_WORDING = 0.25


class Case(NamedTuple):
    """One failure as the extractor read it; classes and modes are terms, and empty if unknown."""

    text: str
    item: str
    observation: str
    function: str
    item_class: str
    family: str
    mode: str


def embed(
    name: Embedding, cases: Sequence[Case], taught: Sequence[Case], cache: Path | None = None
) -> Vectors:
    """A row for each case. The embeddings that learn do so from the functions of `taught`."""
    if name == "default":
        return _by_function_and_mode(cases, cache)
    from faultlore.link.codes.learned import learned_embedding

    texts, functions = [case.text for case in taught], [case.function for case in taught]
    return learned_embedding(name, texts, functions, [case.text for case in cases])


def _by_function_and_mode(cases: Sequence[Case], cache: Path | None) -> Vectors:
    """What failed and how, each at two levels, and a little of the words for both."""
    words = [f"{case.item} {case.observation}" for case in cases]
    parts = [_WORDING * Encoder().encode(words, cache)]
    for column, weight in _WEIGHTS.items():
        values = np.array([getattr(case, column) for case in cases])
        parts.append(weight * (values[:, None] == np.unique(values)).astype(np.float32))
    return np.hstack(parts)
