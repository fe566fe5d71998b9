"""A workspace's folder: its settings, and its copies of the shipped files."""

import hashlib
import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from faultlore.compute.settings import Compute
from faultlore.errors import InputError
from faultlore.files import write_file
from faultlore.limits import MAX_TYPED_BYTES
from faultlore.shipped import SHIPPED
from faultlore.store.locking import STORE
from faultlore.store.manifest import Manifest
from faultlore.text.files import read_text
from faultlore.validate.engines import DEFAULT_VALIDATOR
from faultlore.workspace.knowledge import KNOWLEDGE_FOLDERS
from faultlore.workspace.library import QUERIES

__all__ = ["CONFIG", "STORE", "Config", "Refreshed", "lay_out", "read_config"]

CONFIG = "faultlore.toml"

_CONFIG_TEXT = """\
# The concept scheme for FMEAs that are added without --scheme.
scheme = "general"

# The SHACL processor: "shacl" is the fast one, "pyshacl" the reference.
# validator = "pyshacl"

# Go on when an ontology imports one that is in no local file.
# skip_missing_imports = true

# For graphs that outgrow memory, or one machine.
# memory_limit = "2GB"
# engine = "spark"
# master = "spark://HOST:7077"
"""
_GIT_FILES = {
    ".gitignore": """\
# Kept, even where the repository ignores such files.
!/*.json
!/sources/
!/sources/**
# All that is left out here is rebuilt from the sources.
/cache/
/stages/
/lock
.faultlore-*
""",
    ".gitattributes": "# The copies keep their line ends.\n/sources/** -text\n",
}


@dataclass(frozen=True)
class Config(Compute):
    """What faultlore.toml says."""

    scheme: str = "general"
    validator: str = DEFAULT_VALIDATOR
    skip_missing_imports: bool = False


@dataclass(frozen=True)
class Refreshed:
    """What laying out a workspace did to each shipped file that was not already current."""

    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Edited here, and so left alone."""


def read_config(root: Path) -> Config:
    """The workspace's settings."""
    file = root / CONFIG
    if not file.is_file():
        cause = "this is not a workspace; make one with `faultlore init DIR`, or name one with -w"
        raise InputError(cause, root.resolve())
    try:
        settings = tomllib.loads(read_text(file, MAX_TYPED_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(str(error), file) from error
    known = vars(Config())
    for name, value in settings.items():
        if name not in known:
            raise InputError(f"{name} is not a setting; there are {', '.join(known)}", file)
        if type(value) is not type(known[name]):
            raise InputError(f"{name} needs a value such as {json.dumps(known[name])}", file)
    try:
        return Config(**settings)
    except InputError as error:
        raise InputError(error.cause, file) from None


def lay_out(root: Path) -> Refreshed:
    """Make or refresh a workspace; a file that differs from what was shipped is never touched."""
    with Manifest(root / STORE).lock:
        return _refresh(root)


def _refresh(root: Path) -> Refreshed:
    record = root / STORE / "shipped.json"
    try:
        before = dict(json.loads(record.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        before = {}  # so every file that differs counts as edited, and stays
    shipped = {
        file.relative_to(SHIPPED).as_posix(): file.read_bytes()
        for folder in (*KNOWLEDGE_FOLDERS, QUERIES)
        for file in sorted((SHIPPED / folder).rglob("*.*"))
    }
    after = {name: _hash(content) for name, content in shipped.items()}
    result = Refreshed()
    for name in sorted(before.keys() | shipped.keys()):
        file = root / name
        present = _hash(file.read_bytes()) if file.exists() else None
        if present == after.get(name):
            continue
        if present not in (None, before.get(name)):
            result.kept.append(name)
        elif name in shipped:
            write_file(file, shipped[name])
            result.written.append(name)
        else:
            file.unlink()
            result.removed.append(name)
    write_file(record, json.dumps(after, indent=1).encode())
    for name, text in _GIT_FILES.items():
        write_file(root / STORE / name, text.encode())
    if not (root / CONFIG).exists():
        write_file(root / CONFIG, _CONFIG_TEXT.encode())
    return result


def _hash(content: bytes) -> str:
    # Git on Windows changes line ends, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
