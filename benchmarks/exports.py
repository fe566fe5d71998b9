"""Times each kind of export of a generated plant graph that is already in memory.

python -m benchmarks.exports [--triples N]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.loading import PLANT, generate
from faultlore.ontology import read, write
from faultlore.ontology.property_graph import NODES, RELATIONSHIPS, PropertyGraph
from faultlore.ontology.python_graphs import to_rdflib, to_world
from faultlore.rdf.terms import PREFIXES
from faultlore.rdf.triples import Triples

_PREFIXES = PREFIXES | {"": PLANT}


def neo4j(triples: Triples, folder: Path) -> None:
    graph = PropertyGraph(triples, triples[:0], _PREFIXES)
    graph.write_nodes(folder / NODES)
    graph.write_relationships(folder / RELATIONSHIPS)


def measure(name: str, export: Callable[[Triples], object], triples: Triples) -> None:
    start, cpu = time.perf_counter(), time.process_time()
    export(triples)
    times = f"{time.perf_counter() - start:6.2f} s {time.process_time() - cpu:6.2f} s of CPU"
    print(f"{name:10}{len(triples):>10,} triples {times}", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--triples", type=int, default=1_000_000)
with tempfile.TemporaryDirectory() as scratch:
    generate(source := Path(scratch, "source.nt"), parser.parse_args().triples // 5)
    whole = read(source).triples
    tenth = whole[: len(whole) // 10]
    for suffix in (".nt", ".nq", ".ttl", ".trig", ".jsonld", ".rdf", ".ofn"):
        writer = partial(write, path=Path(scratch, f"plant{suffix}"), prefixes=_PREFIXES)
        measure(suffix, writer, tenth if suffix == ".ofn" else whole)
    measure("Neo4j", partial(neo4j, folder=Path(scratch)), whole)
    measure("rdflib", partial(to_rdflib, prefixes=_PREFIXES), tenth)
    measure("owlready2", partial(to_world, iri=PLANT[:-1], prefixes=_PREFIXES), tenth)
