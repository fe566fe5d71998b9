"""SWRL rules as text, in Protégé's `a ^ b -> c` syntax."""

from faultlore.reason.text.files import read_rule_file
from faultlore.reason.text.formatting import format_rule
from faultlore.reason.text.parsing import parse_rule

__all__ = ["format_rule", "parse_rule", "read_rule_file"]
