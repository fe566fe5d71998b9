"""Reads Unicode files: corpora, recipes, settings and JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.limits import MAX_FILE_BYTES, check_size

__all__ = ["json_lines", "read_text"]


def read_text(file: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text, with its line ends as they are, since offsets count them."""
    try:
        check_size(file, limit)
        data = file.read_bytes()
        return data.decode(json.detect_encoding(data))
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
        except (ValueError, RecursionError) as error:
            raise InputError(f"bad JSON: {error.args[0]}", file, f"line {number}") from error
