"""Proposes a workspace's list of failure codes, and sums up what each code covers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from faultlore.errors import InputError
from faultlore.link.codes.clustering import Method, Quality, SilhouetteClusterer, quality
from faultlore.link.codes.embeddings import Case, Embedding, embed
from faultlore.link.codes.module import CODES, approved, is_settled, with_proposals
from faultlore.link.codes.proposals import propose
from faultlore.link.codes.summary import CodeSummary, summarise
from faultlore.link.order_rules import read_rules
from faultlore.ontology import read, write
from faultlore.rdf.terms import PREFIXES
from faultlore.rdf.triples import from_rows
from faultlore.workorders.history import read_failures
from faultlore.workorders.settings import read_settings
from faultlore.workspace.frames import code_table, frame_of
from faultlore.workspace.orders import linked_orders
from faultlore.workspace.snapshot import Snapshot

__all__ = ["LIST_FILE", "Codes", "Discovery", "approve_list", "find_codes"]

LIST_FILE = Path("ontologies", "codes.ttl")
_SAMPLE = 3000  # Ward and the silhouette are quadratic


@dataclass(frozen=True)
class Discovery:
    """How to cluster."""

    embedding: Embedding = "default"
    clusterer: Method = "ward"
    k: int | None = None

    def __post_init__(self) -> None:
        for chosen, choices in ((self.embedding, Embedding), (self.clusterer, Method)):
            if chosen not in get_args(choices):
                raise InputError(f"{chosen!r} is not one of {', '.join(get_args(choices))}")
        if self.k is not None and self.k < 2:
            raise InputError("k must be at least 2")


@dataclass(frozen=True)
class Codes:
    """The codes that the failures have, and the clusters behind a proposed list."""

    failures: int
    codes: list[CodeSummary]
    is_kept: bool = False
    """Whether the list was left as a person had approved or edited it."""
    quality: Quality | None = None
    silhouettes: dict[int, float] = field(default_factory=dict)
    tree: Any = field(default=None, repr=False)
    """Hierarchical clusters as `scipy.cluster.hierarchy.dendrogram` lays them out."""

    def to_frame(self) -> pd.DataFrame:
        """A row a code."""
        return frame_of(code_table(self.codes))


def find_codes(
    snapshots: Callable[[], Snapshot], discovery: Discovery | None, *, force: bool
) -> Codes:
    """Write the list unless it is settled; without a discovery, sum up the standard codes."""
    snapshot = snapshots()
    graph, root = snapshot.knowledge.graph, snapshot.knowledge.root
    failures = read_failures(linked_orders(snapshot))
    if failures.empty:
        raise InputError("none of the work orders reports a failure, so there is nothing to code")
    if discovery is None:
        return Codes(len(failures), summarise(failures, "code", graph))
    cases = _cases(
        failures.sort_values("key").sample(min(_SAMPLE, len(failures)), random_state=0), snapshot
    )
    normal = cases
    if discovery.embedding != "default":
        normaliser = read_settings(graph, root).normaliser
        normal = [case._replace(text=normaliser(case.text).text) for case in cases]
    taught = [case for case in normal if case.function] or normal
    vectors = embed(discovery.embedding, normal, taught, snapshot.reader.cache)
    clusterer = SilhouetteClusterer(discovery.clusterer, discovery.k).fit(vectors)
    file = root / LIST_FILE
    earlier = read(file).triples if file.exists() else from_rows([])
    is_kept = file.exists() and is_settled(earlier) and not force
    if not is_kept:
        rules = read_rules(graph)
        in_use = {c.code.term for c in (*rules.by_key.values(), *rules.by_text.values()) if c.code}
        module = with_proposals(earlier, propose(cases, clusterer.labels_, graph.label), in_use)
        write(module, file, PREFIXES | {"": CODES.iri})
        snapshot = snapshots()
        failures = read_failures(linked_orders(snapshot))
    return Codes(
        len(failures),
        summarise(failures, "listed", snapshot.knowledge.graph),
        is_kept,
        quality(clusterer.labels_, [c.function for c in cases], [c.family for c in cases]),
        clusterer.silhouettes_,
        _laid_out(clusterer, cases, graph.label),
    )


def approve_list(root: Path) -> None:
    """Mark every code of the list as approved."""
    file = root / LIST_FILE
    if not file.exists():
        raise InputError("there is no list to approve; `faultlore codes` proposes one", file)
    document = read(file)
    write(approved(document.triples), file, document.prefixes)


def _cases(failures: pd.DataFrame, snapshot: Snapshot) -> list[Case]:
    modes = read_rules(snapshot.knowledge.graph).modes
    known = failures[["text", "component", "observation", "function", "item_class", "code"]].fillna(
        ""
    )
    return [
        Case(
            text,
            item.replace(" > ", " "),
            observation,
            function,
            kind if function else "",
            modes[code].family,
            code,
        )
        for text, item, observation, function, kind, code in known.itertuples(index=False)
    ]


def _laid_out(clusterer: SilhouetteClusterer, cases: list[Case], name: Callable[[str], str]) -> Any:
    from scipy.cluster.hierarchy import dendrogram, to_tree

    from faultlore.link.codes.proposals import commonest

    if clusterer.tree_ is None:
        return None
    _, nodes = to_tree(clusterer.tree_, rd=True)

    def label(node: int) -> str:
        own = [cases[n] for n in nodes[node].pre_order()]
        items = ", ".join(commonest((case.item.rpartition(" ")[2] for case in own), 3)) or "no item"
        return f"{items}: {name(commonest(case.family for case in own)[0])} ({len(own)})"

    return dendrogram(clusterer.tree_, clusterer.k_, "lastp", no_plot=True, leaf_label_func=label)
