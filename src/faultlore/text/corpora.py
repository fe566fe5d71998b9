"""Reads labelled texts: our JSON Lines, doccano's, MaintIE's JSON, and brat's standoff files."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any
from zlib import crc32

from faultlore.errors import InputError
from faultlore.text.annotated import Annotated, Entity, Relation
from faultlore.text.files import json_lines, read_text
from faultlore.text.tagger.labels import Labels

__all__ = ["in_first_half", "read_corpus"]

_BRAT_ENTITY = re.compile(r"(T\d+)\t(\S+) (\d+) (?:\d+;\d+ )*(\d+)(?:\t|$)")
_BRAT_RELATION = re.compile(r"R\d+\t(\S+) \w+:(T\d+) \w+:(T\d+)")


def read_corpus(path: Path, labels: Labels) -> list[Annotated]:
    """The records of a file, or of a folder of brat files; all types must be among the labels."""
    records = []
    for file, place, raw in _raw_records(path):
        try:
            record = _record(raw)
            fault = next(_faults(record, labels), None)
        except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
            fault = (
                f"this is not a labelled text ({error!r}). Each needs `text`, and `entities` with"
                " `start`, `end` and `type`, or the same as doccano exports it"
            )
        if fault:
            raise InputError(fault, file, place)
        records.append(record)
    if not records:
        raise InputError("there are no labelled texts here", path)
    return records


def in_first_half(text: str) -> bool:
    """Splits any corpus in two, the same way each time."""
    return crc32(text.lower().encode()) % 2 == 0


def _raw_records(path: Path) -> Iterator[tuple[Path, str | None, Any]]:
    if path.is_dir() or path.suffix == ".ann":
        for file in sorted(path.rglob("*.ann")) if path.is_dir() else [path]:
            yield file, None, _brat(file)
    elif (text := read_text(path)).lstrip().startswith("["):
        try:
            yield from ((path, f"record {n}", raw) for n, raw in enumerate(json.loads(text), 1))
        except json.JSONDecodeError as error:
            raise InputError(f"bad JSON: {error.msg}", path, f"line {error.lineno}") from error
    else:
        yield from ((path, f"line {line}", raw) for line, raw in json_lines(path))


def _brat(file: Path) -> dict[str, Any]:
    """A pair of brat files as doccano would export it; a span with gaps becomes one span."""
    entities, relations = [], []
    for number, line in enumerate(read_text(file).splitlines(), 1):
        if found := _BRAT_ENTITY.match(line):
            name, kind, start, end = found.groups()
            entities.append(
                {"id": name, "label": kind, "start_offset": int(start), "end_offset": int(end)}
            )
        elif found := _BRAT_RELATION.match(line):
            relations.append(dict(zip(("type", "from_id", "to_id"), found.groups(), strict=True)))
        elif line.startswith(("T", "R")):
            raise InputError("this is not a brat entity or relation", file, f"line {number}")
    text = read_text(file.with_suffix(".txt"))
    return {"text": text, "entities": entities, "relations": relations}


def _record(raw: dict[str, Any]) -> Annotated:
    if "tokens" in raw and "entities" in raw:
        return _from_tokens(raw)
    if "entities" not in raw:
        spans = raw["labels"] if "labels" in raw else raw["label"]
        return Annotated(raw["text"], tuple(Entity(*span) for span in spans))
    if not any("start_offset" in entity for entity in raw["entities"]):
        return Annotated.from_json(raw)
    position = {entity.get("id"): n for n, entity in enumerate(raw["entities"])}
    return Annotated(
        raw["text"],
        tuple(Entity(e["start_offset"], e["end_offset"], e["label"]) for e in raw["entities"]),
        tuple(
            Relation(position[r["from_id"]], position[r["to_id"]], r["type"])
            for r in raw.get("relations", ())
        ),
    )


def _from_tokens(raw: dict[str, Any]) -> Annotated:
    """MaintIE counts tokens, and writes a type as its whole path."""
    starts = list(accumulate((len(token) + 1 for token in raw["tokens"]), initial=0))
    return Annotated(
        " ".join(raw["tokens"]),
        tuple(
            Entity(starts[e["start"]], starts[e["end"]] - 1, e["type"].split("/")[-1])
            for e in raw["entities"]
        ),
        tuple(
            Relation(r["head"], r["tail"], r["type"].split("/")[-1])
            for r in raw.get("relations", ())
        ),
    )


def _faults(record: Annotated, labels: Labels) -> Iterator[str]:
    for entity in record.entities:
        if (
            not 0 <= entity.start < entity.end <= len(record.text)
            or record.phrase(entity).isspace()
        ):
            yield f"the span {entity.start} to {entity.end} covers no words of the text"
        if entity.type not in labels.lineages:
            yield f"the type {entity.type} is not known; add it to the ontology as a subclass"
    for relation in record.relations:
        if not {relation.head, relation.tail} <= set(range(len(record.entities))):
            yield f"a {relation.type} relation points at an entity that is not there"
        if relation.type not in labels.joins:
            yield f"the relation {relation.type} is not one of {', '.join(labels.joins)}"
