"""The commands that need no workspace, as functions; `workspace=` lends its ontologies."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from faultlore.errors import InputError
from faultlore.shipped import SHIPPED
from faultlore.workspace.evaluating import EVALUATORS, Counted
from faultlore.workspace.frames import to_frame
from faultlore.workspace.knowledge import Knowledge, load_knowledge
from faultlore.workspace.training import TRAINERS
from faultlore.workspace.workspace import Workspace

if TYPE_CHECKING:
    from faultlore.fmea.audit import Audit

__all__ = ["audit", "evaluate", "extract", "rules", "train"]

_T = TypeVar("_T")


def audit(
    *files: Path | str, report: Path | str | None = None, force: bool = False, **options: Any
) -> "Audit":
    """Check FMEA worksheets in a temporary workspace; the options are those of `add`."""
    with Workspace.temporary() as workspace:
        workspace.add("fmea", *files, **options)
        return workspace.audit(report=report, force=force)


def extract(
    kind: str,
    file: Path | str,
    *,
    workspace: Workspace | None = None,
    model: Path | str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row a record of work orders, fault logs or a manual, in input order."""
    from faultlore.workspace import extracting

    folder = Path(model) if model else None
    return pd.DataFrame(
        extracting.extract(kind, file, _knowledge(workspace), model=folder, **options)
    )


def rules(files: Iterable[Path | str], *, skip_missing_imports: bool = False) -> pd.DataFrame:
    """The name and text of each SWRL rule in ontology files and their imports."""
    from faultlore.workspace.rule_list import rule_frame

    return rule_frame(load_knowledge(files, skip_missing_imports=skip_missing_imports))


def train(
    kind: str,
    *inputs: Path | str,
    output: Path | str,
    workspace: Workspace | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Write a model to the folder `output`; returns what `--format json` prints."""
    trainer = _chosen(TRAINERS, kind, inputs)
    measured = trainer(_knowledge(workspace), [*map(Path, inputs)], Path(output), **options)
    return {"model": str(output), **measured}


def evaluate(
    kind: str, *inputs: Path | str, workspace: Workspace | None = None, **options: Any
) -> pd.DataFrame:
    """The scores of a model or a method."""
    found = _chosen(EVALUATORS, kind, inputs)(_knowledge(workspace), *map(Path, inputs), **options)
    if isinstance(found, Mapping):
        return to_frame({"measure": name, **vars(score)} for name, score in found.items())
    return to_frame(found.rows if isinstance(found, Counted) else found)


def _chosen(choices: Mapping[str, _T], kind: str, inputs: tuple[Path | str, ...]) -> _T:
    if kind not in choices:
        raise InputError(f"there is no kind {kind!r}; use one of {', '.join(choices)}")
    if not inputs:
        raise InputError("name at least one file of labelled data")
    return choices[kind]


def _knowledge(workspace: Workspace | None) -> Knowledge:
    return workspace.snapshot().knowledge if workspace else Knowledge(SHIPPED)
