"""OWL 2 RL and SWRL, evaluated as SQL."""

from faultlore.reason.closure import Closure, SkippedRule, Violation, reason
from faultlore.reason.owl_rl import describe_rule
from faultlore.reason.profile import UnusedAxiom
from faultlore.reason.rules import Call, Pattern, Rule
from faultlore.reason.swrl import read_rules, rule_triples

__all__ = [
    "Call",
    "Closure",
    "Pattern",
    "Rule",
    "SkippedRule",
    "UnusedAxiom",
    "Violation",
    "describe_rule",
    "read_rules",
    "reason",
    "rule_triples",
]
