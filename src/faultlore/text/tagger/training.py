"""Fits a tagger to lessons."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from faultlore.text.tagger.lessons import UNKNOWN, Lesson
from faultlore.text.tagger.model import Tagger

__all__ = ["Epoch", "Schedule", "fit"]

_WARM_UP = 0.06
_FOCUS = 2  # the focal loss's γ
_DECAY = 0.5


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to learn."""

    epochs: int = 10
    batch: int = 32
    encoder_rate: float = 1e-3
    head_rate: float = 2e-3
    decay: Literal["linear", "plateau"] = "linear"
    """The rates fall evenly to nothing, or halve after each epoch that is not the best so far."""
    focal: float = 0.0
    """The weight of the focal loss on the tags."""
    l2: float = 0.0
    seed: int = 0


class Epoch(NamedTuple):
    """How a pass over the lessons went."""

    number: int
    loss: float
    score: float | None
    is_best: bool


def fit(
    tagger: Tagger,
    course: Callable[[int], Sequence[Lesson]],
    schedule: Schedule,
    score: Callable[[], float] | None = None,
) -> Iterator[Epoch]:
    """Trains in place on each epoch's lessons. Without a score, the latest epoch is the best."""
    network, shuffler = tagger.network, random.Random(schedule.seed)
    trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    rates = schedule.encoder_rate, schedule.head_rate
    adapters = [weight for name, weight in trained.items() if ".lora_" in name]
    heads = [weight for name, weight in trained.items() if ".lora_" not in name]
    # A CRF's forbidden steps are large weights, and have to stay so.
    penalised = [weight for name, weight in trained.items() if not name.startswith("crfs.")]
    optimiser = torch.optim.AdamW([{"params": adapters}, {"params": heads}], fused=True)
    best, plateau = -1.0, 1.0
    for epoch in range(schedule.epochs):
        network.train()
        batches = _batches(course(epoch), schedule.batch, shuffler)
        losses = []
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
            pace = min(done / _WARM_UP, 1 - done if schedule.decay == "linear" else plateau)
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * pace
            loss = _loss(tagger, batch, schedule.focal)
            if schedule.l2:
                loss += (
                    schedule.l2 * torch.cat([w.flatten() for w in penalised]).square().sum().cpu()
                )
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(trained.values(), 5.0, foreach=True)
            optimiser.step()
            losses.append(loss.item())
        scored = score() if score else None
        is_best = scored is None or scored >= best
        best, plateau = max(best, scored or 0), plateau * (1 if is_best else _DECAY)
        yield Epoch(epoch + 1, sum(losses) / len(losses), scored, is_best)


def _batches(course: Sequence[Lesson], size: int, shuffler: random.Random) -> list[list[Lesson]]:
    """Lessons of about the same length go together, which nearly halves the work."""
    ordered = sorted(course, key=lambda lesson: lesson.window.size * shuffler.uniform(1, 1.25))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    shuffler.shuffle(batches)
    return batches


def _loss(tagger: Tagger, batch: list[Lesson], focal: float) -> Tensor:
    network = tagger.network
    encoded, fused, mask = network.read([lesson.window for lesson in batch])
    spans = [lesson.spans for lesson in batch]
    types = _targets([kind for lesson in batch for kind in lesson.types])
    scored = [(tagger.type_scores(encoded, spans), types)]
    if tagger.labels.joins:
        scored.append((network.relations(fused, spans).scores, _relation_targets(batch)))
    if longest := tagger.architecture.span_words:
        wanted = _span_targets(batch, mask.shape[1], longest)
        scored.append((network.short_spans(fused).flatten(0, 2), wanted.flatten()))
    parts = [cross_entropy(scores, to.to(scores.device), reduction="sum") for scores, to in scored]
    loss = torch.stack(parts).sum().cpu()
    teaches = _targets([lesson.teaches_spans for lesson in batch])
    for layer, (crf, scores) in enumerate(network.emissions(fused)):
        rows = [lesson.tags[layer] for lesson in batch]
        tags = _targets([row + [0] * (mask.shape[1] - len(row)) for row in rows])
        surprise = cross_entropy(scores.transpose(1, 2), tags, reduction="none")
        hard = ((1 - torch.exp(-surprise)) ** _FOCUS * surprise * mask).sum(dim=1)
        loss += ((focal * hard - crf(scores, tags, mask, reduction="none")) * teaches).sum()
    return loss / len(batch)


def _targets(values: Sequence[object]) -> Tensor:
    return torch.tensor(values, dtype=torch.long)


def _relation_targets(batch: list[Lesson]) -> Tensor:
    return _targets(
        [
            lesson.relations.get((head, tail), 0)
            for lesson in batch
            for head in range(len(lesson.spans))
            for tail in range(len(lesson.spans))
            if head != tail
        ]
    )


def _span_targets(batch: list[Lesson], words: int, longest: int) -> Tensor:
    lengths = _targets([len(lesson.window.words) * lesson.teaches_spans for lesson in batch])
    lasts = torch.arange(words)[:, None] + torch.arange(longest)
    wanted = torch.where(lasts < lengths[:, None, None], 0, UNKNOWN)
    for row, lesson in enumerate(batch):
        for first, last, root in lesson.spans if lesson.teaches_spans else ():
            wanted[row, first, last - first : last - first + 1] = root + 1
    return wanted
