"""Scores fusion, and the paper's three methods, on names whose groups are known."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from faultlore.errors import InputError
from faultlore.link.fusion.merging import THRESHOLD, fuse, weighted_vector
from faultlore.link.fusion.terms import Terms
from faultlore.tables import ColumnRole, read_tables
from faultlore.text.encoder import ENGLISH, MULTILINGUAL, Encoder
from faultlore.text.language import is_latin
from faultlore.text.likeness import words

__all__ = ["FusionScore", "score_fusion"]

_MOST_NAMES = 5000  # the paper's methods compare all pairs


@dataclass(frozen=True)
class FusionScore:
    """Pairwise precision and recall, and the share of nodes that repeat another's meaning."""

    method: str
    precision: float
    recall: float
    nodes: int
    redundant: float


def score_fusion(file: Path, name: str, group: str, terms: Terms) -> list[FusionScore]:
    """A table's names by their groups; those with no group, or a digit in it, are left out."""
    roles = [
        ColumnRole("name", (name,), required=True),
        ColumnRole("group", (group,), required=True),
    ]
    rows = [
        pair
        for table in read_tables(file, roles).tables
        for pair in zip(*(table.values(role.name).to_pylist() for role in roles), strict=True)
    ]
    known = {own: its for own, its in rows if own and its and words(own)}
    tags = {
        its
        for own, its in known.items()
        if " " not in own and own[0].isalpha() and own[-1].isdecimal()
    }
    known = {own: its for own, its in known.items() if its not in tags}
    if not 1 < len(known) <= _MOST_NAMES:
        raise InputError(f"scoring needs 2 to {_MOST_NAMES:,} names with a group", file)
    names, truth = list(known), list(known.values())
    found = {"none": list(range(len(names)))}
    found |= {method: _grouped(likeness) for method, likeness in _paper_likenesses(names).items()}
    found["default"] = fuse(names, terms)
    return [_score(method, firsts, truth) for method, firsts in found.items()]


def _paper_likenesses(names: list[str]) -> dict[str, NDArray[np.float32]]:
    rows = [words(name) for name in names]
    frequency = Counter(word for row in rows for word in set(row))
    encoder = Encoder(ENGLISH if all(map(is_latin, names)) else MULTILINGUAL)
    vectors = dict(zip(frequency, encoder.encode(list(frequency)), strict=True))
    plain, weighted = (
        np.array([weighted_vector(row, vectors, counts, len(rows)) for row in rows])
        for counts in (Counter[str](), frequency)
    )
    sets = list(map(set, rows))
    return {
        "Jaccard": np.array([[len(a & b) / len(a | b) for b in sets] for a in sets], np.float32),
        "cosine": plain @ plain.T,
        "cosine with IDF": weighted @ weighted.T,
    }


def _grouped(likeness: NDArray[np.float32]) -> list[int]:
    """Each name joins the likest earlier node that is over the threshold."""
    firsts: list[int] = []
    for number, row in enumerate(likeness):
        nodes = [node for node in set(firsts) if row[node] > THRESHOLD]
        firsts.append(max(nodes, key=row.__getitem__, default=number))
    return firsts


def _score(method: str, firsts: Sequence[int], truth: Sequence[str]) -> FusionScore:
    def pairs(labels: Iterable[Hashable]) -> int:
        return sum(count * (count - 1) // 2 for count in Counter(labels).values())

    right, merged, nodes = pairs(zip(firsts, truth, strict=True)), pairs(firsts), set(firsts)
    redundant = len(nodes) - len({truth[node] for node in nodes})
    return FusionScore(
        method,
        right / merged if merged else 1,
        right / max(1, pairs(truth)),
        len(nodes),
        redundant / len(nodes),
    )
