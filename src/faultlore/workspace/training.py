"""Trains each kind of model; each function writes a folder and returns what it measured."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faultlore.workspace.knowledge import Knowledge

if TYPE_CHECKING:
    from faultlore.fmea.concepts.corpus import Document
    from faultlore.fmea.concepts.training import Teaching

__all__ = [
    "TAGGED",
    "TRAINERS",
    "Progress",
    "quiet",
    "read_lessons",
    "train_cells",
    "train_codes",
    "train_shorthand",
    "train_tagger",
]

Progress = Callable[[str], None]
TAGGED = ("work-orders", "fault-logs", "manual")


def quiet(line: str) -> None:
    """The progress that nobody hears."""


def read_lessons(
    knowledge: Knowledge, inputs: Sequence[Path], **settings: object
) -> "tuple[list[Document], Teaching]":
    """Labelled FMEA rows and how to learn them; a setting that is None is left to the recipe."""
    from faultlore.fmea.concepts.training import prepare

    given = {name: value for name, value in settings.items() if value is not None}
    return prepare(inputs, given, knowledge.graph)


def train_cells(
    knowledge: Knowledge,
    inputs: Sequence[Path],
    folder: Path,
    *,
    architecture: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    progress: Progress = quiet,
) -> dict[str, Any]:
    """The model that gives FMEA cells their classes."""
    from faultlore.fmea.concepts.training import train

    documents, teaching = read_lessons(
        knowledge, inputs, architecture=architecture, epochs=epochs, seed=seed
    )
    loss = train(documents, teaching, folder, progress)
    return {"schemes": [scheme.name for scheme in teaching.schemes], "held_out_loss": loss}


def train_tagger(
    kind: str,
    knowledge: Knowledge,
    inputs: Sequence[Path],
    folder: Path,
    *,
    dev: Path | str | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
    progress: Progress = quiet,
) -> dict[str, Any]:
    """The tagger of a kind of source."""
    from faultlore.workspace.taggers import train

    scores = []
    for epoch in train(
        knowledge, kind, inputs, folder, Path(dev) if dev else None, encoder, epochs
    ):
        scores += [] if epoch.score is None else [epoch.score]
        scored = "" if epoch.score is None else f", dev F1 {epoch.score:.3f}"
        progress(f"epoch {epoch.number}: loss {epoch.loss:.2f}{scored}")
    return {"dev_f1": max(scores, default=None)}


def train_shorthand(knowledge: Knowledge, inputs: Sequence[Path], folder: Path) -> dict[str, Any]:
    """The lexicon that spells out shorthand."""
    from faultlore.text.shorthand.training import train_lexicon

    train_lexicon(inputs, folder)
    return {}


def train_codes(knowledge: Knowledge, inputs: Sequence[Path], folder: Path) -> dict[str, Any]:
    """The model that gives observations their failure-mode codes."""
    from faultlore.text.encoder import ENGLISH
    from faultlore.workorders.coder import train_coder
    from faultlore.workorders.evaluation import read_observations
    from faultlore.workorders.settings import read_settings

    settings = read_settings(knowledge.graph, knowledge.root)
    train_coder(read_observations(inputs, settings), ENGLISH, folder)
    return {}


TRAINERS: dict[str, Callable[..., dict[str, Any]]] = {
    "fmea": train_cells,
    **{kind: partial(train_tagger, kind) for kind in TAGGED},
    "shorthand": train_shorthand,
    "codes": train_codes,
}
