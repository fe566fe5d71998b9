"""The public Python API."""

from faultlore.workspace.workspace import Workspace

__all__ = ["Workspace"]
