"""Reads csv and tsv."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from itertools import chain, islice, tee

import numpy as np
import pyarrow.compute as pc
from charset_normalizer import from_bytes

from faultlore.errors import InputError
from faultlore.tables.grid import Grid, build_grid
from faultlore.tables.limits import MAX_CELLS, MAX_ROWS, long_cell

__all__ = ["decode", "read_delimited", "text_lines"]

_DELIMITERS = ",;\t|"
# What spreadsheet programs write in the languages that the shipped headers cover.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\r\n"])"?\1*(?:\r\n?|\n)', re.IGNORECASE)
_RULE = r"^([-=+_]{4,}|```\w*)$"
_LINE_END = re.compile(r"\r\n?|\n")
_BLOCK_CHARACTERS = 1 << 20
_LONGEST_LINE = 10_000_000
_ROWS_KEPT = 1024
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 300
_STRAY_NULS = 3  # databases leave a few; more mean a binary file


def read_delimited(text: str) -> Grid:
    """The cells of a file's text."""
    if text.startswith("%PDF") or text.count("\0") > _STRAY_NULS:
        raise InputError(
            "this is no csv, tsv, xlsx, xlsm, xls or ods file; open it in a spreadsheet "
            "program and save it as one of those, or name its --encoding"
        )
    text = text.replace("\0", "")
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _regularity(text[:_SAMPLE_CHARACTERS], mark))
    if len(text) > MAX_CELLS and text.count(delimiter) > MAX_CELLS:
        raise InputError(f"the file has more than {MAX_CELLS:,} cells; split it")
    unreadable: dict[int, str] = {}
    grid = build_grid(None, _records(text, delimiter, unreadable))
    return replace(_without_rules(grid), unreadable=unreadable)


def _without_rules(grid: Grid) -> Grid:
    """A printed list, such as SAP's, is framed by lines of dashes."""
    if not grid.columns:
        return grid
    short = np.flatnonzero(grid.fields == 1)
    is_rule = pc.match_substring_regex(grid.columns[0].take(short), _RULE)
    kept = np.ones(len(grid.rows), bool)
    kept[short[np.asarray(is_rule)]] = False
    return grid if kept.all() else grid.keep(kept)


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    if encoding is None:
        guesses = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
        # Other text is valid UTF-8 only by rare accident, however well it scores.
        utf8 = (own for own in guesses if own.encoding == "utf_8" and b"\0" not in data)
        guess = next(utf8, None) or guesses.best()
        if guess is None:
            raise InputError("this is no spreadsheet, or its encoding is unusual; use --encoding")
        return str(guess).removeprefix("\ufeff"), guess.encoding.replace("_", "-")
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError:
        raise InputError(f'"{encoding}" is no encoding; try utf-8, cp1252 or gb18030') from None
    except UnicodeError as error:
        raise InputError(f"the file is not {encoding} ({error}); try another --encoding") from None


def text_lines(text: str) -> Iterator[str]:
    """Each line with its end, which may be that of any system."""
    if len(text) > MAX_ROWS and max(map(text.count, "\r\n")) > MAX_ROWS:
        raise InputError(f"the file has more than {MAX_ROWS:,} lines; split it")
    return chain.from_iterable(io.StringIO(block, newline="") for block in _blocks(text))


def _blocks(text: str) -> Iterator[str]:
    """Whole lines, a few at a time, since a StringIO takes four bytes a character."""
    start = 0
    while start < len(text):
        least = start + _BLOCK_CHARACTERS
        end = _LINE_END.search(text, least, least + _LONGEST_LINE)
        if not end and len(text) > least + _LONGEST_LINE:
            raise InputError(f"a line has more than {_LONGEST_LINE:,} characters")
        stop = end.end() if end else len(text)
        yield text[start:stop]
        start = stop


def _regularity(sample: str, delimiter: str) -> int:
    """How many delimiters lie in rows of one width; 0 if most rows have none."""
    rows = islice(_records(sample, delimiter, {}), _SAMPLE_ROWS)
    widths = Counter(len(row) for row in rows if row)
    if widths[1] > 0.8 * widths.total():
        return 0
    return max(((width - 1) * count for width, count in widths.items()), default=0)


def _records(text: str, delimiter: str, unreadable: dict[int, str]) -> Iterator[list[str]]:
    """Each record. A quote that is never closed spoils its own line and no other."""
    (behind,) = tee(text_lines(text), 1)  # it trails the reader, to go back to after an error
    row = 0
    while True:
        reader = csv.reader(copy(behind), delimiter=delimiter, skipinitialspace=True, strict=True)
        done = passed = 0
        try:
            for record in reader:
                done, row = reader.line_num, row + 1
                yield record
                if done - passed > _ROWS_KEPT:
                    next(islice(behind, done - passed - 1, None))
                    passed = done
            return
        except csv.Error:
            line, row = next(islice(behind, done - passed, None)), row + 1
        if len(line) > csv.field_size_limit():
            raise long_cell(f"row {row}")
        if line.count('"') % 2:
            unreadable[row] = "a quotation mark opens a cell and nothing closes it"
            yield [line]
        else:
            yield next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
