"""demo."""

from pathlib import Path
from typing import Annotated

import typer

from faultlore.cli.output import note, say
from faultlore.cli.sources import print_receipt

__all__ = ["demo"]


def demo(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="By default ./demo.")
    ] = None,
) -> None:
    """Build the example plant as a workspace, and check it."""
    from faultlore.cli.findings import print_findings
    from faultlore.workspace.example import build_example

    folder = folder or context.obj or Path("demo")
    workspace, receipts = build_example(folder)
    for receipt in receipts:
        print_receipt(receipt, note)
    findings = workspace.check(folder / "report.html")
    if not (folder / "report.xlsx").exists():  # It may hold corrections by now.
        workspace.check(folder / "report.xlsx")
    workspace.export(folder / "plant.ttl")
    print_findings(findings, show_all=False)
    say()
    say("The example's faults are planted. Next:", bold=True)
    say(f"  open {folder / 'report.html'} in a browser, or {folder / 'report.xlsx'} to correct it")
    say(f"  open {folder / 'plant.ttl'} or {folder / 'ontologies' / 'site.ttl'} in Protégé")
    for finding in findings[:1]:
        say(f"  faultlore -w {folder} explain {finding.id}")
    say(f"  faultlore -w {folder} query riskiest-rows")
    say(f"  faultlore -w {folder} diagnose discharge temperature is high")
    say(f"  faultlore -w {folder} predict")
    say(f"  faultlore -w {folder} serve")
    say("  faultlore audit YOUR-FMEA.xlsx")
