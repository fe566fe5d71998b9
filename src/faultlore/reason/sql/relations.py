"""Subqueries with estimates of their size, and the operations that make one from others."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

__all__ = ["UNIT", "Band", "Relation", "join", "joined_rows", "listed"]


@dataclass(frozen=True, eq=False)
class Relation:
    """What can follow FROM; `distinct` has each column, with about how many values it holds."""

    sql: str
    rows: float
    distinct: Mapping[str, float]
    is_guarded: bool = False
    """Whether it has been joined with the axioms that the rule applies to."""

    def values(self, column: str) -> float:
        """About how many distinct values a column holds."""
        return max(1.0, min(self.distinct[column], self.rows))

    def where(self, conditions: Collection[str], share: float = 1.0) -> "Relation":
        """The rows that meet the conditions, thought to be such a share of them."""
        if not conditions:
            return self
        sql = f"(SELECT * FROM {self.sql} AS r WHERE {' AND '.join(conditions)})"
        return replace(self, sql=sql, rows=self.rows * share)

    def keep(self, columns: Collection[str], *, unique: bool = False) -> "Relation":
        """Only these columns; repeated rows go if there seem to be many, or if `unique`."""
        kept = {column: size for column, size in self.distinct.items() if column in columns}
        if len(kept) == len(self.distinct):
            return self
        rows = min(self.rows, math.prod(map(self.values, kept)))
        unique = unique or rows < self.rows / 2
        sql = f"(SELECT {'DISTINCT ' * unique}{listed(kept)} FROM {self.sql} AS r)"
        return replace(self, sql=sql, rows=rows if unique else self.rows, distinct=kept)


UNIT = Relation("(SELECT 1 AS one)", 1, {})


@dataclass(frozen=True)
class Band:
    """Rows match only where `low <= later - earlier <= high`, as about `share` of pairs do."""

    later: str
    earlier: str
    low: float
    high: float
    share: float


def listed(columns: Iterable[str]) -> str:
    """The columns for a SELECT, which must have at least one."""
    return ", ".join(columns) or "1 AS one"


def joined_rows(a: Relation, b: Relation, band: Band | None = None) -> float:
    """About how many rows a join has."""
    shared = (max(a.values(name), b.values(name)) for name in a.distinct if name in b.distinct)
    # Columns are seldom independent, so each further one counts for less.
    selectivity = math.prod(size**0.5**at for at, size in enumerate(sorted(shared, reverse=True)))
    return float(a.rows * b.rows / selectivity * (band.share if band else 1))


def join(a: Relation, b: Relation, band: Band | None = None) -> Relation:
    """The natural join; with a band, only of rows that fall in the same or the next bucket."""
    large, small = (a, b) if a.rows >= b.rows else (b, a)
    distinct = {name: side.values(name) for side in (large, small) for name in side.distinct}
    shared = [name for name in large.distinct if name in small.distinct]
    distinct |= {name: min(large.values(name), small.values(name)) for name in shared}
    left, right = large.sql, small.sql
    if band:
        is_later = band.later in large.distinct
        own, other = (band.later, band.earlier) if is_later else (band.earlier, band.later)
        start, width = band.low if is_later else -band.high, (band.high - band.low) * 1.001
        left = f"(SELECT *, floor({own} / {width:.17e}) AS bucket FROM {left} AS r)"
        right = (
            f"(SELECT r.*, floor(({other} + {start:.17e}) / {width:.17e}) + step AS bucket "
            f"FROM {right} AS r CROSS JOIN (VALUES (0), (1)) AS v(step))"
        )
        shared.append("bucket")
    how = f"JOIN {right} AS b USING ({', '.join(shared)})" if shared else f"CROSS JOIN {right} AS b"
    sql = f"(SELECT {listed(distinct)} FROM {left} AS a {how})"
    return Relation(sql, joined_rows(a, b, band), distinct, a.is_guarded or b.is_guarded)
