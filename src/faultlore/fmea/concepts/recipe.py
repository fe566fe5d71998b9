"""How a cell model is trained."""

import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.fmea.concepts.model import ENCODER

__all__ = ["ARCHITECTURES", "Recipe", "read_recipe"]

ARCHITECTURES = (ENCODER, "lstm", "gru", "bilstm", "bigru")


@dataclass(frozen=True)
class Recipe:
    """The settings of a training run; docs/fmea-models.md explains each."""

    corpus: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    held_out: tuple[str, ...] = ()
    architecture: str = ENCODER
    encoder: str = ""
    rank: int = 16
    epochs: int = 0  # as many as the architecture usually needs
    learning_rate: float = 0.002
    anchor: float = 1.0
    composed: float = 0.15
    teacher: str = ""
    variations: int = 8
    seed: int = 0

    def __post_init__(self) -> None:
        if self.architecture not in ARCHITECTURES:
            known = ", ".join(ARCHITECTURES)
            raise InputError(f"there is no architecture '{self.architecture}'; choose from {known}")
        if self.epochs < 0 or self.rank < 1:
            raise InputError("a recipe's epochs and rank must be positive")


def read_recipe(file: Path) -> Recipe:
    """A recipe from TOML; its corpus and its teacher are relative to the file."""
    try:
        given: dict[str, Any] = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the recipe: {error}", file) from error
    kinds: dict[str, type] = {field.name: type(field.default) for field in fields(Recipe)}
    written = {tuple: (list,), float: (float, int), int: (int,), str: (str,)}
    for name, value in given.items():
        if name not in kinds:
            raise InputError(f"there is no setting '{name}'; use {', '.join(kinds)}", file)
        if not isinstance(value, written[kinds[name]]):
            raise InputError(f"'{name}' must be of type {written[kinds[name]][0].__name__}", file)
    given["corpus"] = [str(file.parent / str(path)) for path in given.get("corpus", ())]
    if given.get("teacher"):
        given["teacher"] = str(file.parent / given["teacher"])
    return Recipe(**{name: kinds[name](value) for name, value in given.items()})
