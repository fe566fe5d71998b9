"""Finds the header rows of a sheet, wherever they are and however many rows they take."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from faultlore.tables.grid import Grid, column_letter
from faultlore.tables.matching import HeaderMatcher, Match, Strength
from faultlore.tables.words import squash

__all__ = ["Header", "HeaderFinder"]

SEARCHED_ROWS = 200
_TALLEST = 4
_SAMPLED_ROWS = 3
_LAST_ROWS = 60
_WEIGHTS = {Strength.WEAK: 0.7, Strength.INSIDE: 0.5, Strength.WHOLE: 1.0}
_FIGURE = re.compile(r"[\d\W]*\d[\d\W]*(T[\d\W]+Z?)?")


@dataclass(frozen=True)
class Header:
    """Header rows, as positions in the grid, and what each column's header can mean."""

    start: int
    stop: int
    parts: list[tuple[str, ...]]
    matches: list[list[Match]]
    named: dict[str, list[int]]
    score: float
    missing: list[str]

    @property
    def texts(self) -> tuple[str, ...]:
        """Each column's header on one line."""
        return tuple(" ".join(" ".join(parts).split()) for parts in self.parts)

    @property
    def required_columns(self) -> list[int]:
        """The columns whose headers most likely mean a required role."""
        return [i for i, found in enumerate(self.matches) if found and found[0].role.required]

    @property
    def sure_roles(self) -> set[str]:
        """The roles that some header names outright."""
        firsts = (matches[0] for matches in self.matches if matches)
        return {match.role.name for match in firsts if match.strength is not Strength.INSIDE}


