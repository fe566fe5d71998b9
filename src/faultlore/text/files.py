"""Reads the UTF-8 files that programs write: corpora, recipes and JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from faultlore.errors import InputError

__all__ = ["json_lines", "read_text"]


def read_text(file: Path) -> str:
    """The file's text, with its line ends as they are, since offsets count them."""
    try:
        return file.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", file) from error
    except UnicodeDecodeError as error:
        raise InputError("save the file as UTF-8", file, f"byte {error.start}") from error


def json_lines(file: Path) -> Iterator[tuple[int, Any]]:
    """Each line that is not blank, with its number."""
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"bad JSON: {error.msg}", file, f"line {number}") from error
