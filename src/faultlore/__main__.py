"""`python -m faultlore`."""

from faultlore.cli import run

run()
