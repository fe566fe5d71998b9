"""Encoder and BiLSTM, fused; a CRF for each nesting layer; heads for fine types and relations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from torchcrf import CRF

from faultlore.text.tagger.labels import Labels, Span
from faultlore.text.tagger.windows import Window

__all__ = ["Architecture", "Network", "Pairs"]

_FORBIDDEN = -100.0
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
_REACH = 6  # distances beyond this many words, or entities, look alike


@dataclass(frozen=True)
class Architecture:
    """The sizes of a tagger."""

    encoder: str
    depth: int | None = None
    """How many of the encoder's layers to keep; all of them by default."""
    rank: int = 16
    """Of the adapters, which are all that changes in the encoder."""
    bilstm: bool = True
    fusion: bool = True
    """Whether the encoder's output goes on beside the BiLSTM's."""
    nesting: int = 2
    span_words: int = 5
    """Up to this length a span is also judged as a whole; with 0, the CRFs decide alone."""
    width: int = 256
    window: int = 128
    """Longer records are read in windows of this many words, which overlap by half."""
    dropout: float = 0.1


@dataclass(frozen=True)
class Pairs:
    """Every ordered pair of spans in the same window, by position among all the batch's spans."""

    heads: Tensor
    tails: Tensor
    scores: Tensor


class Network(nn.Module):
    """The layers, with one method for each step from words to relations."""

    def __init__(self, encoder: Any, marks: list[int], labels: Labels, architecture: Architecture):
        super().__init__()
        width, encoded, narrow = (
            architecture.width,
            encoder.config.hidden_size,
            architecture.width // 2,
        )
        self.encoder = encoder
        self._opening, self._closing = marks
        self._padding = encoder.config.pad_token_id
        self.dropout = nn.Dropout(architecture.dropout)
        self.lstm = (
            nn.LSTM(encoded, narrow, batch_first=True, bidirectional=True)
            if architecture.bilstm
            else None
        )
        self._is_fused = architecture.fusion or not architecture.bilstm
        features = encoded * self._is_fused + width * architecture.bilstm
        self.fuse = nn.Sequential(nn.Linear(features, width), nn.GELU())
        self.emitters = nn.ModuleList(
            nn.Linear(width, len(labels.tags)) for _ in range(architecture.nesting)
        )
        self.crfs = nn.ModuleList(_bio_crf(len(labels.tags)) for _ in range(architecture.nesting))
        self.edges = nn.Linear(width, 3 * narrow)
        self.lengths = nn.Parameter(torch.zeros(architecture.span_words, narrow))
        self.judge = nn.Linear(2 * narrow, 1 + len(labels.roots))
        self.typer = nn.Linear(3 * encoded, len(labels.types))
        # A type scores the sum of its lineage, so a rare type learns from its siblings.
        descent = [
            [above in labels.lineages[name] for name in labels.types] for above in labels.types
        ]
        self.descent = nn.Buffer(torch.tensor(descent).float(), persistent=False)
        self.span = nn.Linear(3 * width, narrow)
        self.root = nn.Embedding(len(labels.roots), narrow)
        self.among_spans = nn.TransformerEncoderLayer(
            narrow, 4, width, architecture.dropout, batch_first=True
        )
        self.ends = nn.Linear(narrow, 2 * narrow)
        self.between = nn.Linear(width, narrow)
        self.geometry = nn.Embedding(3 * (2 * _REACH + 1), narrow)
        nn.init.normal_(self.root.weight, std=0.3)
        nn.init.normal_(self.geometry.weight, std=0.1)
        self.relater = nn.Sequential(
            nn.Linear(2 * narrow, narrow), nn.GELU(), nn.Linear(narrow, len(labels.relations))
        )

    def read(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor, Tensor]:
        """Each word alone and in its context; the same fused with the BiLSTM's view; the mask."""
        device = self.typer.weight.device
        rows = [[self._opening, *chain(*window.pieces), self._closing] for window in windows]
        bounds = [list(accumulate(map(len, window.pieces), initial=1)) for window in windows]
        pieces = _padded(rows, self._padding).to(device)
        attended = _padded([[1] * len(row) for row in rows], 0).to(device)
        with torch.autocast(
            device.type, torch.bfloat16, enabled=_HAS_BFLOAT16 or device.type == "cuda"
        ):
            states = self.encoder(
                input_ids=pieces, attention_mask=attended
            ).last_hidden_state.float()
        starts = _padded([row[:-1] for row in bounds], 0).to(device)
        ends = _padded([row[1:] for row in bounds], 0).to(device)
        of_words = _averaging(starts, ends, pieces.shape[1])
        encoded = self.dropout(of_words @ states)
        alone = of_words @ self.encoder.get_input_embeddings()(pieces)
        alone = self.dropout(nn.functional.layer_norm(alone, alone.shape[-1:]))
        features = [encoded] if self._is_fused else []
        if self.lstm:
            lengths = torch.tensor([len(window.words) for window in windows])
            packed = pack_padded_sequence(encoded, lengths, batch_first=True, enforce_sorted=False)
            features.append(pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0])
        fused = self.dropout(self.fuse(torch.cat(features, dim=-1)))
        return torch.cat([alone, encoded], dim=-1), fused, (ends > 0).cpu()

    def emissions(self, fused: Tensor) -> list[tuple[Any, Tensor]]:
        """Each layer's CRF and tag scores. A CRF goes word by word, which no GPU speeds up."""
        return [
            (crf, emit(fused).cpu()) for emit, crf in zip(self.emitters, self.crfs, strict=True)
        ]

    def short_spans(self, fused: Tensor) -> Tensor:
        """By first word and length less one, the scores of being no entity and of each root."""
        words, lengths = fused.shape[1], torch.arange(len(self.lengths), device=fused.device)
        last = (torch.arange(words, device=fused.device)[:, None] + lengths).clamp(max=words - 1)
        as_first, as_last, as_inner = self.edges(fused).chunk(3, dim=-1)
        as_first, as_last = as_first[:, :, None], as_last[:, last]
        mean = as_inner[:, last].cumsum(dim=2) / (lengths + 1)[:, None]
        joined = nn.functional.gelu(as_first + as_last + mean + self.lengths)
        scores: Tensor = self.judge(torch.cat([joined, as_first * as_last], dim=-1))
        return scores

    def types(self, encoded: Tensor, spans: Sequence[Sequence[Span]]) -> Tensor:
        """The score of every fine type for every span."""
        first, last, _, real = _columns(spans, encoded.device)
        mean = _averaging(first, last + 1, encoded.shape[1]) @ encoded
        head_word = _at(encoded, last).chunk(2, dim=-1)[1]
        scores: Tensor = self.typer(torch.cat([mean, head_word], dim=-1)[real]) @ self.descent
        return scores

    def relations(self, fused: Tensor, spans: Sequence[Sequence[Span]]) -> Pairs:
        """The score of every relation for every pair of spans; spans come in reading order."""
        first, last, root, real = _columns(spans, fused.device)
        mean = _averaging(first, last + 1, fused.shape[1]) @ fused
        vectors = self.span(torch.cat([_at(fused, first), _at(fused, last), mean], dim=-1))
        hidden = ~real
        hidden[:, 0] = False  # attention over nothing at all would give NaN
        vectors = self.among_spans(vectors + self.root(root), src_key_padding_mask=hidden)
        as_head, as_tail = self.ends(vectors).chunk(2, dim=-1)

        others = ~torch.eye(real.shape[1], dtype=torch.bool, device=real.device)
        row, head, tail = (real[:, :, None] & real[:, None, :] & others).nonzero(as_tuple=True)
        gap_start = torch.minimum(last[row, head], last[row, tail]) + 1
        gap_end = torch.maximum(first[row, head], first[row, tail]).maximum(gap_start)
        totals = nn.functional.pad(self.between(fused).cumsum(dim=1), (0, 0, 1, 0))
        gap = (totals[row, gap_end] - totals[row, gap_start]) / (gap_end - gap_start).clamp(min=1)[
            :, None
        ]
        distances = torch.stack(
            [tail - head, first[row, tail] - first[row, head], last[row, tail] - last[row, head]],
            dim=1,
        ).clamp(-_REACH, _REACH)
        tables = _REACH + (2 * _REACH + 1) * torch.arange(3, device=real.device)
        heads, tails = as_head[row, head], as_tail[row, tail]
        joined = nn.functional.gelu(
            heads + tails + gap + self.geometry(distances + tables).sum(dim=1)
        )
        position = real.flatten().cumsum(dim=0).view_as(real) - 1
        scores = self.relater(torch.cat([joined, heads * tails], dim=-1))
        return Pairs(position[row, head], position[row, tail], scores)


