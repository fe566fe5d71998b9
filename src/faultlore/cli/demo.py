"""demo."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faultlore.cli.output import say
from faultlore.cli.pipelines import run_pipeline
from faultlore.errors import InputError
from faultlore.files import is_vacant, write_file
from faultlore.shipped import SHIPPED
from faultlore.store.locking import STORE

if TYPE_CHECKING:
    from faultlore.workspace import Workspace

__all__ = ["build_example", "demo"]

_EXAMPLE = SHIPPED / "examples" / "plant"
_PIPELINE = "plant.toml"


def demo(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="By default ./demo.")
    ] = None,
) -> None:
    """Build the example plant as a workspace, and check it."""
    from faultlore.cli.findings import print_findings

    folder = folder or context.obj or Path("demo")
    workspace = build_example(folder)
    workbook = folder / "findings.xlsx"
    findings = workspace.check(None if workbook.exists() else workbook)  # It may hold corrections.
    print_findings(findings, show_all=False)
    say()
    say("The example's faults are planted. Next:", bold=True)
    say(f"  open {folder / 'report.html'} or {folder / 'findings.html'} in a browser")
    say(f"  open {workbook} to correct the findings")
    say(f"  open {folder / 'plant.ttl'} or {folder / 'ontologies' / 'site.ttl'} in Protégé")
    for finding in findings[:1]:
        say(f"  faultlore -w {folder} explain {finding.id}")
    say(f"  faultlore -w {folder} query riskiest-rows")
    say(f"  faultlore -w {folder} diagnose discharge temperature is high")
    say(f"  faultlore -w {folder} predict")
    say(f"  faultlore -w {folder} serve")
    say("  faultlore audit YOUR-FMEA.xlsx")


def build_example(folder: Path | str = "demo") -> "Workspace":
    """Run the example's pipeline in an empty folder; over an earlier one, edits are kept."""
    from faultlore.store.manifest import Manifest
    from faultlore.workspace import Workspace

    folder = Path(folder)
    Manifest(folder / STORE)  # refuses a newer format
    if folder.exists() and not is_vacant(folder) and not (folder / _PIPELINE).exists():
        raise InputError("is not empty; name a new folder for the example", folder)
    for file in sorted(_EXAMPLE.rglob("*.*"), key=lambda file: file.name != _PIPELINE):
        if not (copy := folder / file.relative_to(_EXAMPLE)).exists():
            write_file(copy, file.read_bytes())
    workspace = Workspace.create(folder)
    run_pipeline(folder / _PIPELINE, folder)
    return workspace
