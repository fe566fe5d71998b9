"""What a tagger can say."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from faultlore.errors import InputError

__all__ = ["NOT_A_TAGGER", "SETTINGS", "Labels", "Span", "read_labels"]

SETTINGS = "tagger.json"
NOT_A_TAGGER = "this is not a tagger ({}). Name a folder that `faultlore train` wrote"

Span = tuple[int, int, int]
"""First word, last word and the number of the root type."""


@dataclass(frozen=True)
class Labels:
    """Each entity type with its ancestors, and the pairs of roots that each relation may join."""

    lineages: dict[str, tuple[str, ...]]
    """From the root down to the type itself."""
    joins: dict[str, tuple[tuple[str, str], ...]]
    inner: tuple[str, ...] = ()
    """The roots that have the innermost tagging layer to themselves."""

    @cached_property
    def root_of(self) -> dict[str, str]:
        """The topmost ancestor of each type."""
        return {name: lineage[0] for name, lineage in self.lineages.items()}

    @cached_property
    def types(self) -> list[str]:
        """Every entity type, in the order of the network's outputs."""
        return sorted(self.lineages)

    @cached_property
    def roots(self) -> list[str]:
        """The types that the CRFs tell apart."""
        return sorted(set(self.root_of.values()))

    @cached_property
    def inner_roots(self) -> set[int]:
        """The numbers of the roots that nest inside others."""
        return {self.roots.index(root) for root in self.inner}

    @cached_property
    def relations(self) -> list[str]:
        """Every relation in the order of the network's outputs; the first is "no relation"."""
        return ["", *sorted(self.joins)]

    @cached_property
    def tags(self) -> list[str]:
        """BIO tags: outside, then a beginning (odd) and an inside (even) for each root."""
        return ["O", *(f"{part}-{root}" for root in self.roots for part in "BI")]

    @staticmethod
    def tag(spans: Iterable[Span], length: int) -> list[int]:
        """The tags of one layer of spans that do not overlap."""
        tags = [0] * length
        for first, last, root in spans:
            tags[first : last + 1] = [2 * root + 1] + [2 * root + 2] * (last - first)
        return tags

    @staticmethod
    def spans(tags: Sequence[int]) -> Iterator[Span]:
        """The inverse of `tag`."""
        for first, tag in enumerate(tags):
            if tag % 2:
                last = first
                while last + 1 < len(tags) and tags[last + 1] == tag + 1:
                    last += 1
                yield first, last, tag // 2


def read_labels(folder: Path) -> Labels:
    """The labels of a saved tagger."""
    try:
        saved = json.loads((folder / SETTINGS).read_bytes())["labels"]
        return Labels(
            {name: tuple(lineage) for name, lineage in saved["lineages"].items()},
            {name: tuple(map(tuple, pairs)) for name, pairs in saved["joins"].items()},
            tuple(saved["inner"]),
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(NOT_A_TAGGER.format(error), folder) from error
