"""init, add, remove and status."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faultlore.cli import options
from faultlore.cli.output import counted, print_json, print_table, say

if TYPE_CHECKING:
    from faultlore.workspace.sources import Receipt

__all__ = ["add", "init", "print_receipt", "remove", "status"]

_SET_ASIDE_SHOWN = 20


def init(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(metavar="DIR")] = None,
    format_: options.Format = "text",
) -> None:
    """Make a workspace, or refresh its unedited shipped files."""
    from faultlore.workspace.layout import CONFIG, lay_out

    folder = folder or options.workspace_root(context)
    is_new = not (folder / CONFIG).exists()
    refreshed = lay_out(folder)
    if format_ == "json":
        print_json({"workspace": str(folder.resolve()), **vars(refreshed)})
        return
    if is_new:
        say(f"Made the workspace {folder}. Next: faultlore -w {folder} add fmea FILE")
    else:
        say(f"Refreshed {counted(len(refreshed.written) + len(refreshed.removed), 'files')}.")
    for name in refreshed.kept:
        say(f"Kept {name}, which differs from the shipped one.")


def add(
    context: typer.Context,
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="fmea, work-orders, fault-logs, manual, events, failures, readings, assets "
            "or rdf.",
        ),
    ],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    scheme: options.Scheme = None,
    applies_to: options.AppliesTo = None,
    columns: options.Columns = None,
    where: options.Where = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    fill_blanks: options.FillBlanks = None,
    dates: options.Dates = None,
    decimal: options.Decimal = None,
    timezone: Annotated[
        str | None, typer.Option(help="The zone of a log's times, such as Europe/Berlin; else UTC.")
    ] = None,
    failure_when: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADER=VALUE", help="Such rows of events are failures."),
    ] = None,
    engine: options.Engine = None,
    master: options.Master = None,
    format_: options.Format = "text",
) -> None:
    """Add files to the workspace; the same file again replaces itself."""
    given = options.source_options(
        columns,
        scheme=scheme,
        applies_to=applies_to,
        where=where,
        sheet=sheet,
        encoding=encoding,
        fill_blanks=fill_blanks,
        dates=dates,
        decimal=decimal,
        timezone=timezone,
        failure_when=failure_when,
    )
    receipts = options.open_workspace(context, engine=engine, master=master).add(
        kind, *files, **given
    )
    if format_ == "json":
        print_json({"sources": receipts})
        return
    for receipt in receipts:
        print_receipt(receipt, say)


def print_receipt(receipt: "Receipt", write: Callable[[str], None]) -> None:
    """Say how a file was read."""
    counts = {"new": receipt.new, "changed": receipt.changed, "gone": receipt.removed}
    counts["set aside"] = len(receipt.set_aside)
    changes = ", ".join(f"{count:,} {name}" for name, count in counts.items())
    write(f"{receipt.source}: {counted(receipt.read, receipt.unit)} read ({changes})")
    for sheet in receipt.sheets:
        place = f"sheet {sheet['name']}, " if sheet["name"] else ""
        write(f"  {place}header in row {sheet['header_row']}")
        for role, columns in sheet["columns"].items():
            if columns:
                write(f"    {role:<13}{', '.join(f'“{header}”' for _, header in columns)}")
    for name, fact in {"known by": receipt.key, **receipt.facts, **receipt.options}.items():
        write(f"  {name.replace('_', ' ')}: {_shown(fact)}")
    for row in receipt.set_aside[:_SET_ASIDE_SHOWN]:
        place = f"sheet {row['sheet']} " if row["sheet"] else ""
        write(f"  set aside, {place}row {row['row']}: {row['reason']}")
    if rest := receipt.set_aside[_SET_ASIDE_SHOWN:]:
        write(f"  set aside too: rows {', '.join(str(row['row']) for row in rest)}")


def _shown(fact: object) -> str:
    if not isinstance(fact, list):
        return str(fact)
    return ", ".join(each if isinstance(each, str) else "=".join(each) for each in fact)


def remove(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="As status names it.")],
    format_: options.Format = "text",
) -> None:
    """Remove sources from the workspace; your own files stay."""
    removed = options.open_workspace(context).remove(*names)
    if format_ == "json":
        print_json({"removed": removed})
    else:
        say(f"Removed {', '.join(removed)}.")


def status(context: typer.Context, format_: options.Format = "text") -> None:
    """List the sources, and what is out of date."""
    found = options.open_workspace(context).status()
    if format_ == "json":
        print_json(found)
        return
    rows = [
        (
            source["name"],
            source["kind"],
            counted(source["read"], source["unit"]) if source["unit"] else "to be read again",
            len(source["set_aside"] or ()) or None,
            source["added"][:10],
            "the file has changed; add it again" if source["file_changed"] else None,
        )
        for source in found["sources"]
    ]
    if rows:
        print_table(("source", "kind", "size", "set aside", "added", ""), rows)
    else:
        say("No sources yet; add one with `faultlore add fmea FILE`.")
    stale = ", ".join(found["stale"])
    say(f"To run when next needed: {stale}." if stale else "Everything is up to date.")
