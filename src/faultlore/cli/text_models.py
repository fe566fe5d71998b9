"""Commands that train and score the models that read free text."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faultlore.cli import options
from faultlore.cli.output import note, print_json, print_table, say

if TYPE_CHECKING:
    from faultlore.text.scores import Score
    from faultlore.workorders.settings import Settings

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
    from faultlore.workspace.taggers import train

    kind, scores = context.info_name or "", []
    for epoch in train(options.knowledge(context), kind, corpora, output, dev, encoder, epochs):
        scores += [] if epoch.score is None else [epoch.score]
        scored = "" if epoch.score is None else f", dev F1 {epoch.score:.3f}"
        note(f"epoch {epoch.number}: loss {epoch.loss:.2f}{scored}")
    _trained(
        output, "the ext:folder of an ext:TaggerChoice", format_, dev_f1=max(scores, default=None)
    )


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
    from faultlore.text.shorthand.training import error_reduction

    print_scores(error_reduction(_settings(context, lexicon=model).normaliser, corpora), format_)


def train_codes(
    context: typer.Context, corpora: _Files, output: _Output, format_: options.Format = "text"
) -> None:
    """Learn failure-mode codes from tables with the columns text and code."""
    from faultlore.text.encoder import ENGLISH
    from faultlore.workorders.coder import train_coder
    from faultlore.workorders.evaluation import read_observations

    train_coder(read_observations(corpora, _settings(context)), ENGLISH, output)
    _trained(output, "the wo:coder of a wo:Conventions", format_)


def evaluate_codes(
    context: typer.Context, corpora: _Files, model: _Model = None, format_: options.Format = "text"
) -> None:
    """Score the failure-mode codes of observations such as “won't start”."""
    from faultlore.workorders.evaluation import code_scores

    print_scores(code_scores(corpora, _settings(context, coder=model)), format_)


def evaluate_orders(
    context: typer.Context,
    table: Annotated[Path, typer.Argument(metavar="TABLE")],
    columns: options.Columns = None,
    model: options.Tagger = None,
    format_: options.Format = "text",
) -> None:
    """Score raw orders against the columns function, code, kind or suspension."""
    from faultlore.workorders.conventions import order_types
    from faultlore.workorders.evaluation import order_scores

    headers = dict(options.source_options(columns).get("columns", ()))
    types = order_types(options.knowledge(context).graph)
    print_scores(order_scores(table, headers, _settings(context, tagger=model), types), format_)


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
    from typing import get_args

    from faultlore.link.codes.paper import compare, read_paper_corpus

    settings = _settings(context, tagger=model)
    corpus = read_paper_corpus(folder, settings)
    note(f"{len(corpus):,} texts.")
    if not model and embedding in (None, "default"):
        note("The tagger in use has met these texts, which flatters `default`; see --model.")
    names = [embedding] if embedding else get_args(options.Embedding)
    rows = [
        {**vars(each), **asdict(each.quality)}
        for each in compare(corpus, settings, names, held_out=not whole)
    ]
    headers = [name for name in rows[0] if name != "quality"]
    if format_ == "json":
        print_json({"texts": len(corpus), "tables": [{n: row[n] for n in headers} for row in rows]})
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


def _settings(context: typer.Context, **folders: Path | None) -> "Settings":
    from faultlore.workorders.settings import read_settings

    known = options.knowledge(context)
    return read_settings(known.graph, known.root, **folders)


def _trained(output: Path, use: str, format_: str, **more: object) -> None:
    if format_ == "json":
        print_json({"model": str(output), **more})
    else:
        say(f"Wrote {output}. To use it, make it {use} in ontologies/site.ttl.")
