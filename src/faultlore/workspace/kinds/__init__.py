"""The kinds of source that `add` takes."""

from importlib import import_module
from typing import Any

from faultlore.errors import InputError
from faultlore.workspace.kinds.base import SourceKind

__all__ = ["KINDS", "source_kind"]

# Each is a module here with a `KIND`, imported only when a source of that kind is read.
KINDS = (
    "fmea",
    "work-orders",
    "fault-logs",
    "manual",
    "events",
    "failures",
    "readings",
    "assets",
    "rdf",
)


def source_kind(name: str) -> SourceKind[Any, Any]:
    """The kind with this name."""
    if name not in KINDS:
        raise InputError(f"there is no kind of source {name!r}; use one of {', '.join(KINDS)}")
    kind: SourceKind[Any, Any] = import_module(f"{__name__}.{name.replace('-', '_')}").KIND
    return kind
