"""audit, check, correct and report."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from faultlore.cli import options
from faultlore.cli.output import counted, note, print_json, say
from faultlore.cli.sources import print_receipt

if TYPE_CHECKING:
    from faultlore.validate.findings import Finding

__all__ = ["audit", "check", "correct", "report"]


def audit(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    scheme: options.Scheme = None,
    applies_to: options.AppliesTo = None,
    columns: options.Columns = None,
    where: options.Where = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    fill_blanks: options.FillBlanks = None,
    output: options.Report = None,
    force: options.Force = False,
    fail_on: options.FailOn = "error",
    show_all: options.ShowAll = False,
    format_: options.Format = "text",
) -> None:
    """Check FMEA worksheets; in a workspace, also add them to it."""
    from faultlore.workspace import Workspace
    from faultlore.workspace.exports import check_report_name

    options.refuse_overwriting(output, files)
    if output:
        check_report_name(output)
    given = options.source_options(
        columns,
        scheme=scheme,
        applies_to=applies_to,
        where=where,
        sheet=sheet,
        encoding=encoding,
        fill_blanks=fill_blanks,
    )
    is_kept = context.obj or Workspace.exists(".")
    with nullcontext(options.open_workspace(context)) if is_kept else Workspace.temporary() as used:
        receipts = used.add("fmea", *files, **given)
        for receipt in receipts:
            print_receipt(receipt, note)
        result = used.audit(*(receipt.source for receipt in receipts), report=output, force=force)
    more = {"rows": result.rows, "sources": receipts}
    _finish(result.findings, more, output, format_, show_all, fail_on)


def check(
    context: typer.Context,
    output: options.Report = None,
    force: options.Force = False,
    fail_on: options.FailOn = "error",
    show_all: options.ShowAll = False,
    skip_missing_imports: options.SkipImports = False,
    engine: options.Engine = None,
    master: options.Master = None,
    memory_limit: options.MemoryLimit = None,
    scratch: options.Scratch = None,
    format_: options.Format = "text",
) -> None:
    """Reason, validate, and report the workspace's findings."""
    compute = {"master": master, "memory_limit": memory_limit, "scratch": scratch}
    workspace = options.open_workspace(context, skip_missing_imports, engine=engine, **compute)
    findings = workspace.check(output, force=force)
    _finish(findings, {}, output, format_, show_all, fail_on)


def correct(
    context: typer.Context,
    workbook: Annotated[
        Path, typer.Argument(help="Written by check, audit or orders with -o FILE.xlsx.")
    ],
    format_: options.Format = "text",
) -> None:
    """Take corrections back from a marked-up workbook."""
    classes, accepted = options.open_workspace(context).correct(workbook)
    if format_ == "json":
        print_json({"classes": classes, "accepted": accepted})
    else:
        decisions = f"{counted(classes, 'corrections')} and {counted(accepted, 'acceptances')}"
        say(f"Recorded {decisions} in ontologies/corrections.ttl.")


def report(
    context: typer.Context,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="By default the workspace's report.html.")
    ] = None,
    force: options.Force = False,
    format_: options.Format = "text",
) -> None:
    """Write one page for a manager: costs, worst assets, predictions and top findings."""
    page = output or options.workspace_root(context) / "report.html"
    summary = options.open_workspace(context).report(page, force=force)
    if format_ == "json":
        print_json({"file": str(page), **vars(summary)})
    else:
        say(f"Wrote {page}.")


def _finish(
    findings: Sequence["Finding"],
    more: dict[str, Any],
    output: Path | None,
    format_: str,
    show_all: bool,
    fail_on: str,
) -> None:
    from faultlore.cli.findings import print_findings
    from faultlore.validate.findings import LEVELS

    open_findings = [finding for finding in findings if not finding.accepted]
    if format_ == "json":
        accepted = [finding for finding in findings if finding.accepted]
        print_json({**more, "findings": open_findings, "accepted": accepted})
    else:
        print_findings(findings, show_all)
    if output:
        note(f"Wrote {output}.")
    failing = LEVELS[: LEVELS.index(fail_on) + 1] if fail_on in LEVELS else ()
    if any(finding.level in failing for finding in open_findings):
        raise typer.Exit(1)
