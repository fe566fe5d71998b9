"""The SWRL rules as text."""

from typing import TYPE_CHECKING

from faultlore.ontology import Loaded
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import PREFIXES
from faultlore.reason import format_rule, read_rules

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["rule_frame", "rule_texts"]


def rule_texts(loaded: Loaded) -> list[tuple[str, str]]:
    """Each rule's name, and the rule as `a ^ b -> c`, by name."""
    prefixes = {**loaded.prefixes, **PREFIXES}
    return sorted((r.name, format_rule(r, prefixes)) for r in read_rules(Graph(loaded.triples)))


def rule_frame(loaded: Loaded) -> "pd.DataFrame":
    """The same as the columns `name` and `rule`."""
    import pandas as pd

    return pd.DataFrame(rule_texts(loaded), columns=["name", "rule"])
