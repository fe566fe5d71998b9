"""The public Python API.

Each name loads its module on first use, so that a command pays only for what it does.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from faultlore.workspace.proofs import explain_files
    from faultlore.workspace.reasoning import reason_files
    from faultlore.workspace.workspace import Workspace

__all__ = ["Workspace", "explain_files", "reason_files"]

_MODULES = {"Workspace": "workspace", "explain_files": "proofs", "reason_files": "reasoning"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
