"""Reads a PDF's text as lines, in the order that a person would."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from math import hypot
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from faultlore.errors import InputError
from faultlore.manuals.lines import Line

__all__ = ["MAX_PAGES", "read_pdf"]

MAX_PAGES = 10_000
_LETTERS_A_PAGE = 20  # a scan has fewer, from a stamp or a page number
_WIDE_GAP = 2.5  # times the size of the type
_COLUMN_LINES = 5
_NUMBERED = re.compile(r"\(?\d\d?[.)]? +[A-Z][a-z]+ \w")


@dataclass(slots=True)
class _Run:
    """Letters that follow each other on one baseline."""

    text: str
    left: float
    right: float
    base: float
    size: float
    is_bold: bool


def read_pdf(data: bytes) -> list[Line]:
    """Every page's lines."""
    try:
        with pdfium.PdfDocument(data) as document:
            pages = len(document)
            if pages > MAX_PAGES:
                raise InputError(f"it has over {MAX_PAGES:,} pages; split it")
            lines = [line for n in range(pages) for line in _lines(document[n], n + 1)]
    except pdfium.PdfiumError as error:
        raise InputError(f"cannot read the PDF; is it damaged, or locked? {error}") from None
    if sum(len(line.text) for line in lines) < _LETTERS_A_PAGE * pages:
        raise InputError(
            "this PDF is a scan with no text in it; run it through OCR (ocrmypdf does that), "
            "and add the result"
        )
    return lines


def _lines(page: Any, number: int) -> Iterator[Line]:
    rows: list[list[_Run]] = []
    for run in sorted(_runs(page), key=lambda run: run.base):
        if rows and run.base - rows[-1][0].base < 0.5 * max(run.size, rows[-1][0].size):
            rows[-1].append(run)
        else:
            rows.append([run])
    above = None
    for row in _in_columns(
        [sorted(row, key=lambda run: run.left) for row in rows], page.get_width()
    ):
        cells = [replace(row[0])]
        for run in row[1:]:
            if (gap := run.left - cells[-1].right) > _WIDE_GAP * run.size:
                cells.append(replace(run))
            else:
                cells[-1].text += " " * (gap > 0.1 * run.size) + run.text
                cells[-1].right = run.right
        main = max(row, key=lambda run: len(run.text))
        yield Line(
            tuple((cell.left, " ".join(cell.text.split())) for cell in _unboxed(cells)),
            number,
            main.base,
            main.size,
            all(run.is_bold for run in row),
            above is None or not 0 < main.base - above < 1.65 * main.size,
        )
        above = main.base


def _unboxed(cells: list[_Run]) -> list[_Run]:
    """A scanner reads the sides of a box around a heading as letters."""
    cells = [cell for cell in cells if cell.text.strip() not in "I|"] or cells
    cells[0].text = re.sub(r"^[I|] +(?=\d+-\d|[a-z]\. )", "", cells[0].text)
    return cells


def _runs(page: Any) -> Iterator[_Run]:
    text, height = page.get_textpage(), page.get_height()
    x, y, box, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
    font = ctypes.create_string_buffer(128)
    run = None
    for index in range(text.count_chars()):
        letter = (
            chr(raw.FPDFText_GetUnicode(text, index)).replace("\x02", "-").replace("\ufffe", "-")
        )
        if letter.isspace() or not letter.isprintable():
            if run:
                run.text += " " if letter.isspace() else "•"  # symbol fonts draw bullets so
            continue
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetLooseCharBox(text, index, box)
        base = height - y.value
        if (
            run
            and abs(base - run.base) < 0.4 * run.size
            and -run.size < x.value - run.right < run.size
        ):
            run.text += letter
            run.right = box.right
            if not (run.is_bold and run.text[-2].isspace()):
                continue
            raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
            run.is_bold = b"bold" in font.value.lower()
            continue
        if run:
            yield run
        raw.FPDFText_GetMatrix(text, index, matrix)
        raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
        size = raw.FPDFText_GetFontSize(text, index) * hypot(matrix.c, matrix.d)
        is_upright = abs(matrix.b) <= 0.1 * abs(matrix.a)  # margins and watermarks are not
        is_bold = b"bold" in font.value.lower()
        run = _Run(letter, x.value, box.right, base, max(size, 1), is_bold) if is_upright else None
    if run:
        yield run


def _in_columns(rows: list[list[_Run]], width: float) -> Iterator[list[_Run]]:
    """Where running text stands in two columns, the left one comes first."""

    def crosses(row: list[_Run], gutter: float) -> bool:
        return any(run.left < gutter < run.right for run in row)

    gutters = [width * share / 100 for share in range(42, 59)]
    gutter = min(
        gutters, key=lambda at: (sum(crosses(row, at) for row in rows), abs(at - width / 2))
    )
    for is_wide, group in groupby(rows, key=lambda row: crosses(row, gutter)):
        band = list(group)
        sides = [
            [part for row in band if (part := [r for r in row if (r.left < gutter) == is_left])]
            for is_left in (True, False)
        ]
        if not is_wide and all(_is_column(side, width) for side in sides):
            yield from (*sides[0], *sides[1])
        else:
            yield from band


def _is_column(rows: list[list[_Run]], width: float) -> bool:
    """Running text fills its column, or else has numbered steps; a table's cells do neither."""
    filled = sum(sum(run.right - run.left for run in row) > 0.27 * width for row in rows)
    numbered = sum(bool(_NUMBERED.match(" ".join(run.text for run in row))) for row in rows)
    return filled >= max(_COLUMN_LINES, 0.3 * len(rows)) or (
        numbered > 1 and len(rows) >= _COLUMN_LINES
    )
