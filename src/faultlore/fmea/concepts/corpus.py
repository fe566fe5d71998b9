"""Labelled worksheets, in the format that corpora/fmea/README.md describes."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from faultlore.errors import InputError
from faultlore.fmea.concepts.scheme import Scheme
from faultlore.rdf.terms import local_name
from faultlore.text.language import languages

__all__ = ["COLUMNS", "Document", "LabelledCell", "Row", "read_corpus"]

COLUMNS = ("cause", "failure_mode", "effect")


@dataclass(frozen=True)
class LabelledCell:
    """A text with its classes' terms; `merged` is the kind of merge, or empty."""

    text: str
    classes: frozenset[str]
    merged: str = ""


Row = tuple[LabelledCell | None, ...]


@dataclass(frozen=True)
class Document:
    """One worksheet; each row holds a cause, a failure mode and an effect, or None for a blank."""

    name: str
    scheme: str
    language: str
    rows: tuple[Row, ...]

    @property
    def cells(self) -> list[LabelledCell]:
        """The first cell with each text."""
        return list({cell.text: cell for row in self.rows[::-1] for cell in row if cell}.values())

    def without(self, texts: set[str]) -> "Document":
        """The document with these texts blanked."""
        rows = (tuple(None if c and c.text in texts else c for c in row) for row in self.rows)
        return replace(self, rows=tuple(rows))


def read_corpus(paths: Sequence[Path], schemes: Sequence[Scheme]) -> list[Document]:
    """The documents of files and of folders' .psv files, each in the scheme with its classes."""
    documents = []
    for file in (f for p in paths for f in (sorted(p.glob("*.psv")) if p.is_dir() else [p])):
        by_document = defaultdict(list)
        for place, record in _records(file):
            by_document[record["document"]].append((place, record))
        for name, records in by_document.items():
            used = {n for _, record in records for c in COLUMNS for n in _class_names(record, c)}
            scheme = max(schemes, key=lambda each: len(used & {*map(local_name, each.classes)}))
            rows = tuple(_row(record, scheme, file, place) for place, record in records)
            if spoken := Counter(languages([cell.text for row in rows for cell in row if cell])):
                documents.append(Document(name, scheme.term, spoken.most_common(1)[0][0], rows))
    if not documents:
        raise InputError("there are no labelled cells; name a .psv file or a folder of them")
    return documents


def _records(file: Path) -> Iterator[tuple[str, dict[str, str]]]:
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot read it as a UTF-8 text file: {error}", file) from error
    reader = csv.DictReader(lines, delimiter="|", quoting=csv.QUOTE_NONE)
    needed = ["document", *(f"{column}{end}" for column in COLUMNS for end in ("", "_classes"))]
    if lacking := [name for name in needed if name not in (reader.fieldnames or ())]:
        raise InputError(f"the header, separated by |, lacks {', '.join(lacking)}", file, "row 1")
    for record in reader:
        place = f"row {reader.line_num}"
        if None in record or None in record.values():
            raise InputError("the row does not have as many fields as the header", file, place)
        yield place, record


def _class_names(record: dict[str, str], column: str) -> list[str]:
    return [name.strip() for name in record[f"{column}_classes"].split("+")]


def _row(record: dict[str, str], scheme: Scheme, file: Path, place: str) -> Row:
    terms = {local_name(term): term for term in scheme.classes}
    cells: list[LabelledCell | None] = []
    for column in COLUMNS:
        names = _class_names(record, column)
        if not record[column].strip():
            cells.append(None)
            continue
        if unknown := [name for name in names if name not in terms]:
            raise InputError(
                f"'{unknown[0]}' is no class of the scheme '{scheme.name}', which has"
                f" {', '.join(terms)}; correct it, or add the class to the ontology",
                file,
                place,
            )
        classes = frozenset(terms[name] for name in names)
        merged = record.get(f"{column}_merged", "").strip()
        cells.append(LabelledCell(record[column].strip(), classes, merged))
    return tuple(cells)
