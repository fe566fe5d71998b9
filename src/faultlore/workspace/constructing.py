"""The answer to a CONSTRUCT or DESCRIBE, with its literals spelt as they were stated."""

from collections import defaultdict

import pyarrow.compute as pc
import pyoxigraph as ox

from faultlore.rdf.terms import RDF
from faultlore.rdf.triples import Triples, concat, from_rows, rows, to_ntriples, where
from faultlore.workspace.snapshot import Snapshot

__all__ = ["as_stated"]


def as_stated(answer: ox.QueryTriples, snapshot: Snapshot) -> Triples:
    """The index makes literals canonical; a triple that the graph has gets its spelling back."""
    found = [(str(t.subject), str(t.predicate), str(t.object)) for t in answer]
    stated = concat([snapshot.asserted, snapshot.derived])
    own = where(where(stated, "p", *{p for _, p, _ in found}), "s", *{s for s, _, _ in found})
    typed = own.filter(pc.and_(pc.starts_with(own["o"], '"'), pc.ends_with(own["o"], ">")))
    canonical = _canonical(pc.unique(typed["o"]).to_pylist())
    spellings = defaultdict(list)
    for s, p, o in rows(typed):
        spellings[s, p, canonical[o]].append(o)
    return from_rows((s, p, each) for s, p, o in found for each in spellings.get((s, p, o), [o]))


def _canonical(literals: list[str]) -> dict[str, str]:
    """What an index makes of each literal, found by asking one."""
    subjects = {f"<urn:literal:{at}>": term for at, term in enumerate(literals)}
    content = to_ntriples(from_rows((s, RDF.value, term) for s, term in subjects.items()))
    store = ox.Store()
    store.load(content, ox.RdfFormat.N_TRIPLES, lenient=True)
    return {subjects[str(quad.subject)]: str(quad.object) for quad in store}
