"""Trains a tagger as a recipe says."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch

from faultlore.errors import InputError
from faultlore.text.annotated import Annotated
from faultlore.text.corpora import in_first_half, read_corpus
from faultlore.text.scores import mean_f1
from faultlore.text.tagger.labels import Labels, read_labels
from faultlore.text.tagger.lessons import Lesson, lessons
from faultlore.text.tagger.model import Tagger
from faultlore.text.tagger.names import Names
from faultlore.text.tagger.network import Architecture
from faultlore.text.tagger.schema import Schema
from faultlore.text.tagger.storage import learned, read_saved, save
from faultlore.text.tagger.training import Epoch, Schedule, fit
from faultlore.text.tagger.variations import varied

__all__ = ["Corpus", "Recipe", "train"]


@dataclass(frozen=True)
class Corpus:
    """A labelled file, and how much of it an epoch sees."""

    file: Path
    repeat: int = 1
    variations: int = 0
    """Copies in which entities of a type have changed places."""
    coarse: bool = False
    """Whether a root type leaves the fine type open."""


@dataclass(frozen=True)
class Recipe:
    """Everything that decides what a trained tagger is like."""

    corpus: tuple[Corpus, ...]
    architecture: Architecture | None = None
    start: Path | None = None
    """A tagger to go on from; its architecture is kept."""
    dev: Path | None = None
    """The corpus on which the best epoch is chosen."""
    schedule: Schedule = field(default_factory=Schedule)
    example_copies: int = 0
    """How many sentences to make, in an epoch, from each of the ontology's example names."""
    first_half: bool = False
    """Whether to leave out the texts that `evaluate clusters` holds out."""


def train(
    recipe: Recipe,
    schema: Schema,
    folder: Path,
    prepare: Callable[[Annotated], Annotated] = lambda record: record,
) -> Iterator[Epoch]:
    """Trains a tagger for the schema; the folder holds the best epoch so far."""

    def read(file: Path) -> list[Annotated]:
        records = read_corpus(file, schema.labels)
        return [prepare(r) for r in records if not recipe.first_half or in_first_half(r.text)]

    corpora = [read(corpus.file) for corpus in recipe.corpus]
    dev = read(recipe.dev) if recipe.dev else []
    if recipe.schedule.decay == "plateau" and not dev:
        raise InputError('decay = "plateau" needs a dev corpus to watch')
    torch.manual_seed(recipe.schedule.seed)
    labels = schema.labels
    if not any(record.relations for records in corpora for record in records):
        joins = read_labels(recipe.start).joins if recipe.start else {}
        labels = replace(labels, joins=joins)
    if recipe.start:
        tagger = _continuing(recipe.start, labels)
    elif recipe.architecture:
        tagger = Tagger(labels, recipe.architecture)
    else:
        raise InputError("a recipe needs an [architecture], or a tagger to start from")

    def score() -> float:
        return mean_f1(dev, tagger.predict([record.text for record in dev]))

    course = _course(tagger, recipe, schema, corpora)
    for epoch in fit(tagger, course, recipe.schedule, score if dev else None):
        if epoch.is_best:
            save(tagger, folder)
        yield epoch


def _course(
    tagger: Tagger, recipe: Recipe, schema: Schema, corpora: Sequence[list[Annotated]]
) -> Callable[[int], list[Lesson]]:
    pairs = list(zip(recipe.corpus, corpora, strict=True))
    fine = [record for corpus, records in pairs if not corpus.coarse for record in records]
    names = Names(
        tagger.labels, fine, {kind.name: kind.examples + kind.names for kind in schema.types}
    )
    fixed = []
    for corpus, records in pairs:
        refined = [names.refine(record) for record in records] if corpus.coarse else records
        fixed += corpus.repeat * lessons(tagger, refined, coarse=corpus.coarse)

    def course(epoch: int) -> list[Lesson]:
        chooser = random.Random(f"{recipe.schedule.seed} {epoch}")
        fresh = [
            lesson
            for corpus, records in pairs
            for _ in range(corpus.variations)
            for lesson in lessons(tagger, varied(records, chooser), coarse=corpus.coarse)
        ]
        # A corpus may split or nest a long name, so made-up sentences say nothing about spans.
        made_up = lessons(
            tagger, names.in_context(fine, recipe.example_copies, chooser), coarse=True
        )
        return [*fixed, *fresh, *(replace(one, teaches_spans=False) for one in made_up)]

    return course


def _continuing(start: Path, new: Labels) -> Tagger:
    """Takes over all weights, but for the outputs whose meaning has changed."""
    old, (architecture, weights) = read_labels(start), read_saved(start)
    tagger = Tagger(new, architecture)
    fresh = ["typer."]
    fresh += ["emitters.", "crfs.", "judge.", "root."] if new.roots != old.roots else []
    fresh += ["relater.2."] if new.relations != old.relations else []
    for name, weight in learned(tagger).items():
        if not name.startswith(tuple(fresh)):
            weight.copy_(weights[name])
        elif name.startswith("typer."):
            for row, kind in enumerate(new.types):
                weight[row] = weights[name][old.types.index(kind)] if kind in old.lineages else 0
    return tagger
