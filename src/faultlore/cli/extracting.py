"""extract."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from faultlore.cli import options
from faultlore.cli.output import note, print_json

__all__ = ["extract"]


def extract(
    context: typer.Context,
    kind: Annotated[
        Literal["work-orders", "fault-logs", "manual"],
        typer.Argument(metavar="KIND", help="work-orders, fault-logs or manual."),
    ],
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    model: options.Tagger = None,
    columns: options.Columns = None,
    where: options.Where = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    format_: Annotated[Literal["json"], typer.Option("--format", hidden=True)] = "json",
) -> None:
    """Print what each record says, as JSON Lines; no workspace is needed."""
    from faultlore.workspace.extracting import extract as extracted

    given = options.source_options(columns, where=where, sheet=sheet, encoding=encoding)
    for record in extracted(
        kind, file, options.knowledge(context), model=model, note=note, **given
    ):
        print_json(record)
