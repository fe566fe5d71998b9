"""Joins exports that overlap."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from faultlore.rdf.arrays import to_numpy
from faultlore.rdf.triples import Triples, concat, where

__all__ = ["newest"]


def newest(graphs: Sequence[Triples], date: str) -> Triples:
    """The graphs as one, in which each individual is as the newest export has it.

    That is the one whose records reach the latest date, and of equals the one that was added last.
    """
    if len(graphs) == 1:
        return graphs[0]
    ordered = sorted(graphs, key=lambda graph: pc.max(where(graph, "p", date)["o"]).as_py() or "")
    joined = concat(ordered)
    ranks = np.repeat(np.arange(len(ordered)), [graph.num_rows for graph in ordered])
    subjects = to_numpy(pc.index_in(joined["s"], pc.unique(joined["s"])).combine_chunks())
    latest = np.zeros(len(subjects), int)
    np.maximum.at(latest, subjects, ranks)
    return joined.filter(latest[subjects] == ranks)