def _bio_crf(tags: int) -> Any:
    """A CRF in which an inside tag follows only its own beginning, or itself."""
    crf = CRF(tags, batch_first=True)
    with torch.no_grad():
        for inside in range(2, tags, 2):
            crf.start_transitions[inside] = crf.transitions[:, inside] = _FORBIDDEN
            crf.transitions[inside - 1 : inside + 1, inside] = 0
    return crf


def _padded(rows: Sequence[Sequence[Any]], filler: Any) -> Tensor:
    length = max(1, *map(len, rows))
    return torch.tensor([[*row, *[filler] * (length - len(row))] for row in rows])


def _columns(
    spans: Sequence[Sequence[Span]], device: torch.device
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """First words, last words and roots, padded, and which of them are real."""
    first, last, root = _padded(spans, (0, 0, -1)).to(device).unbind(dim=-1)
    return first, last, root.clamp(min=0), root >= 0


def _averaging(starts: Tensor, ends: Tensor, length: int) -> Tensor:
    """Matrices that average a sequence over each of the half-open ranges."""
    positions = torch.arange(length, device=starts.device)
    inside = (starts[..., None] <= positions) & (positions < ends[..., None])
    return inside / (ends - starts).clamp(min=1)[..., None]


def _at(sequences: Tensor, positions: Tensor) -> Tensor:
    return sequences.take_along_dim(positions[..., None], dim=1)
