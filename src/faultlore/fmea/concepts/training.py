"""Trains a cell model and writes its folder."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file
from torch import Tensor

from faultlore.errors import InputError
from faultlore.fmea.concepts.corpus import Document
from faultlore.fmea.concepts.heads import Heads
from faultlore.fmea.concepts.lessons import Lesson, composed, from_documents, from_phrases, misspelt
from faultlore.fmea.concepts.model import ENCODER, WEIGHTS, Description
from faultlore.fmea.concepts.networks import Adapted, Recurrent, words
from faultlore.fmea.concepts.recipe import Recipe
from faultlore.fmea.concepts.scheme import Scheme
from faultlore.fmea.merged import Cues
from faultlore.text.encoder import ENGLISH, MULTILINGUAL

__all__ = ["Teaching", "train"]

_BATCH = 32
_MISSPELT = 0.08
_PATIENCE = 3


@dataclass(frozen=True)
class Teaching:
    """A recipe with what it needs from the ontology."""

    recipe: Recipe
    schemes: Sequence[Scheme]
    cues: Cues


def train(
    documents: Sequence[Document],
    teaching: Teaching,
    folder: Path,
    progress: Callable[[str], None] = lambda _: None,
) -> None:
    """Train on most documents; the others choose the epoch and calibrate the confidences.

    The folder holds a usable model from the first epoch on, and the best one at the end.
    """
    recipe, schemes = teaching.recipe, teaching.schemes
    torch.manual_seed(recipe.seed)
    random = Random(recipe.seed)
    taught, held_out = _split(documents, recipe, random)
    lessons = [each for s in schemes for each in (*from_documents(taught, s), *from_phrases(s))]
    exam = [lesson for scheme in schemes for lesson in from_documents(held_out, scheme)]
    description = _describe(documents, teaching, lessons)
    learner = _Learner(description, recipe, lessons)
    folder.mkdir(parents=True, exist_ok=True)
    description.write(folder)
    losses: list[float] = []
    for epoch in range(recipe.epochs):
        shown = lessons
        if recipe.architecture == ENCODER:
            shown = [
                each._replace(text=misspelt(each.text, random))
                if random.random() < _MISSPELT
                else each
                for each in lessons
            ] + [
                e
                for s in schemes
                for e in composed(taught, s, teaching.cues, recipe.composed, random)
            ]
        learner.study(shown, epoch, random)
        loss, weights = learner.examine(exam)
        losses.append(loss)
        progress(f"epoch {epoch + 1} of {recipe.epochs}: held-out loss {loss:.3f}")
        if loss <= min(losses):
            save_file(weights, folder / WEIGHTS)
        elif recipe.architecture != ENCODER and min(losses[-_PATIENCE:]) > min(losses):
            break


def _split(
    documents: Sequence[Document], recipe: Recipe, random: Random
) -> tuple[list[Document], list[Document]]:
    spoken = [d for d in documents if not recipe.languages or d.language in recipe.languages]
    names = sorted({document.name for document in spoken})
    if recipe.held_out:
        held = {name for name in names if any(fnmatch(name, glob) for glob in recipe.held_out)}
    else:
        held = set(random.sample(names, math.ceil(len(names) / 10)))
    if not 0 < len(held) < len(names):
        raise InputError(
            f"training needs documents to learn from and documents to hold out, but {len(held)}"
            f" of {len(names)} are held out; label at least two documents"
        )
    return [d for d in spoken if d.name not in held], [d for d in spoken if d.name in held]


def _describe(
    documents: Sequence[Document], teaching: Teaching, lessons: Sequence[Lesson]
) -> Description:
    recipe = teaching.recipe
    spoken = recipe.languages or tuple(sorted({document.language for document in documents}))
    classes = {scheme.term: scheme.classes for scheme in teaching.schemes}
    phrases = defaultdict(list)
    for term, text in sorted({phrase for scheme in teaching.schemes for phrase in scheme.phrases}):
        phrases[term].append(text)
    if recipe.architecture == ENCODER:
        encoder = recipe.encoder or (ENGLISH if spoken == ("en",) else MULTILINGUAL)
        return Description(ENCODER, spoken, classes, dict(phrases), encoder=encoder)
    vocabulary = sorted({word for lesson in lessons for word in words(lesson.text)})
    return Description(recipe.architecture, spoken, classes, dict(phrases), vocabulary=vocabulary)


class _Learner:
    def __init__(self, description: Description, recipe: Recipe, lessons: Sequence[Lesson]):
        self._recipe = recipe
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._anchors: dict[str, Tensor] = {}
        self._network: Adapted | Recurrent
        if recipe.architecture == ENCODER:
            self._network = Adapted(description.encoder, recipe.rank, recipe.first_layer)
        else:
            self._network = Recurrent(recipe.architecture, description.vocabulary)
        self._heads = Heads(description.classes, self._network.width, self._network.head_scale)
        if recipe.architecture != ENCODER:
            self._heads.balance(lessons)
        whole = torch.nn.ModuleList([self._network, self._heads]).to(self._device)
        self._trainable = [weight for weight in whole.parameters() if weight.requires_grad]
        self._optimiser = torch.optim.AdamW(self._trainable, fused=True)
        # bfloat16 halves the time where the processor has it, and is far slower where it has not.
        fast = self._device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self._in_bfloat16 = fast and recipe.architecture == ENCODER
        if self._in_bfloat16:
            for name, weight in self._network.named_parameters():
                if ".frozen." in name:
                    weight.data = weight.data.bfloat16()
        if recipe.architecture == ENCODER and recipe.anchor:
            texts = sorted({lesson.text for lesson in lessons})
            self._anchors = dict(zip(texts, self._vectors(texts), strict=True))

    def study(self, lessons: Sequence[Lesson], epoch: int, random: Random) -> None:
        """One pass, in batches of like length."""
        self._network.train()
        pieces = self._network.pieces([lesson.text for lesson in lessons])
        order = sorted(range(len(lessons)), key=lambda n: len(pieces[n]) * random.uniform(1, 1.3))
        batches = [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
        random.shuffle(batches)
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / self._recipe.epochs
            rate = (
                min(done / 0.06, (1 - done) / 0.94) if self._recipe.architecture == ENCODER else 1
            )
            self._optimiser.param_groups[0]["lr"] = self._recipe.learning_rate * rate
            vectors, some = self._forward([pieces[n] for n in batch]), [lessons[n] for n in batch]
            loss = self._heads.loss(vectors, some) + self._recipe.anchor * self._drift(
                vectors, some
            )
            self._optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self._trainable, 1.0)
            self._optimiser.step()

    def examine(self, lessons: Sequence[Lesson]) -> tuple[float, dict[str, Tensor]]:
        """The loss on the lessons once calibrated on them, and the weights to save."""
        vectors = self._vectors([lesson.text for lesson in lessons])
        loss, heads = self._heads.calibrated(vectors, lessons)
        return loss, self._network.learnt() | heads

    def _drift(self, vectors: Tensor, lessons: Sequence[Lesson]) -> Tensor | float:
        """How far vectors have left the pretrained ones, whose nearness a site's phrases rely on."""
        rows = [n for n, lesson in enumerate(lessons) if lesson.text in self._anchors]
        if not rows:
            return 0.0
        anchors = torch.stack([self._anchors[lessons[n].text] for n in rows])
        return (1 - (vectors[rows] * anchors).sum(dim=1)).sum() / len(lessons)

    def _vectors(self, texts: Sequence[str]) -> Tensor:
        self._network.eval()
        pieces = self._network.pieces(texts)
        order = torch.tensor([len(row) for row in pieces]).argsort()
        with torch.no_grad():
            parts = [self._forward([pieces[n] for n in batch]) for batch in order.split(128)]
        return torch.cat(parts)[order.argsort()]

    def _forward(self, pieces: Sequence[list[int]]) -> Tensor:
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._in_bfloat16):
            vectors: Tensor = self._network(pieces)
        return vectors
