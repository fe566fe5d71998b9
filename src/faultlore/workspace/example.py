"""The example plant."""

import tomllib
from pathlib import Path

from faultlore.errors import InputError
from faultlore.events.mining.chronicles import Window
from faultlore.events.mining.mine import Mining
from faultlore.files import is_vacant, write_file
from faultlore.shipped import SHIPPED
from faultlore.store.locking import STORE
from faultlore.store.manifest import Manifest
from faultlore.workspace.predicting import RULE_FILE
from faultlore.workspace.sources import Receipt
from faultlore.workspace.workspace import Workspace

__all__ = ["build_example"]

_EXAMPLE = SHIPPED / "examples" / "plant"
_SOURCES = "plant.toml"


def build_example(folder: Path) -> tuple[Workspace, list[Receipt]]:
    """Make the example's workspace in an empty folder; over an earlier one, edits are kept."""
    Manifest(folder / STORE)  # refuses a newer format
    if folder.exists() and not is_vacant(folder) and not (folder / _SOURCES).exists():
        raise InputError("is not empty; name a new folder for the example", folder)
    for file in sorted(_EXAMPLE.rglob("*.*"), key=lambda file: file.name != _SOURCES):
        copy = folder / file.relative_to(_EXAMPLE)
        if not copy.exists():
            write_file(copy, file.read_bytes())
    workspace = Workspace.create(folder)
    plant = tomllib.loads((_EXAMPLE / _SOURCES).read_text("utf-8"))
    receipts = [workspace.add(s["kind"], folder / s["file"])[0] for s in plant["source"]]
    if not (folder / RULE_FILE).exists():
        workspace.mine(Mining(Window(**plant["mine"])), folder / "chronicles.html")
    return workspace, receipts
