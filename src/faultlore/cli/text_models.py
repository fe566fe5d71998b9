"""Commands that train and score the models that read free text."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faultlore.cli import options
from faultlore.cli.output import note, print_json, print_table, say

if TYPE_CHECKING:
    from faultlore.text.scores import Score

__all__ = [
    "evaluate_clusters",
    "evaluate_codes",
    "evaluate_orders",
    "evaluate_shorthand",
    "evaluate_tagger",
    "print_scores",
    "train_codes",
    "train_shorthand",
    "train_tagger",
]

_Files = Annotated[list[Path], typer.Argument(metavar="CORPUS...")]
_Output = Annotated[Path, typer.Option("-o", "--output", help="The model's folder.")]
_Model = Annotated[Path | None, typer.Option(help="Score this model's folder, not the one in use.")]


def train_tagger(
    context: typer.Context,
    corpora: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...", help="JSON Lines, doccano, MaintIE or brat; or a .toml recipe."
        ),
    ],
    output: _Output,
    dev: Annotated[Path | None, typer.Option(help="Choose the best epoch on this corpus.")] = None,
    encoder: Annotated[
        str | None, typer.Option(help="Start from this BERT or RoBERTa, not the tagger in use.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the corpus.")] = None,
    format_: options.Format = "text",
) -> None:
    """Fine-tune the tagger for this kind of source, or train one from a recipe."""
    from faultlore.workspace import training

    kind, known = context.info_name or "", options.knowledge(context)
    found = training.train_tagger(
        kind, known, corpora, output, dev=dev, encoder=encoder, epochs=epochs, progress=note
    )
    _trained(output, "the ext:folder of an ext:TaggerChoice", format_, **found)


def evaluate_tagger(
    context: typer.Context, corpora: _Files, model: _Model = None, format_: options.Format = "text"
) -> None:
    """Score the tagger for this kind of source on labelled texts."""
    from faultlore.workspace.taggers import evaluate

    print_scores(
        evaluate(options.knowledge(context), context.info_name or "", corpora, model), format_
    )


def train_shorthand(corpora: _Files, output: _Output, format_: options.Format = "text") -> None:
    """Learn shorthand from tokens and their normal forms, as MaintNorm has them."""
    from faultlore.text.shorthand.training import train_lexicon

    train_lexicon(corpora, output)
    _trained(output, "the wo:lexicon of a wo:Conventions", format_)


def evaluate_shorthand(
    context: typer.Context, corpora: _Files, model: _Model = None, format_: options.Format = "text"
) -> None:
    """Score the spelling out of shorthand."""
    from faultlore.workspace import evaluating

    print_scores(
        evaluating.evaluate_shorthand(options.knowledge(context), *corpora, model=model), format_
    )


def train_codes(
    context: typer.Context, corpora: _Files, output: _Output, format_: options.Format = "text"
) -> None:
    """Learn failure-mode codes from tables with the columns text and code."""
    from faultlore.workspace import training

    training.train_codes(options.knowledge(context), corpora, output)
    _trained(output, "the wo:coder of a wo:Conventions", format_)


def evaluate_codes(
    context: typer.Context, corpora: _Files, model: _Model = None, format_: options.Format = "text"
) -> None:
    """Score the failure-mode codes of observations such as “won't start”."""
    from faultlore.workspace import evaluating

    print_scores(
        evaluating.evaluate_codes(options.knowledge(context), *corpora, model=model), format_
    )


def evaluate_orders(
    context: typer.Context,
    table: Annotated[Path, typer.Argument(metavar="TABLE")],
    columns: options.Columns = None,
    model: options.Tagger = None,
    format_: options.Format = "text",
) -> None:
    """Score raw orders against the columns function, code, kind or suspension."""
    from faultlore.workspace import evaluating

    known, headers = options.knowledge(context), options.headers(columns)
    print_scores(evaluating.evaluate_orders(known, table, columns=headers, model=model), format_)


def evaluate_clusters(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="MAINTIE", help="The folder of that corpus.")],
    embedding: Annotated[options.Embedding | None, typer.Option(help="Only this one.")] = None,
    model: Annotated[
        Path | None, typer.Option(help="A tagger that was trained on the first half alone.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Learn on and cluster all texts, as the paper does.")
    ] = False,
    format_: options.Format = "text",
) -> None:
    """Compute the clustering paper's tables 6 to 8 and 11 on a held-out half."""
    from faultlore.workspace import evaluating

    texts, rows = evaluating.evaluate_clusters(
        options.knowledge(context),
        folder,
        embedding=embedding,
        model=model,
        whole=whole,
        progress=note,
    )
    headers = list(rows[0])
    if format_ == "json":
        print_json({"texts": texts, "tables": rows})
    else:
        cells = [
            [round(row[n], 3) if isinstance(row[n], float) else row[n] for n in headers]
            for row in rows
        ]
        print_table([name.replace("_", " ") for name in headers], cells)


def print_scores(scores: Mapping[str, "Score"], format_: str) -> None:
    """Print figures with their intervals."""
    if format_ == "json":
        print_json({"scores": scores})
        return
    rows = [
        (name, f"{s.value:.3f}", f"{s.low:.3f} to {s.high:.3f}", f"{s.records:,}")
        for name, s in scores.items()
    ]
    print_table(("measure", "score", "95 % interval", "records"), rows)


def _trained(output: Path, use: str, format_: str, **more: object) -> None:
    if format_ == "json":
        print_json({"model": str(output), **more})
    else:
        say(f"Wrote {output}. To use it, make it {use} in ontologies/site.ttl.")
