"""Reads files that may not fit in memory into Parquet, for an engine to take from there."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

from faultlore.compute.graphs import StoredGraph
from faultlore.compute.settings import Compute
from faultlore.ontology import Loaded
from faultlore.rdf.arrays import strings, text
from faultlore.rdf.terms import OWL
from faultlore.rdf.triples import SCHEMA, Triples, concat
from faultlore.workspace.knowledge import load_knowledge

__all__ = ["stage_files"]

_ROWS_A_GROUP = 120_000


def stage_files(
    files: Iterable[Path | str], compute: Compute, *, skip_missing_imports: bool
) -> tuple[Loaded, StoredGraph]:
    """The whole graph; and the documents, which hold only a part of their triples."""
    database, waiting = compute.database(), []
    file = database.folder / "data.parquet"
    with pq.ParquetWriter(file, SCHEMA, write_statistics=False) as writer:

        def sift(block: Triples) -> Triples:
            # Headers lead to imports, and blank nodes are named once a whole file is read.
            stays = pc.or_(
                pc.or_(pc.starts_with(block["s"], "_:"), pc.starts_with(block["o"], "_:")),
                pc.or_(
                    pc.is_in(block["p"], value_set=strings([OWL.imports, OWL.versionIRI])),
                    pc.equal(block["o"], text(OWL.Ontology)),
                ),
            )
            waiting.append(block.filter(pc.invert(stays)))
            if sum(map(len, waiting)) > _ROWS_A_GROUP:
                writer.write_table(concat(waiting))
                waiting.clear()
            return block.filter(stays)

        loaded = load_knowledge(files, skip_missing_imports=skip_missing_imports, sift=sift)
        writer.write_table(concat(waiting))
    return loaded, StoredGraph(database, [file], loaded.triples)
