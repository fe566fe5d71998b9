"""The output layer: one linear head for each scheme, with its loss and its calibration."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from faultlore.fmea.concepts.lessons import Lesson
from faultlore.fmea.concepts.model import EXTRA_OUTPUTS

__all__ = ["Heads"]

_COLUMN_WEIGHT = 0.7


class Heads(nn.Module):
    """Scores a scheme's classes, whether a cell holds several concepts, and the three columns."""

    def __init__(self, classes: Mapping[str, Sequence[str]], width: int, scale: float) -> None:
        super().__init__()
        self._classes, self._scale = classes, scale
        self._balance: dict[str, Tensor] = {}
        self.layers = nn.ModuleList(
            nn.Linear(width, len(names) + EXTRA_OUTPUTS) for names in classes.values()
        )
        for layer in self.layers:
            nn.init.zeros_(layer.get_parameter("weight"))
            nn.init.constant_(layer.get_parameter("bias"), -1.5)

    def balance(self, lessons: Sequence[Lesson]) -> None:
        """Weigh each class's positive and negative cells alike: the paper's w_p and w_n."""
        for scheme in self._classes:
            labels = self._labels(scheme, [each for each in lessons if each.scheme == scheme])
            self._balance[scheme] = (labels[:, :-3].sum(dim=0) + 1) / (len(labels) + 2)

    def loss(self, vectors: Tensor, lessons: Sequence[Lesson]) -> Tensor:
        """The mean over lessons of their outputs' cross-entropies."""
        parts = [
            self._loss(scheme, scores, own, self._balance.get(scheme))
            for scheme, scores, own in self._scores(vectors, lessons)
        ]
        return torch.stack(parts).sum() / len(lessons)

    def calibrated(
        self, vectors: Tensor, lessons: Sequence[Lesson]
    ) -> tuple[float, dict[str, Tensor]]:
        """The loss and the weights after Platt scaling on lessons that were not trained on."""
        total, weights = 0.0, {}
        with torch.no_grad():
            scored = self._scores(vectors, lessons)
        for n, (scheme, scores, own) in enumerate(scored):
            slope, shift = self._platt(scheme, scores, own)
            total += self._loss(scheme, scores * slope + shift, own).item()
            weight, bias = (each.detach() for each in self.layers[n].parameters())
            weights[f"heads.{n}.weight"] = (weight * self._scale * slope[:, None]).cpu()
            weights[f"heads.{n}.bias"] = (bias * slope + shift).cpu()
        return total / len(lessons), weights

    def _platt(self, scheme: str, scores: Tensor, lessons: list[Lesson]) -> tuple[Tensor, Tensor]:
        """One slope and shift for the classes, one for merging and one for the columns."""
        group = torch.tensor([0] * len(self._classes[scheme]) + [1, 2, 2, 2])
        change = scores.new_zeros(2, 3, requires_grad=True)
        optimiser = torch.optim.LBFGS([change], line_search_fn="strong_wolfe")

        def objective() -> Tensor:
            optimiser.zero_grad()
            scaled = scores * change[0, group].exp() + change[1, group]
            # The prior keeps a handful of held-out cells from moving much.
            loss = self._loss(scheme, scaled, lessons) + 5 * change.square().sum()
            loss.backward()  # type: ignore[no-untyped-call]
            return loss

        optimiser.step(objective)  # type: ignore[no-untyped-call]
        return change[0, group].exp().detach(), change[1, group].detach()

    def _scores(
        self, vectors: Tensor, lessons: Sequence[Lesson]
    ) -> list[tuple[str, Tensor, list[Lesson]]]:
        scored = []
        for scheme, layer in zip(self._classes, self.layers, strict=True):
            rows = [n for n, lesson in enumerate(lessons) if lesson.scheme == scheme]
            scored.append((scheme, layer(vectors[rows] * self._scale), [lessons[n] for n in rows]))
        return scored

    def _labels(self, scheme: str, lessons: Sequence[Lesson]) -> Tensor:
        names = self._classes[scheme]
        rows = [
            each.answer
            or (
                *(name in each.classes for name in names),
                each.several,
                *(each.column == column for column in range(3)),
            )
            for each in lessons
        ]
        return torch.tensor(rows, dtype=torch.float32).view(-1, len(names) + EXTRA_OUTPUTS)

    def _loss(
        self, scheme: str, scores: Tensor, lessons: list[Lesson], shares: Tensor | None = None
    ) -> Tensor:
        wanted = self._labels(scheme, lessons)
        labels, columns = wanted[:, :-3], wanted[:, -3:].to(scores.device)
        weights = None
        if shares is not None:
            weights = torch.where(labels > 0, 0.5 / shares, 0.5 / (1 - shares)).to(scores.device)
        labelled = binary_cross_entropy_with_logits(
            scores[:, :-3], labels.to(scores.device), weights, reduction="sum"
        )
        placed = -(scores[:, -3:].log_softmax(dim=1) * columns).sum()
        return labelled + _COLUMN_WEIGHT * placed
