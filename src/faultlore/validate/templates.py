"""Fills a shape's message from the graph: `{$this/core:cause}`, `{$value/^fmea:cause}`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.provenance import name_of

__all__ = ["Template"]

_SLOT = re.compile(r"\{[$?](this|value)((?:/\^?[\w.-]*:[\w.-]+)*)\}")
_VALUES_SHOWN = 8


@dataclass(frozen=True)
class _Slot:
    start: str
    steps: tuple[tuple[bool, str], ...]
    """Whether each step goes backwards, and its property."""


class Template:
    """Text with slots, each a path from the focus node or the value."""

    def __init__(self, text: str, prefixes: Mapping[str, str]) -> None:
        pieces = _SLOT.split(text)
        self._texts = pieces[::3]
        self._slots = [
            _Slot(start, tuple(_step(step, prefixes) for step in path.split("/")[1:]))
            for start, path in zip(pieces[1::3], pieces[2::3], strict=True)
        ]

    def terms(self, graph: Graph, focus: str, value: str | None) -> list[list[str]]:
        """What each slot's path reaches."""
        reached = []
        for slot in self._slots:
            nodes = [focus] if slot.start == "this" else [value] if value else []
            for backwards, step in slot.steps:
                nodes = [
                    other
                    for node in nodes
                    for other in (
                        graph.subjects(step, node) if backwards else graph.objects(node, step)
                    )
                ]
                if len(nodes) > 1:
                    nodes = list(dict.fromkeys(nodes))
            reached.append(nodes)
        return reached

    def fill(self, graph: Graph, focus: str, value: str | None) -> str:
        """The text with labels in its slots; what a slot brings in is never read as a slot."""
        shown = [_listed(graph, nodes) for nodes in self.terms(graph, focus, value)]
        return "".join(text + slot for text, slot in zip(self._texts, [*shown, ""], strict=True))


def _step(step: str, prefixes: Mapping[str, str]) -> tuple[bool, str]:
    prefix, name = step.removeprefix("^").split(":")
    if prefix not in prefixes:
        raise InputError(f"a message uses the prefix {prefix}:, which the file does not declare")
    return step.startswith("^"), f"<{prefixes[prefix]}{name}>"


def _listed(graph: Graph, nodes: list[str]) -> str:
    if len(nodes) == 1:
        return name_of(graph, nodes[0])
    # Shorter first puts row numbers and ratings in their order.
    names = sorted({name_of(graph, node) for node in nodes}, key=lambda name: (len(name), name))
    more = len(names) - _VALUES_SHOWN
    return ", ".join(names[:_VALUES_SHOWN]) + (f" and {more} more" if more > 0 else "")
