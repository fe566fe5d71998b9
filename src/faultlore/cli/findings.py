"""Findings for the terminal: worst first, and like ones together."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from faultlore.cli.output import counted, say
from faultlore.validate.findings import Finding

__all__ = ["print_findings"]

_SHOWN = {"error": 20, "warning": 8, "info": 3}
_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}
_NOUNS = {"error": "errors", "warning": "warnings", "info": "notes"}


def print_findings(findings: Sequence[Finding], show_all: bool) -> None:
    """Print findings that are already worst first, then their counts."""
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        if not finding.accepted:
            groups[finding.level, finding.check].append(finding)
    for (level, check), group in groups.items():
        heading = f"{level.upper()}  {group[0].title or check} ({len(group):,}) [{check}]"
        say(heading, fg=_COLOURS[level], bold=True)
        _print_group(group, None if show_all else _SHOWN[level])
        say()
    levels = Counter(finding.level for finding in findings if not finding.accepted)
    summary = [counted(levels[level], noun) for level, noun in _NOUNS.items()]
    if accepted := len(findings) - levels.total():
        summary.append(f"{accepted:,} accepted")
    say(f"{', '.join(summary)}." if findings else "No findings.", bold=True)


def _print_group(group: Sequence[Finding], limit: int | None) -> None:
    repeats: dict[object, list[Finding]] = defaultdict(list)
    for finding in group:
        repeats[finding.source, finding.sheet, finding.message].append(finding)
    entries = list(repeats.values())
    for same in entries[:limit]:
        first = same[0]
        rows = sorted({finding.row for finding in same if finding.row})
        parts = (
            first.source,
            first.sheet and f"sheet {first.sheet}",
            rows and f"{'rows' if rows[1:] else 'row'} {', '.join(map(str, rows))}",
        )
        place = ", ".join(str(part) for part in parts if part)
        doubt = f", confidence {first.confidence:.2f}" if first.confidence < 1 else ""
        say(f"  {place} ({first.id}{doubt})" if place else f"  ({first.id})", bold=True)
        say(f"    {first.message}")
        for proposal in first.proposals:
            say(f"    → {proposal}", fg="green")
    if hidden := sum(map(len, entries[limit or len(entries) :])):
        say(f"  … and {hidden:,} more; --all lists them.", dim=True)
    if group[0].fix:
        say(f"  Fix: {group[0].fix}", fg="green")
