"""The list of commands, and how their errors end the process."""

import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from faultlore.cli import (
    answering,
    checking,
    demo,
    extracting,
    fmea_models,
    orders,
    pipelines,
    predicting,
    querying,
    reasoning,
    sources,
    text_models,
)
from faultlore.cli.output import note, say
from faultlore.errors import InputError

__all__ = ["app", "main", "run"]

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"faultlore {version('faultlore')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    workspace: Annotated[
        Path | None,
        typer.Option("-w", "--workspace", help="The workspace; by default the current folder."),
    ] = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn a plant's records into one OWL knowledge graph, and reason over it.

    Exit status: 0 fine, 1 findings or an inconsistent graph, 2 bad input or usage.
    """
    context.obj = workspace


for _command in (
    demo.demo,
    checking.audit,
    sources.init,
    sources.add,
    sources.remove,
    sources.status,
    checking.check,
    checking.correct,
    checking.report,
    extracting.extract,
    orders.codes,
    orders.orders,
    orders.mtbf,
    answering.diagnose,
    answering.ask,
    predicting.mine,
    predicting.predict,
    reasoning.reason,
    reasoning.explain,
    reasoning.rules,
    querying.query,
    querying.serve,
    querying.export,
    pipelines.run,
):
    app.command()(_command)

_train = typer.Typer(help="Train a model of your own.", no_args_is_help=True)
_evaluate = typer.Typer(help="Score a model.", no_args_is_help=True)
app.add_typer(_train, name="train")
app.add_typer(_evaluate, name="evaluate")
_train.command("fmea")(fmea_models.train)
_evaluate.command("fmea")(fmea_models.evaluate)
for _kind in ("work-orders", "fault-logs", "manual"):
    _train.command(_kind)(text_models.train_tagger)
    _evaluate.command(_kind)(text_models.evaluate_tagger)
_train.command("shorthand")(text_models.train_shorthand)
_evaluate.command("shorthand")(text_models.evaluate_shorthand)
_train.command("codes")(text_models.train_codes)
_evaluate.command("codes")(text_models.evaluate_codes)
_evaluate.command("orders")(text_models.evaluate_orders)
_evaluate.command("clusters")(text_models.evaluate_clusters)
_evaluate.command("chronicles")(predicting.evaluate_chronicles)
_evaluate.command("fusion")(answering.evaluate_fusion)
_evaluate.command("diagnosis")(answering.evaluate_diagnosis)


def main(arguments: list[str] | None = None) -> None:
    """Run a command; bad input ends it with one message and status 2."""
    try:
        app(arguments, prog_name="faultlore")
    except InputError as error:
        note(f"error: {error}")
        sys.exit(2)
    except OSError as error:
        note(f"error: {InputError(error.strerror or str(error), error.filename)}")
        sys.exit(2)


def run() -> None:
    """The entry point of a process that does nothing else."""
    # Commands make millions of strings and tuples and almost no cycles.
    gc.set_threshold(200_000, 20, 100)
    try:
        main()
    finally:
        gc.freeze()  # spares the interpreter a last walk over all of them
