"""The competency questions: queries that run by name."""

import json
import os.path
import re
from dataclasses import dataclass
from pathlib import Path

from faultlore.errors import InputError
from faultlore.limits import MAX_TYPED_BYTES, check_size
from faultlore.shipped import SHIPPED

__all__ = ["QUERIES", "NamedQuery", "find_query", "named_queries", "query_files", "query_text"]

QUERIES = "queries"


@dataclass(frozen=True)
class NamedQuery:
    """A .rq file; `question` is its first line, if that is a comment."""

    name: str
    question: str
    sparql: str


def query_files(root: Path) -> dict[str, Path]:
    """By name: the shipped ones, and over them the workspace's."""
    return {f.stem: f for folder in (SHIPPED, root) for f in (folder / QUERIES).glob("*.rq")}


def named_queries(root: Path) -> list[NamedQuery]:
    """All of them; one that cannot be read has the cause for its question."""
    found = []
    for name, file in sorted(query_files(root).items()):
        try:
            text = _read(file, file.name)
        except InputError as error:
            text = f"# {error}"
        first = text.lstrip().partition("\n")[0]
        found.append(NamedQuery(name, first[1:].strip() if first.startswith("#") else "", text))
    return found


def find_query(given: Path | str, root: Path) -> tuple[str, str | None]:
    """The text of a file, of a question by its name, or as given; and the file that it is from."""
    given = str(given)
    # Unlike Path.is_file, this takes a query that is too long for a name.
    file = Path(given) if os.path.isfile(given) else query_files(root).get(given)  # noqa: PTH113
    if file:
        return _read(file, str(file)), str(file)
    if "{" not in given and not re.search(r"(?i)\bdescribe\s", given):
        raise InputError(
            "is neither a file nor a SPARQL query, nor listed by `faultlore query`", given
        )
    return given, None


def _read(file: Path, name: str) -> str:
    check_size(file, MAX_TYPED_BYTES)
    return query_text(file.read_bytes(), name)


def query_text(content: bytes, name: str) -> str:
    """A saved query as text."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise InputError("is not UTF-8; save the query as that", name) from error
