"""The command line. Its modules import the rest of the package only inside commands."""

from faultlore.cli.app import app, main, run

__all__ = ["app", "main", "run"]
