"""A tagger, ready to read texts."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from faultlore.text.adapters import add_adapters, merge_adapters
from faultlore.text.annotated import Annotated, Entity, Relation
from faultlore.text.encoder import Encoder
from faultlore.text.tagger.labels import Labels, Span
from faultlore.text.tagger.network import Architecture, Network
from faultlore.text.tagger.windows import Window, Windows

__all__ = ["Tagger"]

_PIECES_IN_A_BATCH = 8192 if torch.cuda.is_available() else 1024
_CRF_SAY = 1.0  # the log odds that the CRFs add to a span, or take from it

_Edge = tuple[Entity, Entity, str]


class Tagger:
    """Finds nested entities, their fine types and their relations in texts of any length.

    Given `adapters`, it folds them into the encoder, which is faster but can learn no more.
    """

    def __init__(
        self,
        labels: Labels,
        architecture: Architecture,
        adapters: Mapping[str, Tensor] | None = None,
    ):
        base = Encoder(architecture.encoder)
        encoder = base.torch_model()
        encoder.pooler = None
        encoder.encoder.layer = encoder.encoder.layer[: architecture.depth]
        if adapters is None:
            add_adapters(encoder, architecture.rank)
        else:
            merge_adapters(encoder, adapters)
        self.labels = labels
        self.architecture = architecture
        self.network = Network(encoder, base.pieces([""])[0], labels, architecture).eval()
        self.network.to("cuda" if torch.cuda.is_available() else "cpu").crfs.cpu()
        self.windows = Windows(base, architecture.window)
        self._types_of_root = torch.tensor(
            [[labels.root_of[name] == root for name in labels.types] for root in labels.roots]
        )
        self._relations_of_roots = torch.tensor(
            [
                [
                    [not name or (head, tail) in labels.joins[name] for name in labels.relations]
                    for tail in labels.roots
                ]
                for head in labels.roots
            ]
        )

    def predict(self, texts: Sequence[str]) -> list[Annotated]:
        """One record for each text, its entities in reading order."""
        self.network.eval()
        windows = [window for item in enumerate(texts) for window in self.windows(*item)]
        entities: dict[int, list[Entity]] = defaultdict(list)
        edges: dict[int, list[_Edge]] = defaultdict(list)
        with torch.inference_mode():
            for batch in _batches(windows):
                self._read(batch, entities, edges)
        return [_record(text, entities[n], edges[n]) for n, text in enumerate(texts)]

    def type_scores(self, encoded: Tensor, spans: Sequence[Sequence[Span]]) -> Tensor:
        """Scores of the fine types, with those outside each span's root ruled out."""
        allowed = self._types_of_root[[root for row in spans for _, _, root in row]]
        return self.network.types(encoded, spans).masked_fill(~allowed.to(encoded.device), -1e4)

    def _read(
        self, batch: list[Window], entities: dict[int, list[Entity]], edges: dict[int, list[_Edge]]
    ) -> None:
        encoded, fused, mask = self.network.read(batch)
        layers = [crf.decode(scores, mask) for crf, scores in self.network.emissions(fused)]
        scores = self.network.short_spans(fused)
        margins = (scores[..., 1:] - scores[..., :1]).cpu().numpy()
        spans = [
            _agreed(tags, own, self.labels.inner_roots)
            for *tags, own in zip(*layers, margins, strict=True)
        ]
        placed = [(window, span) for window, row in zip(batch, spans, strict=True) for span in row]
        confidences, types = self.type_scores(encoded, spans).softmax(dim=-1).max(dim=-1)
        found = [
            Entity(
                window.words[first][0],
                window.words[last][1],
                self.labels.types[kind],
                round(sure, 3),
            )
            for (window, (first, last, _)), kind, sure in zip(
                placed, types.tolist(), confidences.tolist(), strict=True
            )
        ]
        owned = [span[0] in window.owned for window, span in placed]
        for (window, _), entity, is_owned in zip(placed, found, owned, strict=True):
            if is_owned:
                entities[window.record].append(entity)

        if not self.labels.joins:
            return
        pairs = self.network.relations(fused, spans)
        roots = torch.tensor([span[2] for _, span in placed], dtype=torch.long)
        heads, tails = pairs.heads.cpu(), pairs.tails.cpu()
        allowed = self._relations_of_roots[roots[heads], roots[tails]]
        best = pairs.scores.cpu().masked_fill(~allowed, -1e4).argmax(dim=-1)
        for head, tail, kind in torch.stack([heads, tails, best], dim=1)[best > 0].tolist():
            if owned[head]:
                edge = found[head], found[tail], self.labels.relations[kind]
                edges[placed[head][0].record].append(edge)


def _batches(windows: list[Window]) -> Iterator[list[Window]]:
    """Windows of like size together, so that next to nothing is padding."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: window.size):
        if batch and (len(batch) + 1) * (window.size + 2) > _PIECES_IN_A_BATCH:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def _agreed(
    layers: Sequence[Sequence[int]], margins: NDArray[np.float32], inner: Collection[int]
) -> list[Span]:
    """The spans that the CRFs and the span scores favour together; of two that cross, the surer."""
    proposed = {span for tags in layers for span in Labels.spans(tags)}
    support: dict[Span, float] = {
        (first, first + more, root): margins[first, more, root] - _CRF_SAY
        for first, more, root in np.argwhere(margins > _CRF_SAY).tolist()
        if first + more < len(layers[0])
    }
    for first, last, root in proposed:
        margin = margins[first, last - first, root] if last - first < margins.shape[1] else 0
        support[first, last, root] = margin + _CRF_SAY
    kept: list[Span] = []
    for first, last, root in sorted(support, key=lambda span: (-support[span], span)):
        if support[first, last, root] > 0 and not any(
            _clash((first, last, root), other, inner) for other in kept
        ):
            kept.append((first, last, root))
    return sorted(kept)


def _clash(one: Span, other: Span, inner: Collection[int]) -> bool:
    """Spans never cross. Where some roots are declared to nest, no others do."""
    if one[1] < other[0] or other[1] < one[0]:
        return False
    if inner and (one[2] in inner) == (other[2] in inner):
        return True
    return one[:2] == other[:2] or (one[0] - other[0]) * (one[1] - other[1]) > 0


def _record(text: str, entities: list[Entity], edges: list[_Edge]) -> Annotated:
    entities.sort(key=lambda entity: (entity.start, entity.end))
    # An edge's tail may have been told by the next window, so entities are matched by place.
    position = {(entity.start, entity.end): n for n, entity in enumerate(entities)}
    relations = sorted(
        (position[head.start, head.end], position[tail.start, tail.end], kind)
        for head, tail, kind in edges
        if (tail.start, tail.end) in position
    )
    return Annotated(text, tuple(entities), tuple(Relation(*edge) for edge in relations))
