"""codes, orders and mtbf."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from faultlore.cli import options
from faultlore.cli.output import counted, note, print_frame, print_json, print_table, say

__all__ = ["codes", "mtbf", "orders"]

_Most = Annotated[int, typer.Option("--top", min=1, help="How many rows to print as text.")]


def codes(
    context: typer.Context,
    iso: Annotated[
        bool, typer.Option("--iso", help="Count by ISO 14224 code, and propose no list.")
    ] = False,
    embedding: Annotated[
        options.Embedding, typer.Option(help="How failures become vectors.")
    ] = "default",
    clusterer: Annotated[
        Literal["ward", "average", "kmeans"], typer.Option(help="How they are clustered.")
    ] = "ward",
    k: Annotated[
        int | None,
        typer.Option("-k", "--k", min=2, help="Clusters; by default the best of 5 to 50."),
    ] = None,
    approve: Annotated[
        bool, typer.Option("--approve", help="Approve the list as it stands.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="The report; by default codes.html.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Propose anew over edits; approved codes stay.")
    ] = False,
    format_: options.Format = "text",
) -> None:
    """Propose a list of failure codes from the work orders, and give each failure one."""
    from faultlore.workspace.codes import LIST_FILE

    workspace = options.open_workspace(context)
    if approve:
        workspace.approve_codes()
    report = output or options.workspace_root(context) / "codes.html"
    found = workspace.codes(embedding, report, clusterer=clusterer, k=k, iso=iso, force=force)
    if format_ == "json":
        print_json({name: value for name, value in asdict(found).items() if name != "tree"})
    else:
        print_table(
            ("code", "name", "failures", "cost", "for example"),
            [
                (
                    c.code,
                    c.name,
                    f"{c.failures:,}",
                    c.cost and f"{c.cost:,.0f}",
                    "".join(c.examples[:1])[:50],
                )
                for c in found.codes
            ],
        )
        say(f"{counted(found.failures, 'failures')} under {counted(len(found.codes), 'codes')}.")
    if found.is_kept:
        note(f"Kept {LIST_FILE}, which was approved or edited; --force proposes anew.")
    elif not iso:
        note(
            f"Wrote {LIST_FILE}; edit it in Protégé, or accept it with `faultlore codes --approve`."
        )
    note(f"Wrote {report}.")


def orders(
    context: typer.Context,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write an .xlsx workbook to correct.")
    ] = None,
    most: _Most = 30,
    force: options.Force = False,
    format_: options.FrameFormat = "text",
) -> None:
    """List the work orders with their kinds, components and codes."""
    table = options.open_workspace(context).orders(output, force=force)
    shown = ["date", "asset", "text", "kind", "component", "failure_mode", "listed_code"]
    print_frame(table[shown][::-1] if format_ == "text" else table, format_, most)
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in table["kind"].value_counts().items())
    failures = counted(table["failure"].nunique(), "failures")
    note(f"{counted(len(table), 'orders')} ({kinds}) report {failures}.")
    if output:
        note(f"Wrote {output}; `faultlore correct {output}` takes your corrections back.")


def mtbf(
    context: typer.Context,
    by: Annotated[
        str, typer.Option(help="Any of asset, component, function, mode and listed, with commas.")
    ] = "asset",
    most: _Most = 30,
    format_: options.FrameFormat = "text",
) -> None:
    """Print the time between failures, with counts and the window that was watched."""
    groups = [name.strip() for name in by.split(",")]
    print_frame(options.open_workspace(context).time_between_failures(*groups), format_, most)
