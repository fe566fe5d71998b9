"""The list of commands, and how their errors end the process."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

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
from faultlore.errors import InputError, described
from faultlore.files import lack_of_room
from faultlore.store.locking import retried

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
_evaluate.command("verdicts")(fmea_models.evaluate_verdicts)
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
    command = partial(app, arguments, prog_name="faultlore")
    try:
        try:
            # Standard input cannot be read twice.
            command() if "-" in (arguments or sys.argv) else retried(command)
        finally:
            _flush_results()
    except Exception as error:
        if not (isinstance(error, InputError | OSError) or lack_of_room(error)):
            raise
        # Half-written workbooks fail once more as they are collected.
        sys.unraisablehook = partial(_unless_for_room, sys.unraisablehook)
        advice = "; make room, and run the command again" if lack_of_room(error) else ""
        note(f"error: {described(error)}{advice}")
        sys.exit(2)


def _unless_for_room(report: Callable[[Any], object], unraisable: Any) -> None:
    if not lack_of_room(unraisable.exc_value):
        report(unraisable)


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        # Otherwise the interpreter would try again as it ends.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise OSError(error.errno, error.strerror, "standard output") from error


def run() -> None:
    """The entry point of a process that does nothing else."""
    # Commands make millions of strings and tuples and almost no cycles.
    gc.set_threshold(200_000, 20, 100)
    # A scheduler's stop is as Ctrl+C, which takes temporary files away.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    finally:
        gc.freeze()  # spares the interpreter a last walk over all of them
