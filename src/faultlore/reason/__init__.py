"""OWL 2 RL and SWRL, evaluated as SQL."""

from faultlore.reason.closure import Closure, Violation, reason
from faultlore.reason.owl_rl import describe_rule
from faultlore.reason.profile import UnusedAxiom
from faultlore.reason.proofs import Proof, Prover
from faultlore.reason.rules import Call, Pattern, Rule
from faultlore.reason.swrl import SkippedRule, read_rules, rule_triples
from faultlore.reason.text import format_rule, parse_rule, read_rule_file

__all__ = [
    "Call",
    "Closure",
    "Pattern",
    "Proof",
    "Prover",
    "Rule",
    "SkippedRule",
    "UnusedAxiom",
    "Violation",
    "describe_rule",
    "format_rule",
    "parse_rule",
    "read_rule_file",
    "read_rules",
    "reason",
    "rule_triples",
]
