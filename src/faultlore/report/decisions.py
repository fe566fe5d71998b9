"""The sheets on which people correct classes and accept findings, and reading them back."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink

from faultlore.errors import InputError
from faultlore.fmea.audit import Audit, AuditCell, AuditRow
from faultlore.rdf.identity import normal_form
from faultlore.report.cells import FILLS, put, standing
from faultlore.report.forms import FIRST_ROW, entries, form
from faultlore.report.originals import new_sheet
from faultlore.tables import read_grids

__all__ = ["Corrections", "add_class_forms", "add_findings_form", "read_corrections"]

_ID, _REASON = "Finding id", "Accept, because"
_TEXT, _SCHEME, _CORRECT, _SECOND = "Cell text", "Scheme", "Correct class", "Second class"
_FINDINGS = {
    "Level": 10,
    "Finding": 28,
    "File": 16,
    "Sheet": 12,
    "Row": 8,
    "Message": 62,
    "What to do": 48,
    _REASON: 32,
    "Confidence": 14,
    "Check": 22,
    _ID: 15,
}
_CLASSES = {
    _TEXT: 60,
    "Class given": 24,
    _CORRECT: 20,
    _SECOND: 20,
    "Confidence": 14,
    "Findings": 12,
    "Used as": 22,
    "First in": 30,
    _SCHEME: 15,
}
_MOST_LINKS = 65_000  # Excel calls a sheet with more damaged
_BETWEEN_CLASSES = re.compile(r"[,;+/\n]")


@dataclass(frozen=True)
class Corrections:
    """What people entered in a marked-up workbook."""

    classes: list[tuple[str, str, tuple[str, ...]]]
    """A cell's text, its scheme's name, and the local names of its right classes."""
    accepted: list[tuple[str, str]]
    """A finding's id, and the reason."""


def add_findings_form(book: Workbook, audit: Audit, targets: dict[str, str]) -> None:
    """A row a finding; `targets` has the cell that each id links to."""
    records = (
        [
            standing(finding),
            finding.title or finding.check,
            finding.source,
            finding.sheet,
            finding.row,
            finding.message,
            "\n".join([*finding.proposals, finding.fix]).strip(),
            finding.accepted,
            round(finding.confidence, 2),
            finding.check,
            finding.id,
        ]
        for finding in audit.findings
    )
    sheet = form(
        book,
        "findings",
        f"To accept a finding, say why under “{_REASON}”.",
        _FINDINGS,
        [_REASON],
        records,
    )
    link = Font(name="Calibri", size=11, underline="single", color="FF1A5FB4")
    for row, finding in enumerate(audit.findings, FIRST_ROW):
        sheet.cell(row, 1).fill = FILLS[standing(finding)]
        if finding.id in targets and row <= _MOST_LINKS:
            cell = put(sheet, row, list(_FINDINGS).index("Row") + 1, finding.row)
            cell.font = link
            cell.hyperlink = Hyperlink(cell.coordinate, location=targets[finding.id])


def add_class_forms(book: Workbook, audit: Audit) -> None:
    """For each scheme, a row a distinct text, with the scheme's classes in dropdowns."""
    schemes = {source.scheme: source.classes for source in audit.sources}
    if not schemes:
        return
    lists = new_sheet(book, "lists", own=True)
    lists.sheet_state = "hidden"
    for column, (scheme, classes) in enumerate(schemes.items(), 1):
        for row, name in enumerate(classes, 1):
            put(lists, row, column, name)
        title = "classes" if len(schemes) == 1 else f"classes {scheme}"
        hint = f"Where a class is wrong, pick the right one under “{_CORRECT}”."
        sheet = form(
            book, title, hint, _CLASSES, [_CORRECT, _SECOND], _class_records(audit, scheme)
        )
        letter = get_column_letter(column)
        choices = f"{quote_sheetname(lists.title)}!${letter}$1:${letter}${max(len(classes), 1)}"
        dropdown = DataValidation("list", formula1=choices, allow_blank=True, showErrorMessage=True)
        for header in (_CORRECT, _SECOND):
            letter = get_column_letter(list(_CLASSES).index(header) + 1)
            dropdown.add(f"{letter}{FIRST_ROW}:{letter}{sheet.max_row + 100}")
        sheet.add_data_validation(dropdown)


def _class_records(audit: Audit, scheme: str) -> Iterator[list[str | float | None]]:
    """Texts with the most open findings come first."""
    sources = {source.name for source in audit.sources if source.scheme == scheme}
    open_at = Counter(
        (finding.source, finding.sheet, finding.row, role)
        for finding in audit.findings
        if standing(finding) in ("error", "warning")
        for role in finding.columns
    )
    uses: dict[str, tuple[AuditCell, AuditRow, dict[str, None]]] = {}
    counts: Counter[str] = Counter()
    for row in audit.rows:
        for role in ("cause", "failure_mode", "effect") if row.source in sources else ():
            if cell := getattr(row, role):
                key = normal_form(cell.text)
                uses.setdefault(key, (cell, row, {}))[2][role.replace("_", " ")] = None
                counts[key] += open_at[row.source, row.sheet, row.row, role]
    for key, count in counts.most_common():
        cell, row, roles = uses[key]
        place = ", ".join(filter(None, (row.source, row.sheet, f"row {row.row}")))
        given, confidence = ", ".join(cell.classes), round(cell.confidence, 2)
        yield [cell.text, given, None, None, confidence, count, ", ".join(roles), place, scheme]


def read_corrections(path: Path) -> Corrections:
    """What was entered on the forms. They are known by their headers, wherever those now stand."""
    grids, _ = read_grids(path)
    findings = entries(grids, (_ID,), (_REASON,), path)
    cells = entries(grids, (_TEXT, _SCHEME), (_CORRECT, _SECOND), path)
    if findings is None and cells is None:
        raise InputError(
            f'no sheet has the headers "{_REASON}" or "{_CORRECT}"; '
            "enter corrections in a workbook from `faultlore check -o report.xlsx`",
            path,
        )
    classes: dict[tuple[str, str], tuple[str, str, tuple[str, ...]]] = {}
    for place, (text, scheme), entered in cells or ():
        names = [name.strip() for cell in entered for name in _BETWEEN_CLASSES.split(cell)]
        own = tuple(dict.fromkeys(filter(None, names)))
        earlier = classes.setdefault((normal_form(text), scheme), (text, scheme, own))[2]
        if set(earlier) != set(own):
            cause = f'"{text}" is corrected to both {", ".join(earlier)} and {", ".join(own)}'
            raise InputError(f"{cause}; keep one", path, place)
    accepted = {key: reason for _, (key,), (reason,) in findings or ()}
    return Corrections([entry for entry in classes.values() if entry[2]], list(accepted.items()))
