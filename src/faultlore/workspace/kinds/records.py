"""What the kinds of source with dated, worded records share: their reading and its receipt."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from faultlore.rdf.graph import Graph
from faultlore.tables import ColumnRole, column_roles
from faultlore.tables.cell_words import CellWords, cell_words
from faultlore.tables.records import read_records
from faultlore.workspace.kinds.base import READ_OPTIONS, Reading, file_facts, layouts, read_options

__all__ = ["OPTIONS", "Columns", "spans"]

OPTIONS = (*(name for name in READ_OPTIONS if name != "fill_blanks"), "dates", "decimal")
_IDENTITY = ("key", "asset", "date", "text")


@dataclass(frozen=True)
class Columns:
    """A kind's column roles, and the words of its cells."""

    roles: tuple[ColumnRole, ...]
    words: CellWords

    @classmethod
    def of(cls, graph: Graph, kind: str) -> Self:
        """As the ontologies have them."""
        return cls(column_roles(graph, kind), cell_words(graph))

    def read(self, path: Path, options: Mapping[str, Any], unit: str) -> Reading[pd.DataFrame]:
        """A row a record, with a column for each role."""
        given = options.get("dates"), options.get("decimal")
        records = read_records(path, self.roles, self.words, read_options(options), *given)
        frame = records.frame
        content = frame.drop(columns=["sheet", "row", "id", "key"])
        unnumbered = frame["id"].isna()
        key = "asset, date and text, as there is no id"
        if not unnumbered.all():
            key = (
                f"id; {unnumbered.sum():,} without one by asset, date and text"
                if unnumbered.any()
                else "id"
            )
        facts = file_facts(records.file) | spans(frame, "date")
        if alike := content[unnumbered].duplicated().sum():
            facts["identical rows"] = f"{alike:,} repeat an earlier row, and are counted"
        return Reading(
            frame,
            records=pa.table(
                [
                    frame["key"].tolist(),
                    list(map(repr, content.itertuples(index=False, name=None))),
                ],
                schema=pa.schema({"key": pa.string(), "values": pa.string()}),
            ),
            key=key,
            unit=unit,
            sheets=layouts(records.file),
            set_aside=records.set_aside,
            facts=facts,
            overlaps=True,
            table=pa.table({name: frame[name].fillna("").astype(str) for name in _IDENTITY}),
            clash=_clash,
        )


def _clash(own: pa.Table, other: pa.Table) -> str | None:
    """Two plants may give the same numbers to different records."""
    shared = own.join(other, "key", join_type="inner", right_suffix=" there").to_pandas()
    differs = [shared[name] != shared[f"{name} there"] for name in _IDENTITY[1:]]
    unlike = shared[differs[0] & differs[1] & differs[2]]
    if 2 * len(unlike) <= len(shared):
        return None
    return (
        f"id {unlike['key'].iloc[0]} has another asset, date and text there; if the two files are "
        'numbered apart, add this one with --column "id="'
    )


def spans(frame: pd.DataFrame, time: str) -> dict[str, str]:
    """The date range and the cost total, for a receipt."""

    def unknown(known: "pd.Series[Any]") -> str:
        return f" ({len(frame) - len(known):,} unknown)" if len(known) < len(frame) else ""

    facts = {}
    if len(dates := frame[time].dropna()):
        facts["date range"] = f"{dates.min()} to {dates.max()}{unknown(dates)}"
    if "cost" in frame and frame["cost"].isna().all():
        facts["cost total"] = "unknown"
    if "cost" in frame and len(costs := frame["cost"].dropna()):
        facts["cost total"] = f"{costs.sum():,.2f}{unknown(costs)}"
    return facts
