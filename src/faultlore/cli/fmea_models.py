"""Commands that train and score the models that classify FMEA cells."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from faultlore.cli.options import Format, knowledge
from faultlore.cli.output import counted, note, print_json, print_table, say
from faultlore.errors import InputError

if TYPE_CHECKING:
    from faultlore.fmea.concepts.corpus import Document
    from faultlore.fmea.concepts.training import Teaching
    from faultlore.workspace.knowledge import Knowledge

__all__ = ["evaluate", "train"]

_Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="CORPUS...", help="Labelled rows (.psv files or folders), or a .toml recipe."
    ),
]
_Architecture = Annotated[
    Literal["encoder", "lstm", "gru", "bilstm", "bigru"] | None,
    typer.Option(help="An adapted sentence encoder (default), or a recurrent network."),
]
_Epochs = Annotated[int | None, typer.Option(min=1, help="The most passes over the corpus.")]
_Seed = Annotated[int | None, typer.Option(help="The seed of every random choice.")]


def train(
    context: typer.Context,
    inputs: _Inputs,
    output: Annotated[Path, typer.Option("-o", "--output", help="The model's folder.")],
    architecture: _Architecture = None,
    epochs: _Epochs = None,
    seed: _Seed = None,
    format_: Format = "text",
) -> None:
    """Train a model that gives FMEA cells their concept classes."""
    from faultlore.fmea.concepts import training

    known = knowledge(context)
    documents, teaching = _read(known, inputs, architecture=architecture, epochs=epochs, seed=seed)
    loss = training.train(documents, teaching, output, note)
    schemes = [scheme.name for scheme in teaching.schemes]
    if format_ == "json":
        print_json({"model": str(output), "schemes": schemes, "held_out_loss": loss})
    else:
        say(f"Wrote {output}, with a held-out loss of {loss:.3f}.")
        say(f"To use it, give the scheme {' or '.join(schemes)} that folder as its fmea:cellModel.")


def evaluate(
    context: typer.Context,
    inputs: _Inputs,
    model: Annotated[
        Path | None, typer.Option(help="Score this model's folder, not the one in use.")
    ] = None,
    split: Annotated[
        Literal["cells", "documents"] | None,
        typer.Option(help="Cross-validate: train afresh on folds of cells or of documents."),
    ] = None,
    folds: Annotated[int, typer.Option(min=2, help="The number of folds.")] = 4,
    architecture: _Architecture = None,
    epochs: _Epochs = None,
    seed: _Seed = None,
    format_: Format = "text",
) -> None:
    """Score cell classes and merged cells on labelled rows (F1, MCC)."""
    if split and model:
        raise InputError("--split trains its own models, so it does not go with --model")
    if (architecture or epochs) and not split:
        raise InputError("--architecture and --epochs are for cross-validation; add --split")
    from faultlore.fmea.concepts import read_scheme
    from faultlore.fmea.concepts.evaluation import cross_validate, score
    from faultlore.fmea.concepts.model import ModelFolder

    known = knowledge(context)
    documents, teaching = _read(known, inputs, architecture=architecture, epochs=epochs, seed=seed)
    if split:
        scores = cross_validate(documents, teaching, split, folds, note)
    else:
        schemes = [
            replace(scheme, models=(ModelFolder.at(model),))
            if model
            else read_scheme(known.graph, scheme.name, known.root)
            for scheme in teaching.schemes
        ]
        scores = score(documents, schemes, teaching.cues)
    if format_ == "json":
        print_json({"documents": len(documents), "split": split, "scores": scores})
        return

    def shown(mean: float, deviation: float | None = None) -> str:
        return f"{mean:.2f} ± {deviation:.2f}" if split and deviation is not None else f"{mean:.2f}"

    note(counted(len(documents), "documents"))
    print_table(
        ["scheme", "class", "cells", "precision", "recall", "F1", "MCC"],
        [
            [
                *(each.scheme, each.label, each.cases, shown(each.precision), shown(each.recall)),
                *(shown(each.f1, each.f1_sd), shown(each.mcc, each.mcc_sd)),
            ]
            for each in scores
        ],
    )


def _read(
    known: "Knowledge", inputs: list[Path], **options: Any
) -> "tuple[list[Document], Teaching]":
    from faultlore.fmea.concepts.training import prepare

    given = {name: value for name, value in options.items() if value is not None}
    return prepare(inputs, given, known.graph)
