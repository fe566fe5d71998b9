"""Trains a cell model and writes its folder."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from random import Random
from typing import Any

import torch
from safetensors.torch import save
from torch import Tensor

from faultlore.errors import InputError
from faultlore.files import replacing, together
from faultlore.fmea.concepts.corpus import Document, read_corpus
from faultlore.fmea.concepts.distilling import distilled
from faultlore.fmea.concepts.heads import Heads
from faultlore.fmea.concepts.lessons import Lesson, composed, from_documents, from_phrases, misspelt
from faultlore.fmea.concepts.model import ENCODER, WEIGHTS, Description
from faultlore.fmea.concepts.networks import Adapted, Network, Recurrent, device, words
from faultlore.fmea.concepts.recipe import Recipe, read_recipe
from faultlore.fmea.concepts.scheme import Scheme, read_scheme, scheme_names
from faultlore.fmea.merged import Cues, read_cues
from faultlore.rdf.graph import Graph
from faultlore.text.encoder import ENGLISH, MULTILINGUAL

__all__ = ["Teaching", "prepare", "train"]

_BATCH = 32
_MISSPELT = 0.08
_ANSWERED = 3  # of the teacher's lessons in an epoch, for each of the corpus's


@dataclass(frozen=True)
class Teaching:
    """A recipe with what it needs from the ontology."""

    recipe: Recipe
    schemes: Sequence[Scheme]
    cues: Cues


def prepare(
    inputs: Sequence[Path], settings: Mapping[str, Any], knowledge: Graph
) -> tuple[list[Document], Teaching]:
    """Read corpora and at most one recipe, whose settings yield to those given."""
    recipes = [path for path in inputs if path.suffix == ".toml"]
    if len(recipes) > 1:
        raise InputError("is a second recipe; give only one", recipes[1])
    recipe = replace(read_recipe(recipes[0]) if recipes else Recipe(), **settings)
    if not recipe.epochs:
        recipe = replace(recipe, epochs=5 if recipe.architecture == ENCODER else 25)
    corpus = [*map(Path, recipe.corpus), *(path for path in inputs if path not in recipes)]
    schemes = [read_scheme(knowledge, name, None) for name in scheme_names(knowledge)]
    documents = read_corpus(corpus, schemes)
    documents = [d for d in documents if not recipe.languages or d.language in recipe.languages]
    used = [scheme for scheme in schemes if any(d.scheme == scheme.term for d in documents)]
    return documents, Teaching(recipe, used, read_cues(knowledge))


@together()
def train(
    documents: Sequence[Document],
    teaching: Teaching,
    folder: Path,
    progress: Callable[[str], None] = lambda _: None,
) -> float:
    """Train on most documents; the others choose the epoch and calibrate the confidences.

    The folder gets the best epoch's model, and the result is its loss on those other documents.
    """
    recipe, schemes = teaching.recipe, teaching.schemes
    torch.manual_seed(recipe.seed)
    random = Random(recipe.seed)
    taught, held_out = _split(documents, recipe, random)
    lessons = [each for s in schemes for each in (*from_documents(taught, s), *from_phrases(s))]
    exam = [lesson for scheme in schemes for lesson in from_documents(held_out, scheme)]
    description = _describe(documents, teaching, lessons)
    answered = []
    if recipe.teacher:
        progress("the teacher labels variations of the corpus")
        answered = distilled(taught, schemes, Path(recipe.teacher), recipe.variations, recipe.seed)
    learner = _Learner(description, recipe, lessons)
    folder.mkdir(parents=True, exist_ok=True)
    losses: list[float] = []
    best: dict[str, Tensor] = {}
    for epoch in range(recipe.epochs):
        shown = lessons
        if recipe.architecture == ENCODER:
            share = random.sample(answered, min(len(answered), _ANSWERED * len(lessons)))
            shown = _varied([*lessons, *share], taught, teaching, random)
        learner.study(shown, epoch, random)
        loss, weights = learner.examine(exam)
        losses.append(loss)
        progress(f"epoch {epoch + 1} of {recipe.epochs}: held-out loss {loss:.3f}")
        if loss <= min(losses):
            best = weights
    with replacing(folder / WEIGHTS) as file:
        file.write_bytes(save(best))
    description.write(folder)
    return min(losses)


def _varied(
    lessons: Sequence[Lesson], documents: Sequence[Document], teaching: Teaching, random: Random
) -> list[Lesson]:
    """The lessons, some misspelt, and merged cells composed afresh."""
    shown = [
        each._replace(text=misspelt(each.text, random)) if random.random() < _MISSPELT else each
        for each in lessons
    ]
    for scheme in teaching.schemes:
        shown += composed(documents, scheme, teaching.cues, teaching.recipe.composed, random)
    return shown


def _split(
    documents: Sequence[Document], recipe: Recipe, random: Random
) -> tuple[list[Document], list[Document]]:
    names = sorted({document.name for document in documents})
    if recipe.held_out:
        held = {name for name in names if any(fnmatch(name, glob) for glob in recipe.held_out)}
    else:
        held = set(random.sample(names, math.ceil(len(names) / 10)))
    if not 0 < len(held) < len(names):
        raise InputError(
            f"training needs documents to learn from and documents to hold out, but {len(held)}"
            f" of {len(names)} are held out; label at least two documents"
        )
    taught = [document for document in documents if document.name not in held]
    return taught, [document for document in documents if document.name in held]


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
        self._anchors: dict[str, Tensor] = {}
        self._network: Network
        if recipe.architecture == ENCODER:
            self._network = Adapted.new(description.encoder, recipe.rank)
        else:
            self._network = Recurrent(recipe.architecture, description.vocabulary)
        self._heads = Heads(description.classes, self._network.width, self._network.head_scale)
        if recipe.architecture != ENCODER:
            self._heads.balance(lessons)
        whole = torch.nn.ModuleList([self._network, self._heads]).to(device())
        self._trainable = [weight for weight in whole.parameters() if weight.requires_grad]
        self._optimiser = torch.optim.AdamW(self._trainable, fused=True)
        if recipe.architecture == ENCODER and recipe.anchor:
            texts = sorted({lesson.text for lesson in lessons})
            vectors = self._network.vectors(texts).to(device())
            self._anchors = dict(zip(texts, vectors, strict=True))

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
            vectors, some = self._network([pieces[n] for n in batch]), [lessons[n] for n in batch]
            loss = self._heads.loss(vectors, some) + self._recipe.anchor * self._drift(
                vectors, some
            )
            self._optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self._trainable, 1.0)
            self._optimiser.step()

    def examine(self, lessons: Sequence[Lesson]) -> tuple[float, dict[str, Tensor]]:
        """The loss on the lessons once calibrated on them, and the weights to save."""
        vectors = self._network.vectors([lesson.text for lesson in lessons]).to(device())
        loss, heads = self._heads.calibrated(vectors, lessons)
        return loss, self._network.learnt() | heads

    def _drift(self, vectors: Tensor, lessons: Sequence[Lesson]) -> Tensor | float:
        """How far vectors have left the pretrained ones, which a site's own phrases rely on."""
        rows = [n for n, lesson in enumerate(lessons) if lesson.text in self._anchors]
        if not rows:
            return 0.0
        anchors = torch.stack([self._anchors[lessons[n].text] for n in rows])
        return (1 - (vectors[rows] * anchors).sum(dim=1)).sum() / len(lessons)
