"""A graph as the two CSV files that `neo4j-admin database import full` reads."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from faultlore.errors import InputError
from faultlore.ontology.identifiers import identifiers
from faultlore.ontology.outline import Outline, distinct
from faultlore.rdf.arrays import strings, to_numpy
from faultlore.rdf.terms import RDF, RDFS, XSD, plain
from faultlore.rdf.triples import Triples, concat

__all__ = ["NODES", "RELATIONSHIPS", "PropertyGraph"]

NODES, RELATIONSHIPS = "nodes.csv", "relationships.csv"
_BATCH = 1 << 15
_DELIMITERS = "\x1f\x1e\x1d\x1c"  # not Neo4j's own semicolon, which ordinary texts hold
_IS_LITERAL = pc.starts_with(pc.field("o"), '"')
_IS_LABEL = (pc.field("p") == RDF.type) & pc.starts_with(pc.field("o"), "<")

_WHOLE = r"\w*[iI]nteger|int|long|short|byte|unsigned\w+"
_DAY = r"\d{4}-\d\d-\d\d"
_TIME = rf"{_DAY}T\d\d:\d\d:\d\d(\.\d{{1,6}})?"
# Neo4j's type: the forms and XSD datatypes that it takes, and the Arrow type that checks them.
_TYPES = {
    "long": (r"[+-]?\d+", _WHOLE, pa.int64()),
    "double": (r"[+-]?[\d.]+([eE][+-]?\d\d?)?", f"{_WHOLE}|decimal|double|float", pa.float64()),
    "boolean": ("true|false|1|0", "boolean", pa.bool_()),
    "date": (_DAY, "date", pa.date32()),
    "datetime": (rf"{_TIME}(Z|[+-]\d\d:\d\d)", "dateTime(Stamp)?", pa.timestamp("us", "UTC")),
    "localdatetime": (_TIME, "dateTime", pa.timestamp("us")),
}


@dataclass(frozen=True)
class _Column:
    """Values in the order of the nodes that have them; a node may have several."""

    header: str
    nodes: NDArray[Any]
    values: pa.Array

    def cells(self, start: int, stop: int, delimiter: str) -> pa.Array:
        offsets = np.searchsorted(self.nodes, np.arange(start, stop + 1))
        if offsets[0] == offsets[-1]:
            return pa.nulls(stop - start, pa.string())
        is_empty = pa.array(offsets[1:] == offsets[:-1])
        lists = pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), self.values, mask=is_empty)
        return pc.binary_join(lists, delimiter)


class PropertyGraph:
    """Classes become labels, literals properties, and the other triples relationships."""

    def __init__(self, asserted: Triples, inferred: Triples, prefixes: Mapping[str, str]) -> None:
        whole = concat([asserted, inferred])
        self._links = [distinct(g.filter(~_IS_LITERAL & ~_IS_LABEL)) for g in (asserted, inferred)]
        ends = [*whole["s"].chunks, *concat(self._links)["o"].chunks]
        self._nodes = pc.unique(pa.chunked_array(ends, pa.string())).sort()
        types = Outline(whole.filter(_IS_LABEL))
        terms = [*pc.unique(whole["p"]).to_pylist(), *types.objects.to_pylist()]
        self._names = identifiers(terms, prefixes)
        self._columns = [self._labels(types), *self._properties(Outline(whole.filter(_IS_LITERAL)))]
        self._delimiter = _free_delimiter(
            [column.values for column in self._columns if column.header.endswith("[]")]
        )

    @property
    def counts(self) -> dict[str, int]:
        """How many nodes and relationships there are."""
        return {"nodes": len(self._nodes), "relationships": sum(map(len, self._links))}

    @property
    def command(self) -> str:
        """The command that imports the two files, run in their folder."""
        # The database comes first, or the last option would take it for one more file.
        return (
            f"neo4j-admin database import full neo4j --nodes={NODES} "
            f"--relationships={RELATIONSHIPS} --multiline-fields=true "
            f"--array-delimiter=U+{ord(self._delimiter):04X}"
        )

    def write_nodes(self, path: Path) -> None:
        """A row a node, sorted by IRI."""
        with path.open("wb") as file:
            file.write(",".join(["iri:ID", *(c.header for c in self._columns)]).encode() + b"\n")
            for start in range(0, len(self._nodes), _BATCH):
                ids = _ids(self._nodes[start : start + _BATCH])
                cells = [c.cells(start, start + len(ids), self._delimiter) for c in self._columns]
                _write_rows(file, [ids, *cells])

    def write_relationships(self, path: Path) -> None:
        """A row a relationship, the asserted ones first."""
        with path.open("wb") as file:
            file.write(b":START_ID,:END_ID,:TYPE,inferred:boolean\n")
            for links, is_inferred in zip(self._links, (False, True), strict=True):
                kinds, marks = self._named(links["p"]), pa.repeat(is_inferred, len(links))
                _write_rows(file, [_ids(links["s"]), _ids(links["o"]), kinds, marks])

    def _labels(self, types: Outline) -> _Column:
        # One label on every node lets one index cover all IRIs.
        everyone = np.arange(len(self._nodes))
        nodes = np.concatenate([everyone, self._positions(types.subjects)[types.s]])
        own = self._named(types.objects).take(types.o)
        labels = pa.concat_arrays([pa.repeat("Resource", len(everyone)), own])
        order = np.argsort(nodes, kind="stable")
        return _Column(":LABEL", nodes[order], labels.take(order))

    def _properties(self, graph: Outline) -> Iterator[_Column]:
        positions, predicates = self._positions(graph.subjects), graph.predicates.to_pylist()
        is_own = graph.p == (predicates.index(RDFS.label) if RDFS.label in predicates else -1)
        yield _name_column(positions[graph.s[is_own]], graph.objects.take(graph.o[is_own]))
        for predicate in sorted(predicates, key=self._names.__getitem__):
            is_own = graph.p == predicates.index(predicate)
            kind, values = _typed(graph.objects.take(graph.o[is_own]))
            array = "" if graph.opens_predicate[is_own].all() else "[]"
            header = f"{self._names[predicate]}:{kind}{array}"
            yield _Column(header, positions[graph.s[is_own]], values)

    def _positions(self, terms: pa.Array) -> NDArray[Any]:
        return to_numpy(pc.index_in(terms, self._nodes)) if len(terms) else np.zeros(0, np.int32)

    def _named(self, terms: pa.Array) -> pa.Array:
        return strings(self._names.values()).take(pc.index_in(terms, strings(self._names)))


def _name_column(nodes: NDArray[Any], labels: pa.Array) -> _Column:
    """One label for each node, which Neo4j's browser shows; untagged or English if there is one."""
    is_foreign = pc.invert(pc.match_substring_regex(labels, r'"(@en(-.*)?)?$'))
    order = np.lexsort((is_foreign.to_numpy(zero_copy_only=False), nodes))
    named, firsts = np.unique(nodes[order], return_index=True)
    return _Column("name:string", named, _lexical_forms(labels.take(order[firsts])))


