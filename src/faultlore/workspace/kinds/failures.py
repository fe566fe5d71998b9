"""Tables of failures as a kind of source."""

from faultlore.workspace.kinds.events import Log

__all__ = ["KIND"]

KIND = Log("failures")
