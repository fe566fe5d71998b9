"""What the extractors find in a file, with no graph built."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from warnings import warn

from faultlore.errors import InputError
from faultlore.shipped import SHIPPED
from faultlore.tables import column_roles
from faultlore.tables.lines import read_texts
from faultlore.workspace.kinds.base import read_options
from faultlore.workspace.knowledge import Knowledge

__all__ = ["extract"]


def extract(
    kind: str,
    file: Path | str,
    knowledge: Knowledge | None = None,
    *,
    model: Path | None = None,
    note: Callable[[str], None] = warn,
    **options: Any,
) -> Iterator[dict[str, Any]]:
    """A dictionary for each record, in input order; `note` hears of rows that are set aside."""
    known = knowledge or Knowledge(SHIPPED)
    if kind == "manual":
        from faultlore.manuals.reading import ManualReader

        reader = ManualReader.of(known.graph, known.root, model)
        return (each.to_json() for each in reader.read(Path(file), options.get("encoding")))
    if kind not in ("work-orders", "fault-logs"):
        raise InputError(
            f"nothing is extracted from {kind!r}; use work-orders, fault-logs or manual"
        )
    roles = column_roles(known.graph, kind)
    read = read_texts(Path(file), roles, read_options(options))
    for row in read.set_aside:
        note(f"{file}: set aside, row {row.row}: {row.reason}")
    texts = [text or "" for table in read.tables for text in table.values("text").to_pylist()]
    rows = [row for table in read.tables for row in table.rows.tolist()]
    found = _lines(kind, texts, known, model)
    return (line | {"row": row} for line, row in zip(found, rows, strict=True))


def _lines(
    kind: str, texts: list[str], known: Knowledge, model: Path | None
) -> Iterator[dict[str, Any]]:
    if kind == "fault-logs":
        from faultlore.faultlogs.reading import LogReader

        return (
            record.to_json()
            for record, _ in LogReader.of(known.graph, known.root, model).read(texts)
        )
    from faultlore.workorders.extraction import Extractor
    from faultlore.workorders.settings import read_settings

    extractor = Extractor(read_settings(known.graph, known.root, tagger=model))
    return (each.to_json() for each in extractor(texts))
