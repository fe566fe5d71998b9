"""Runs one peer on one file: python peers.py NAME FILE [ANSWERS]

With ANSWERS it also writes all that it then holds, which the timed runs leave out.
"""

import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

Rows = Iterable[Iterable[str]]


def sparq_rdf(path: str) -> Rows:
    import sparq

    graph = sparq.Graph.load(path)
    graph.reason("owl")
    yield ()
    query = "CONSTRUCT { ?s ?p ?o } WHERE { ?s ?p ?o FILTER(isIRI(?s) && isIRI(?o)) }"
    yield from ([term.value for term in triple] for triple in graph.construct(query))


def reasonable(path: str) -> Rows:
    from reasonable import PyReasoner

    reasoner = PyReasoner()
    with TemporaryDirectory() as folder:  # it reads N-Triples only under Turtle's extension
        Path(folder, "graph.ttl").symlink_to(path)
        reasoner.load_file(f"{folder}/graph.ttl")
    triples = reasoner.reason()
    yield ()
    yield from triples


def owlrl(path: str) -> Rows:
    import rdflib
    from owlrl import DeductiveClosure, OWLRL_Semantics

    graph = rdflib.Graph().parse(path)
    DeductiveClosure(OWLRL_Semantics).expand(graph)
    yield ()
    yield from graph


def nemo(path: str) -> Rows:
    """The chronicles in Nemo's own language, on the events as CSV."""
    import nmo_python

    engine = nmo_python.NemoEngine(nmo_python.load_file(path))
    engine.reason()
    yield ()
    yield from (map(str, row) for row in engine.result("completes"))


PEERS = {"sparq-rdf": sparq_rdf, "reasonable": reasonable, "owlrl": owlrl, "Nemo": nemo}

if __name__ == "__main__":
    name, file, *answers = sys.argv[1:]
    rows = iter(PEERS[name](file))
    next(rows)  # each peer yields once when it has finished reasoning
    for target in answers:
        with Path(target).open("w", encoding="utf-8") as out:
            out.writelines("\t".join(map(str, row)).replace("\n", " ") + "\n" for row in rows)
