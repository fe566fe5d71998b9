"""Gives each role its columns, by their headers and by what stands under them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

import pyarrow as pa

from faultlore.errors import InputError
from faultlore.tables.grid import column_letter
from faultlore.tables.headers import Header
from faultlore.tables.matching import Match, Strength
from faultlore.tables.table import Column
from faultlore.tables.words import squash

__all__ = ["choose_columns"]

_SAMPLE = 200
_NUMBER = re.compile(r"[\d\W]*\d[\d\W]*")
_CODE = re.compile(r"[A-Za-z]{0,4}[\W_]?[\d\W]*\d[\d\W]*[A-Za-z]{0,3}[\d\W]*|[A-Z]")
_GRADE = re.compile(
    r"(\d+|[IVX]+|[A-E])\s*[-–:=.(（].*|\d+ .*|[^\s\u3400-\u9fff]{1,14}|.{1,3}|.{1,4} .{1,4}"
)


class _Content(Enum):
    EMPTY = auto()
    NUMBERS = auto()
    CODES = auto()
    GRADES = auto()
    PROSE = auto()


# How well each content suits a role; a content that is not listed rules the column out.
_AS_NUMBERS = {_Content.NUMBERS: 3, _Content.CODES: 2, _Content.GRADES: 2, _Content.EMPTY: 1}
_AS_TEXT = {_Content.PROSE: 3, _Content.GRADES: 3, _Content.EMPTY: 1}
_AS_TEXT_UNDER_ITS_NAME = _AS_TEXT | {_Content.CODES: 2, _Content.NUMBERS: 0}


class _Candidate(NamedTuple):
    column: int
    match: Match
    fit: int


def choose_columns(
    header: Header, cells: Sequence[pa.Array], unwanted: Collection[str]
) -> dict[str, list[Column]]:
    """The columns of each role that has any, but for the roles in `unwanted`."""
    texts = header.texts
    taken = {index for indexes in header.named.values() for index in indexes}
    candidates: dict[str, list[_Candidate]] = {}
    pivot = min(header.required_columns, default=len(texts))
    for index, matches in enumerate(header.matches):
        if matches and index not in taken and not _is_padding(index, texts, cells):
            content = _content(cells[index])
            fitting = [
                _Candidate(index, match, fit)
                for match in _by_position(matches, index <= pivot)
                if (fit := _fit(match, content)) is not None
            ]
            if fitting:
                best = max(fitting, key=lambda candidate: candidate.fit > 0)
                candidates.setdefault(best.match.role.name, []).append(best)
    # A column headed "F" is a rating only in the company of other ratings.
    if sum(own[0].match.role.holds_numbers for own in candidates.values()) < 2:
        candidates = {
            role: [c for c in own if c.match.length > 1 or not c.match.role.holds_numbers]
            for role, own in candidates.items()
        }
    chosen = {
        role: _choose(own, texts, cells)
        for role, own in candidates.items()
        if own and role not in header.named and role not in unwanted
    }
    in_order = sorted((chosen | header.named).items(), key=lambda entry: entry[1])
    return {role: [Column(index, texts[index]) for index in indexes] for role, indexes in in_order}


def _by_position(matches: list[Match], on_the_left: bool) -> list[Match]:
    """The header "Next higher level" is an item before the failure mode, and an effect after it."""
    leading = [m for m in matches if m.role.leads and m.strength is Strength.WHOLE]
    if on_the_left:
        return leading + matches if matches[0].role.repeats else matches
    return [m for m in matches if not m.role.leads] + leading


def _is_empty(cells: pa.Array) -> bool:
    return bool(cells.null_count == len(cells))


def _is_padding(index: int, texts: Sequence[str], cells: Sequence[pa.Array]) -> bool:
    """Whether the column is the empty part of a header that is merged across columns."""
    return index > 0 and texts[index] == texts[index - 1] and _is_empty(cells[index])


def _content(cells: pa.Array) -> _Content:
    kinds = Counter(map(_cell_content, cells.drop_null()[:_SAMPLE].to_pylist()))
    if not kinds:
        return _Content.EMPTY
    if kinds[_Content.NUMBERS] >= kinds.total() / 2:
        return _Content.NUMBERS
    if kinds[_Content.PROSE] > max(kinds.total() / 3, kinds[_Content.NUMBERS]):
        return _Content.PROSE
    return _Content.CODES if kinds[_Content.CODES] > kinds.total() / 2 else _Content.GRADES


def _cell_content(cell: str) -> _Content:
    if len(cell) <= 40:
        if _NUMBER.fullmatch(cell):
            return _Content.NUMBERS
        if _CODE.fullmatch(cell):
            return _Content.CODES
        if _GRADE.fullmatch(cell):
            return _Content.GRADES
    return _Content.PROSE


def _fit(match: Match, content: _Content) -> int | None:
    if match.role.holds_numbers:
        if content is _Content.CODES and match.length == 1:
            return None  # Y or N under the H, S, E and O of an RCM decision sheet
        return _AS_NUMBERS.get(content)
    if match.role.holds_text:
        is_named = match.strength is not Strength.INSIDE
        return (_AS_TEXT_UNDER_ITS_NAME if is_named else _AS_TEXT).get(content)
    return 1 if content is _Content.EMPTY else 3


def _choose(own: list[_Candidate], texts: Sequence[str], cells: Sequence[pa.Array]) -> list[int]:
    role = own[0].match.role
    own = [candidate for candidate in own if candidate.fit] or own[:1]
    strong = [candidate for candidate in own if candidate.match.strength > Strength.WEAK]
    if role.repeats:
        return _side_by_side([c.column for c in strong or own], texts, cells)
    if role.takes_first:
        phrases = list(map(squash, role.preferred_headers))
        preferred = [c for c in strong if any(p in squash(texts[c.column]) for p in phrases)]
        return [max(preferred or strong or own, key=lambda candidate: candidate.fit).column]

    def rank(candidate: _Candidate) -> tuple[int, int, int]:
        _, strength, length = candidate.match
        return strength, candidate.fit, length if strength is Strength.INSIDE else 0

    first, *rivals = (c.column for c in own if rank(c) == max(map(rank, own)))
    if rivals := [index for index in rivals if not cells[index].equals(cells[first])]:
        tied = [first, *rivals]
        found = " and ".join(f'"{texts[i]}" (column {column_letter(i)})' for i in tied)
        choice = column_letter(first) if texts.count(texts[first]) > 1 else texts[first]
        raise InputError(
            f"{found} could each be the {role.name.replace('_', ' ')}; "
            f'choose one, for example with --column "{role.name}={choice}"'
        )
    return [first]


def _side_by_side(indexes: list[int], texts: Sequence[str], cells: Sequence[pa.Array]) -> list[int]:
    """The columns up to an empty one that sets a legend apart from the table."""
    for index in range(indexes[0], indexes[-1]):
        if not texts[index] and _is_empty(cells[index]):
            beyond = [other for other in indexes if other > index]
            if any(texts[other] for other in range(beyond[0] + 3, len(texts))):
                continue  # too wide for a legend: a spacer inside the table
            return [other for other in indexes if other < index]
    return indexes
