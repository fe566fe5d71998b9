"""`python -m faultlore`."""

from faultlore.cli import main

main()
