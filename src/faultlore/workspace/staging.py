"""Keeps the bulk of large graphs in Parquet, for an engine to take from there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from faultlore.compute.graphs import StoredGraph, read_batches
from faultlore.compute.settings import Compute
from faultlore.ontology import Loaded
from faultlore.ontology.blocks import Sift
from faultlore.rdf.arrays import strings, text
from faultlore.rdf.terms import BASE, OWL, RDFS
from faultlore.rdf.triples import SCHEMA, Triples, concat
from faultlore.workspace.knowledge import load_knowledge

__all__ = ["stage_files", "stage_sources"]

_ROWS_A_GROUP = 120_000


def stage_files(
    files: Iterable[Path | str], compute: Compute, *, skip_missing_imports: bool
) -> tuple[Loaded, StoredGraph]:
    """The whole graph; and the documents, which hold only a part of their triples."""
    database = compute.database()
    file = database.folder / "data.parquet"
    with _sifting(file, _is_for_loading) as sift:
        loaded = load_knowledge(files, skip_missing_imports=skip_missing_imports, sift=sift)
    return loaded, StoredGraph(database, [file], loaded.triples)


def stage_sources(files: Sequence[Path], rest: Path) -> Triples:
    """The triples of RDF sources that linking can use; the others go to the file `rest`."""
    with _sifting(rest, _is_for_linking) as sift:
        return concat(map(sift, read_batches(files)))


def _is_for_loading(block: Triples) -> pa.Array:
    """Headers lead to imports, and blank nodes are named once a whole file is read."""
    return pc.or_(
        pc.or_(pc.starts_with(block["s"], "_:"), pc.starts_with(block["o"], "_:")),
        pc.or_(
            pc.is_in(block["p"], value_set=strings([OWL.imports, OWL.versionIRI])),
            pc.equal(block["o"], text(OWL.Ontology)),
        ),
    )


def _is_for_linking(block: Triples) -> pa.Array:
    is_ours = pc.or_(*(pc.starts_with(block[column], f"<{BASE}") for column in "po"))
    return pc.or_(is_ours, pc.equal(block["p"], text(RDFS.label)))


@contextmanager
def _sifting(file: Path, stays: Callable[[Triples], pa.Array]) -> Iterator[Sift]:
    waiting: list[Triples] = []
    with pq.ParquetWriter(file, SCHEMA, write_statistics=False) as writer:

        def sift(block: Triples) -> Triples:
            mask = stays(block)
            waiting.append(block.filter(pc.invert(mask)))
            if sum(map(len, waiting)) > _ROWS_A_GROUP:
                writer.write_table(concat(waiting))
                waiting.clear()
            return block.filter(mask)

        yield sift
        writer.write_table(concat(waiting))
