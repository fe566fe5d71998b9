"""Transitive closure by doubling: a path of n steps takes log n statements, and is found once."""

from collections.abc import Collection

from faultlore.reason.sql.facts import Facts, Span

__all__ = ["close_paths"]


def close_paths(facts: Facts, rule: str, predicates: Collection[int], seen: int) -> int:
    """Close the predicates, whose facts up to the stamp `seen` are closed already."""
    database = facts.database
    new = facts.select(predicates, Span(seen, facts.stamp))
    old = facts.select(predicates, Span(-1, seen))
    has_old = any(facts.count(key, Span(-1, seen)) for key in predicates)
    steps = f"SELECT s, p, o FROM {new} AS n"
    if has_old:
        steps += f" UNION SELECT a.s, a.p, b.o FROM {old} AS b JOIN {new} AS a {_MEET}"
    paths, rows = database.store(f"SELECT s, p, o, 1 AS steps FROM ({steps}) AS r")
    length, added = 1, rows
    while added:
        longer = (
            f"SELECT a.s, a.p, b.o, min(a.steps + b.steps) AS steps FROM {paths} AS b "
            f"JOIN (SELECT * FROM {paths} WHERE steps = {length}) AS a {_MEET} GROUP BY 1, 2, 3"
        )
        added = database.insert(
            paths, f"SELECT * FROM ({longer}) AS r ANTI JOIN {paths} AS known USING (s, p, o)"
        )
        length, rows = 2 * length, rows + added
    found = f"SELECT s, p, o FROM {paths}" + " WHERE steps > 1" * (not has_old)
    if has_old:
        found += f" UNION ALL SELECT a.s, a.p, b.o FROM {old} AS a JOIN {paths} AS b {_MEET}"
    return facts.add(found, rule, predicates if has_old else (), rows)


_MEET = "ON a.p = b.p AND a.o = b.s AND a.s <> a.o AND b.s <> b.o"
