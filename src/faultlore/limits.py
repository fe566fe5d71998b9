"""The limits that several readers share. docs/limits.md lists all that there are."""

from pathlib import Path

from faultlore.errors import InputError

__all__ = [
    "MAX_DEPTH",
    "MAX_FILE_BYTES",
    "MAX_MANUAL_BYTES",
    "MAX_RDF_BYTES",
    "MAX_TYPED_BYTES",
    "check_size",
    "check_source_size",
    "megabytes",
]

MAX_FILE_BYTES = 2_000_000_000  # an Arrow column of text holds little more
MAX_MANUAL_BYTES = 500_000_000
MAX_RDF_BYTES = 5_000_000_000
MAX_TYPED_BYTES = 10_000_000
"""Of what people type: rules, queries and settings."""
MAX_DEPTH = 100


def check_size(file: Path, limit: int = MAX_FILE_BYTES) -> None:
    """Refuse a file that is too large, without opening it."""
    if file.stat().st_size > limit:
        raise InputError(f"the file is larger than {megabytes(limit)}; split it", file)


def check_source_size(file: Path, kind: str) -> None:
    """Refuse a file that the reader of its kind would, before it is copied."""
    check_size(file, {"rdf": MAX_RDF_BYTES, "manual": MAX_MANUAL_BYTES}.get(kind, MAX_FILE_BYTES))


def megabytes(size: int) -> str:
    """A limit in bytes, as messages give it."""
    return f"{size // 10**6:,} MB"