def _typed(literals: pa.Array) -> tuple[str, pa.Array]:
    """The one Neo4j type that all the values have, or else string; and their spellings."""
    forms = _lexical_forms(literals)
    for kind, (form, datatypes, checked) in _TYPES.items():
        pattern = rf'^"({form})"\^\^<{XSD.iri}({datatypes})>$'
        if pc.match_substring_regex(literals[:1], pattern).true_count and (
            pc.all(pc.match_substring_regex(literals, pattern)).as_py()
        ):
            with suppress(pa.ArrowInvalid):
                values = pc.ascii_ltrim(forms, "+").cast(checked)
                return kind, forms if pa.types.is_temporal(checked) else values.cast(pa.string())
            break  # a whole number too large for a long would lose digits as a double
    return "string", forms


def _lexical_forms(literals: pa.Array) -> pa.Array:
    forms = pc.utf8_slice_codeunits(pc.replace_substring_regex(literals, '"[^"]*$', ""), 1)
    has_escape = pc.match_substring(forms, "\\")
    unescaped = strings(map(plain, literals.filter(has_escape).to_pylist()))
    return pc.replace_with_mask(forms, has_escape, unescaped)


def _free_delimiter(arrays: list[pa.Array]) -> str:
    """Neo4j has no escape for the character between an array's values."""
    for delimiter in _DELIMITERS:
        if not any(pc.match_substring(values, delimiter).true_count for values in arrays):
            return delimiter
    raise InputError(f"the texts hold all of {_DELIMITERS!r}, so none is left to part an array")


def _ids(terms: pa.Array) -> pa.Array:
    return pc.ascii_trim(terms, "<>")


def _write_rows(file: Any, columns: list[pa.Array]) -> None:
    """Texts are quoted and nulls are empty, which is how Neo4j tells "" from no value."""
    table = pa.table(columns, names=list(map(str, range(len(columns)))))
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
