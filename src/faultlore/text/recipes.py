"""Reads a model's recipe from TOML."""

import os
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from faultlore.errors import InputError
from faultlore.text.files import read_text

__all__ = ["read_recipe"]

RecipeT = TypeVar("RecipeT")

_PATHS = ("file", "dev", "start")


def read_recipe(file: Path, kind: type[RecipeT]) -> RecipeT:
    """The dataclass that a file describes. Paths start at its folder, or at a $VARIABLE."""

    def placed(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: placed(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [placed(item, key) for item in value]
        if key not in _PATHS or not isinstance(value, str):
            return value
        if (path := os.path.expandvars(value)).startswith("$"):
            raise InputError(
                f"set {path[1:].partition('/')[0]} to the folder that holds {value}", file
            )
        return file.parent / path

    try:
        return TypeAdapter(kind).validate_python(
            placed(tomllib.loads(read_text(file))), extra="forbid"
        )
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error), file) from error
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(first["msg"].lower(), file, ".".join(map(str, first["loc"]))) from error
