"""Reads csv and tsv."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from charset_normalizer import from_bytes

from faultlore.errors import InputError
from faultlore.tables.grid import Grid, build_grid

__all__ = ["decode", "read_delimited"]

_DELIMITERS = ",;\t|"
# What spreadsheet programs write in the languages that the shipped headers cover.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
_MARKUP = re.compile(r"\s*(<(\?xml|!doctype|html|table)|%PDF|MIME-Version)", re.IGNORECASE)
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 300
_STRAY_NULS = 3  # databases leave a few; more mean a binary file


def read_delimited(data: bytes, encoding: str | None) -> tuple[Grid, str]:
    """The file's cells, and the encoding that they were read in."""
    text, encoding = decode(data, encoding)
    if _MARKUP.match(text) or text.count("\0") > _STRAY_NULS:
        raise InputError(
            "this is no csv, tsv, xlsx, xlsm, xls or ods file; open it in a spreadsheet "
            "program and save it as one of those, or name its --encoding"
        )
    text = text.replace("\0", "")
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _regularity(text[:_SAMPLE_CHARACTERS], mark))
    unreadable: dict[int, str] = {}
    grid = build_grid(None, _records(text, delimiter, unreadable))
    return replace(grid, unreadable=unreadable), encoding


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


def _regularity(sample: str, delimiter: str) -> int:
    """How many delimiters lie in rows of one width; 0 if most rows have none."""
    rows = islice(_records(sample, delimiter, {}), _SAMPLE_ROWS)
    widths = Counter(len(row) for row in rows if row)
    if widths[1] > 0.8 * widths.total():
        return 0
    return max(((width - 1) * count for width, count in widths.items()), default=0)


def _records(text: str, delimiter: str, unreadable: dict[int, str]) -> Iterator[list[str]]:
    """Each record. A quote that is never closed spoils its own line and no other."""
    lines = io.StringIO(text, newline="").readlines()
    start = row = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        done = 0
        try:
            for record in reader:
                done, row = reader.line_num, row + 1
                yield record
            return
        except csv.Error:
            line, row = lines[start + done], row + 1
            start += done + 1
        if len(line) > csv.field_size_limit():
            unreadable[row] = "a cell is too long to read"
            yield []
        elif line.count('"') % 2:
            unreadable[row] = "a quotation mark opens a cell and nothing closes it"
            yield [line]
        else:
            yield next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
