"""Trains and scores the tagger of a kind of source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING

from faultlore.errors import InputError
from faultlore.faultlogs.reading import LogReader
from faultlore.text.annotated import Annotated
from faultlore.text.corpora import read_corpus
from faultlore.text.models import taggers
from faultlore.text.scores import Score, tagging_scores
from faultlore.text.tagger.choosing import ByLanguage, model_for
from faultlore.text.tagger.schema import read_schema
from faultlore.workorders import vocabulary
from faultlore.workorders.evaluation import extraction_scores
from faultlore.workorders.settings import read_settings
from faultlore.workspace.knowledge import Knowledge

if TYPE_CHECKING:
    from faultlore.text.tagger.training import Epoch

__all__ = ["evaluate", "train"]


def train(
    knowledge: Knowledge,
    kind: str,
    inputs: Sequence[Path],
    folder: Path,
    dev: Path | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
) -> "Iterator[Epoch]":
    """From one recipe, or from corpora; those go on from the tagger in use, or from `encoder`."""
    from faultlore.text.recipes import read_recipe
    from faultlore.text.tagger import recipe as recipes
    from faultlore.text.tagger.network import Architecture
    from faultlore.text.tagger.training import Schedule

    graph, root = knowledge.graph, knowledge.root
    schema = read_schema(graph, kind)
    if any(path.suffix == ".toml" for path in inputs):
        if len(inputs) > 1 or encoder:
            raise InputError("a recipe names its own corpora and encoder; give it alone")
        recipe = read_recipe(inputs[0], recipes.Recipe)
    else:
        corpora = tuple(map(recipes.Corpus, inputs))
        if encoder:
            recipe = recipes.Recipe(corpora, Architecture(encoder), example_copies=1)
        else:
            # Gently, and with the ontology's examples, so that little is forgotten.
            gentle = Schedule(epochs=4, batch=16, encoder_rate=2e-4, head_rate=5e-4)
            texts = [r.text for r in read_corpus(inputs[0], schema.labels)]
            start = mode(model_for(texts, taggers(graph, root, kind))).folder
            recipe = recipes.Recipe(corpora, None, start, None, gentle, example_copies=1)
    schedule = replace(recipe.schedule, epochs=epochs or recipe.schedule.epochs)
    recipe = replace(recipe, dev=dev or recipe.dev, schedule=schedule)
    if kind != vocabulary.KIND:
        return recipes.train(recipe, schema, folder)
    normaliser = read_settings(graph, root).normaliser

    def spelled_out(record: Annotated) -> Annotated:
        return normaliser(record.text).project(record)

    return recipes.train(recipe, schema, folder, spelled_out)


def evaluate(
    knowledge: Knowledge, kind: str, corpora: Sequence[Path], model: Path | None = None
) -> dict[str, Score]:
    """Scores of all that `extract` does, from the text as given."""
    graph, root = knowledge.graph, knowledge.root
    schema = read_schema(graph, kind)
    truth = [record for corpus in corpora for record in read_corpus(corpus, schema.labels)]
    if kind == vocabulary.KIND:
        return extraction_scores(truth, read_settings(graph, root, tagger=model))
    texts = [record.text for record in truth]
    if kind == "fault-logs":
        found = LogReader.of(graph, root, model).read(texts)
    else:
        found = ByLanguage(taggers(graph, root, kind, model), schema)(texts)
    return tagging_scores(truth, [record for record, _ in found], schema.labels.root_of)
