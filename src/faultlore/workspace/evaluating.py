"""Scores each kind of model or method on labelled data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from faultlore.errors import InputError
from faultlore.shipped import SHIPPED
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.training import TAGGED, Progress, quiet, read_lessons

if TYPE_CHECKING:
    from faultlore.events.table_two import Row
    from faultlore.link.codes.embeddings import Embedding
    from faultlore.link.fusion.evaluation import FusionScore
    from faultlore.text.scores import Score
    from faultlore.workorders.settings import Settings
    from faultlore.workspace.verdicts import VerdictScore

__all__ = [
    "EVALUATORS",
    "Counted",
    "evaluate_cells",
    "evaluate_chronicles",
    "evaluate_clusters",
    "evaluate_codes",
    "evaluate_diagnosis",
    "evaluate_fusion",
    "evaluate_orders",
    "evaluate_shorthand",
    "evaluate_tagger",
    "evaluate_verdicts",
]

_Folder = Path | str | None


class Counted(NamedTuple):
    """Rows of scores, and how many documents or texts they are from."""

    size: int
    rows: Sequence[Any]


def evaluate_cells(
    knowledge: Knowledge,
    *inputs: Path,
    model: _Folder = None,
    split: Literal["cells", "documents"] | None = None,
    folds: int = 4,
    architecture: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    progress: Progress = quiet,
) -> Counted:
    """Cell classes and merged cells; with a `split`, by cross-validation."""
    if split and model:
        raise InputError("--split trains its own models, so it does not go with --model")
    if (architecture or epochs) and not split:
        raise InputError("--architecture and --epochs are for cross-validation; add --split")
    from faultlore.fmea.concepts import read_scheme
    from faultlore.fmea.concepts.evaluation import cross_validate, score
    from faultlore.fmea.concepts.model import ModelFolder

    documents, teaching = read_lessons(
        knowledge, inputs, architecture=architecture, epochs=epochs, seed=seed
    )
    if split:
        return Counted(len(documents), cross_validate(documents, teaching, split, folds, progress))
    schemes = [
        replace(scheme, models=(ModelFolder.at(Path(model)),))
        if model
        else read_scheme(knowledge.graph, scheme.name, knowledge.root)
        for scheme in teaching.schemes
    ]
    return Counted(len(documents), score(documents, schemes, teaching.cues))


def evaluate_verdicts(knowledge: Knowledge, corpus: Path) -> "list[VerdictScore]":
    """The shipped audit's reversed and missing relations, on labelled rows."""
    from faultlore.workspace.verdicts import score_verdicts

    return score_verdicts(Knowledge(SHIPPED), corpus)


def evaluate_tagger(
    kind: str, knowledge: Knowledge, *corpora: Path, model: _Folder = None
) -> "dict[str, Score]":
    """All that `extract` does for a kind of source."""
    from faultlore.workspace.taggers import evaluate

    return evaluate(knowledge, kind, corpora, Path(model) if model else None)


def evaluate_shorthand(
    knowledge: Knowledge, *corpora: Path, model: _Folder = None
) -> "dict[str, Score]":
    """The spelling out of shorthand."""
    from faultlore.text.shorthand.training import error_reduction

    return error_reduction(_settings(knowledge, "lexicon", model).normaliser, corpora)


def evaluate_codes(
    knowledge: Knowledge, *corpora: Path, model: _Folder = None
) -> "dict[str, Score]":
    """The failure-mode codes of observations."""
    from faultlore.workorders.evaluation import code_scores

    return code_scores(corpora, _settings(knowledge, "coder", model))


def evaluate_orders(
    knowledge: Knowledge,
    table: Path,
    *,
    columns: Mapping[str, str] | None = None,
    model: _Folder = None,
) -> "dict[str, Score]":
    """Raw orders against the columns function, code, kind or suspension."""
    from faultlore.workorders.conventions import order_types
    from faultlore.workorders.evaluation import order_scores

    settings = _settings(knowledge, "tagger", model)
    return order_scores(table, columns or {}, settings, order_types(knowledge.graph))


def evaluate_clusters(
    knowledge: Knowledge,
    folder: Path,
    *,
    embedding: "Embedding | None" = None,
    model: _Folder = None,
    whole: bool = False,
    progress: Progress = quiet,
) -> Counted:
    """The clustering paper's tables, from the MaintIE corpus."""
    from faultlore.link.codes.embeddings import Embedding
    from faultlore.link.codes.paper import compare, read_paper_corpus

    settings = _settings(knowledge, "tagger", model)
    corpus = read_paper_corpus(folder, settings)
    progress(f"{len(corpus):,} texts.")
    if not model and embedding in (None, "default"):
        progress("The tagger in use has met these texts, which flatters `default`; see --model.")
    names = [embedding] if embedding else get_args(Embedding)
    rows = [asdict(each) for each in compare(corpus, settings, names, held_out=not whole)]
    for row in rows:
        row |= row.pop("quality")
    return Counted(len(corpus), rows)


def evaluate_chronicles(knowledge: Knowledge, sequences: Path) -> "list[Row]":
    """The chronicle paper's table 2."""
    from faultlore.events.table_two import table_two

    return table_two(sequences)


def evaluate_diagnosis(knowledge: Knowledge, indexed: Path, *asked: Path) -> "dict[str, Score]":
    """The top five causes and solutions, beside BM25."""
    from faultlore.answer.evaluation import diagnosis_scores
    from faultlore.faultlogs.vocabulary import KIND
    from faultlore.text.corpora import read_corpus
    from faultlore.text.tagger.schema import read_schema

    labels = read_schema(knowledge.graph, KIND).labels
    questions = [record for file in asked for record in read_corpus(file, labels)]
    return diagnosis_scores(read_corpus(indexed, labels), questions, labels.root_of)


def evaluate_fusion(
    knowledge: Knowledge, table: Path, *, columns: Mapping[str, str] | None = None
) -> "list[FusionScore]":
    """The merging of names, beside Jaccard and cosine."""
    from faultlore.link.fusion.evaluation import score_fusion
    from faultlore.link.fusion.terms import Terms

    name, group = ((columns or {}).get(role, role) for role in ("name", "group"))
    return score_fusion(table, name, group, Terms.of(knowledge.graph, knowledge.root))


def _settings(knowledge: Knowledge, part: str, folder: _Folder) -> "Settings":
    from faultlore.workorders.settings import read_settings

    return read_settings(
        knowledge.graph, knowledge.root, **{part: Path(folder) if folder else None}
    )


EVALUATORS: dict[str, Callable[..., Counted | Mapping[str, Any] | Sequence[Any]]] = {
    "fmea": evaluate_cells,
    "verdicts": evaluate_verdicts,
    **{kind: partial(evaluate_tagger, kind) for kind in TAGGED},
    "shorthand": evaluate_shorthand,
    "codes": evaluate_codes,
    "orders": evaluate_orders,
    "clusters": evaluate_clusters,
    "chronicles": evaluate_chronicles,
    "fusion": evaluate_fusion,
    "diagnosis": evaluate_diagnosis,
}
