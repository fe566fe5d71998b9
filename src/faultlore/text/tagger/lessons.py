"""Labelled records as what the network should say about each window."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultlore.text.annotated import Annotated
from faultlore.text.tagger.labels import Labels, Span
from faultlore.text.tagger.model import Tagger
from faultlore.text.tagger.windows import Window

__all__ = ["UNKNOWN", "Lesson", "lessons"]

UNKNOWN = -100  # the target that cross_entropy ignores


@dataclass(frozen=True, slots=True)
class Lesson:
    """One window, with its spans, each layer's tags, the spans' types and their relations."""

    window: Window
    spans: list[Span]
    tags: list[list[int]]
    types: list[int]
    relations: dict[tuple[int, int], int]
    teaches_spans: bool = True


def lessons(tagger: Tagger, records: Sequence[Annotated], *, coarse: bool = False) -> list[Lesson]:
    """Records as lessons. In a coarse corpus, a root type leaves the fine type open."""
    return [
        _lesson(tagger, record, window, coarse)
        for number, record in enumerate(records)
        for window in tagger.windows(number, record.text)
    ]


def _lesson(tagger: Tagger, record: Annotated, window: Window, coarse: bool) -> Lesson:
    labels = tagger.labels
    placed: dict[Span, int] = {}
    for number, entity in enumerate(record.entities):
        inside = [
            n
            for n, (start, end) in enumerate(window.words)
            if start < entity.end and entity.start < end
        ]
        if inside:
            placed[inside[0], inside[-1], labels.roots.index(labels.root_of[entity.type])] = number
    spans = sorted(placed)
    position = {placed[span]: n for n, span in enumerate(spans)}
    names = [record.entities[placed[span]].type for span in spans]
    layers = _layers(spans, tagger.architecture.nesting, labels)
    return Lesson(
        window,
        spans,
        [Labels.tag(layer, len(window.words)) for layer in layers],
        [
            UNKNOWN if coarse and name in labels.roots else labels.types.index(name)
            for name in names
        ],
        {
            (position[edge.head], position[edge.tail]): labels.relations.index(edge.type)
            for edge in record.relations
            if edge.head in position and edge.tail in position
        },
    )


def _layers(spans: list[Span], nesting: int, labels: Labels) -> list[list[Span]]:
    """Longest first, each span takes the outermost layer that is open to it and has room."""
    layers: list[list[Span]] = [[] for _ in range(nesting)]
    outer = layers[:-1] if labels.inner and nesting > 1 else layers
    for span in sorted(spans, key=lambda span: span[0] - span[1]):
        for layer in layers[-1:] if span[2] in labels.inner_roots else outer:
            if all(last < span[0] or span[1] < first for first, last, _ in layer):
                layer.append(span)
                break
    return layers
