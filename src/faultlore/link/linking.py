"""The link stage: all that needs several sources, or people's corrections."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from faultlore.events.vocabulary import KINDS as LOG_KINDS
from faultlore.link.corrections import ClassCorrection, apply_corrections, class_corrections
from faultlore.link.overlaps import newest, newest_entries, newest_values
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CROSS, RDF
from faultlore.rdf.triples import Triples, concat

if TYPE_CHECKING:
    from faultlore.link.cross.settings import CrossSettings
    from faultlore.link.fusion.concepts import Fusion
    from faultlore.link.order_rules import OrderRules

__all__ = ["Linking", "read_linking"]

_FREE_TEXT = {"work-orders", "fault-logs", "manual"}


@dataclass(frozen=True)
class Linking:
    """What the stage takes from the ontologies; it is stale when this repr changes."""

    classes: list[ClassCorrection]
    orders: "OrderRules | None"
    fusion: "Fusion | None"
    cross: "CrossSettings | None"

    def link(
        self,
        graphs: Mapping[str, Sequence[Triples]],
        logged: Mapping[str, Mapping[str, str]],
        cache: Path,
    ) -> Triples:
        """Each kind's graphs, in the order that they were added, as one."""
        from faultlore.link.cycles import find_cycles

        joined = {kind: concat(own) for kind, own in graphs.items()}
        if "fault-logs" in graphs:
            from faultlore.faultlogs.vocabulary import CMP

            joined["fault-logs"] = newest_entries(graphs["fault-logs"], CMP.date)
        if "assets" in graphs:
            joined["assets"] = newest_values(graphs["assets"])
        orders = []
        if self.orders:
            from faultlore.link.orders import link_orders
            from faultlore.workorders.vocabulary import KIND, WO

            del joined[KIND]
            orders.append(link_orders(newest(graphs[KIND], WO.date), self.orders))
        data = apply_corrections(concat(joined.values()), self.classes)
        data = concat([data, find_cycles(data), *orders])
        parts = [data, self.fusion.links(data, cache)] if self.fusion else [data]
        if self.cross:
            from faultlore.link.cross.comparison import Comparison

            parts.append(Comparison(concat(parts), logged, self.cross, cache).links())
        return concat(parts)


def read_linking(graph: Graph, root: Path, kinds: Collection[str]) -> Linking:
    """Only what bears on these kinds of source is read."""
    orders = fusion = cross = None
    if not _FREE_TEXT.isdisjoint(kinds):
        from faultlore.link.fusion.concepts import Fusion

        fusion = Fusion.of(graph, root)
    if "work-orders" in kinds:
        from faultlore.link.order_rules import read_rules

        orders = read_rules(graph)
    has_field = not _FREE_TEXT.union(LOG_KINDS).isdisjoint(kinds)
    if "fmea" in kinds and has_field and graph.objects(CROSS.FieldMode, RDF.type):
        from faultlore.link.cross.settings import CrossSettings

        cross = CrossSettings.of(graph, root)
    return Linking(class_corrections(graph), orders, fusion, cross)