class HeaderFinder:
    """Looks for headers in one sheet. `named` holds the pairs given with `--column`."""

    def __init__(self, grid: Grid, matcher: HeaderMatcher, named: Sequence[tuple[str, str]]):
        self._grid, self._matcher = grid, matcher
        self._top = grid.block(0, SEARCHED_ROWS)
        cells = {squash(cell) for row in self._top for cell in row if cell} if named else set()
        letters = {column_letter(index): index for index in range(len(grid.columns))}
        self._by_letter = [
            (role, letters[text])
            for role, text in named
            if text in letters and squash(text) not in cells
        ]
        self._by_text = [(role, squash(text)) for role, text in named if text]
        self._named_texts = {text for _, text in self._by_text}

    def best(self) -> Header | None:
        """The likeliest header, even if it lacks a required role."""
        return next(iter(self._ranked(range(len(self._top)))), None)

    def all_like(self, best: Header) -> list[Header]:
        """In order: the best header, its repeats, and the headers of other tables on the sheet."""
        texts = pa.array(sorted({part for parts in best.parts for part in parts}))
        shared = sum(
            pc.is_in(column, texts).to_numpy(zero_copy_only=False).astype(np.int16)
            for column in self._grid.columns
        )
        echoes = np.flatnonzero(shared >= min(2, len(texts))).tolist()
        headers, taken = [best], set(range(best.start, best.stop))
        height = len(self._grid.rows)
        last = range(max(height - _LAST_ROWS, 0), height)
        for header in self._ranked(sorted({*range(len(self._top)), *echoes, *last})):
            span = range(header.start, header.stop)
            if taken.isdisjoint(span) and self._starts_table(header, best):
                headers.append(header)
                taken.update(span)
        return sorted(headers, key=lambda header: header.start)

    def _starts_table(self, header: Header, best: Header) -> bool:
        if header.texts == best.texts:
            return True
        if header.missing:
            return header.start > best.start and self._starts_legend(header, best)
        named = sum(bool(matches) for matches in header.matches)
        if 2 * named < sum(map(bool, header.parts)) or len(header.sure_roles) < 3:
            return False
        # Above the best header, a title block must not pass for a table.
        return header.start > best.start or header.score >= best.score / 2

    def _starts_legend(self, header: Header, best: Header) -> bool:
        """Whether something else, such as a rating scale, begins here under the table."""
        rows, used = self._grid.rows, [bool(parts) for parts in header.parts]
        first = header.start - (sum(map(bool, self._row(header.start - 1))) == 1)  # its title
        if rows[header.start] - rows[first - 1] <= header.start - first + 1:
            return False  # no blank row sets it apart
        if not header.sure_roles or any(map(_is_figure, header.texts)) or sum(used) < 2:
            return False
        below = self._grid.block(header.stop, header.stop + _SAMPLED_ROWS)
        if not below or any(c and not u for row in below for c, u in zip(row, used, strict=True)):
            return False
        is_narrow = sum(used) <= sum(map(bool, best.parts)) / 2
        return is_narrow or 3 * len(header.sure_roles) >= 2 * sum(used)

    def _ranked(self, starts: Sequence[int]) -> list[Header]:
        headers = [header for start in starts for header in self._starting_at(start)]
        return sorted(headers, key=lambda h: (bool(h.missing), -h.score, h.start, -h.stop))

    def _row(self, position: int) -> Sequence[str | None]:
        return self._top[position] if position < len(self._top) else self._grid.cells(position)

    def _starting_at(self, start: int) -> Iterator[Header]:
        cells = [cell for cell in self._row(start) if cell]
        if sum(map(_is_figure, cells)) > len(cells) / 4:
            return
        stop = start + 1
        while stop < min(start + _TALLEST, len(self._grid.rows)) and self._continues(start, stop):
            stop += 1
        if stop > start + 1 and len(cells) == 1 and not self._known(cells[0]):
            return  # a title
        if (header := self._header(start, stop)).score or header.named or start == 0:
            yield header

    def _known(self, cell: str) -> bool:
        if self._named_texts and squash(cell) in self._named_texts:
            return True
        return any(match.strength is not Strength.INSIDE for match in self._matcher.match(cell))

    def _continues(self, start: int, position: int) -> bool:
        """Whether a row is still part of the header that begins at `start`."""
        number, row = self._grid.rows[position], self._row(position)
        above, cells = self._row(position - 1), [cell for cell in row if cell]
        if number > self._grid.rows[position - 1] + 1 or any(map(_is_figure, cells)):
            return False
        if row == above or any(cell and cell.endswith((":", "：")) for cell in above[:1]):
            return False
        stacks = [
            (upper, lower) for upper, lower in zip(above, row, strict=True) if lower is not None
        ]
        if all(len(cell) <= 2 and cell.isascii() for cell in cells) and all(u for u, _ in stacks):
            return False  # letters that key the columns to a manual
        known = sum(
            self._known(lower) or self._known(f"{upper or ''} {lower}")
            for upper, lower in stacks
            if any(map(str.isalpha, lower))
        )
        if len(cells) == 1:  # on the left, it heads a section: "Assembly" under "Process step"
            return bool(known) and any(above[: row.index(cells[0])])
        if 2 * known >= len(cells):
            return True
        # Sub-headers such as "Local" and "End" stand beside the main headers, not under them.
        required = self._header(start, position).required_columns
        beside = any(upper is None for upper, _ in stacks)
        return beside and bool(required) and not any(row[index] for index in required)

    def _header(self, start: int, stop: int) -> Header:
        rows = [self._spread(position) for position in range(start, stop)]
        parts = [tuple(dict.fromkeys(filter(None, column))) for column in zip(*rows, strict=True)]
        matches = [self._matcher.match_stacked(stack) for stack in parts]
        weights: dict[str, float] = {}
        for first, *_ in filter(None, matches):
            weights[first.role.name] = max(
                weights.get(first.role.name, 0), _WEIGHTS[first.strength]
            )
        named: dict[str, list[int]] = {}
        for role, text in self._by_text:
            joined = [i for i, stack in enumerate(parts) if squash(" ".join(stack)) == text]
            for index in joined or [
                i for i, stack in enumerate(parts) if text in map(squash, stack)
            ]:
                named.setdefault(role, []).append(index)
                weights[role] = 2.0
                break
        for role, index in self._by_letter:
            if parts[index]:
                named.setdefault(role, []).append(index)
        found = {match.role.name for own in matches for match in own[:1]} | set(named)
        if start and not named and sum(weights.values()) <= _WEIGHTS[Strength.INSIDE]:
            found = set()  # one word in one cell, somewhere down the sheet
        missing = [r.name for r in self._matcher.roles if r.required and r.name not in found]
        return Header(start, stop, parts, matches, named, sum(weights.values()), missing)

    def _spread(self, position: int) -> list[str | None]:
        """A row with each merged cell's text in all of its columns."""
        row, number = list(self._row(position)), self._grid.rows[position]
        for merge in self._grid.merges_by_top.get(int(number), ()):
            for index in range(merge.left + 1, min(merge.right + 1, len(row))):
                row[index] = row[index] or row[merge.left]
        return row


def _is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None
