"""The chronicles as a person would write them for DuckDB, and for Nemo."""

import time
from pathlib import Path

import duckdb

from benchmarks.reasoning.graphs import chronicles


def in_sql(events: Path) -> tuple[float, set[tuple[int, int]]]:
    """The seconds that bucketed band joins take, loading aside, and the completions."""
    database = duckdb.connect()
    database.execute(f"CREATE TABLE e AS FROM read_csv('{events}', names=[id, asset, kind, t])")
    database.execute("CREATE TABLE completes (id INT, chronicle INT)")
    started = time.perf_counter()
    for number, (kinds, gaps) in enumerate(chronicles()):
        reached = f"SELECT id, asset, t FROM e WHERE kind = {kinds[0]}"
        for kind, (low, high) in zip(kinds[1:], gaps, strict=True):
            reached = f"""
                SELECT DISTINCT b.id, b.asset, b.t
                FROM (SELECT *, (t + {low}) // {high - low} + unnest([0, 1]) AS bucket
                      FROM ({reached})) AS a
                JOIN e AS b ON a.asset = b.asset AND bucket = b.t // {high - low}
                WHERE b.kind = {kind} AND b.t - a.t BETWEEN {low} AND {high}"""
        database.execute(f"INSERT INTO completes SELECT id, {number} FROM ({reached})")
    return time.perf_counter() - started, set(database.execute("FROM completes").fetchall())


def nemo_program(events: Path, *, split: bool) -> Path:
    """One rule a chronicle, as ours are, or split by hand into one a gap."""
    lines = [f'@import e :- csv {{resource="{events}", format=(int, int, int, int)}} .']
    for n, ((first, second, third), ((a, b), (c, d))) in enumerate(chronicles()):
        start = f"e(?x, ?asset, {first}, ?t), e(?y, ?asset, {second}, ?u)"
        start += f", ?u - ?t >= {a}, ?u - ?t <= {b}"
        end = f"e(?z, ?asset, {third}, ?v), ?v - ?u >= {c}, ?v - ?u <= {d}"
        if split:
            lines.append(f"half{n}(?asset, ?u) :- {start} .")
            start = f"half{n}(?asset, ?u)"
        lines.append(f"completes(?z, {n}) :- {start}, {end} .")
    events.with_suffix(".rls").write_text("\n".join(lines))
    return events.with_suffix(".rls")
