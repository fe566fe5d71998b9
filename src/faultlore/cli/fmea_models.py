"""Commands that train and score the models that classify FMEA cells."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from faultlore.cli.options import Format, knowledge
from faultlore.cli.output import counted, note, print_json, print_scores, print_table, say

__all__ = ["evaluate", "evaluate_verdicts", "train"]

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
    from faultlore.workspace.training import train_cells

    found = train_cells(
        knowledge(context),
        inputs,
        output,
        architecture=architecture,
        epochs=epochs,
        seed=seed,
        progress=note,
    )
    loss, schemes = found["held_out_loss"], found["schemes"]
    if format_ == "json":
        print_json({"model": str(output), **found})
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
    from faultlore.workspace.evaluating import evaluate_cells

    documents, scores = evaluate_cells(
        knowledge(context),
        *inputs,
        model=model,
        split=split,
        folds=folds,
        architecture=architecture,
        epochs=epochs,
        seed=seed,
        progress=note,
    )
    if format_ == "json":
        print_json({"documents": documents, "split": split, "scores": scores})
        return

    def shown(mean: float, deviation: float | None = None) -> str:
        return f"{mean:.2f} ± {deviation:.2f}" if split and deviation is not None else f"{mean:.2f}"

    note(counted(documents, "documents"))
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


def evaluate_verdicts(
    context: typer.Context,
    corpus: Annotated[Path, typer.Argument(help="Labelled rows of one scheme.")],
    format_: Format = "text",
) -> None:
    """Score the shipped audit's reversed and missing relations on labelled rows."""
    from faultlore.workspace import evaluating

    print_scores(evaluating.evaluate_verdicts(knowledge(context), corpus), format_)
