"""The sheets on which people correct classes and accept findings, and reading them back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from faultlore.errors import InputError
from faultlore.fmea.audit import Audit, AuditCell, AuditRow
from faultlore.rdf.identity import normal_form
from faultlore.report.cells import FILLS, WRAPPED, as_heading, copy_style, put, standing
from faultlore.report.originals import new_sheet
from faultlore.tables import Grid, read_grids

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
_TYPED_IN = {_REASON, _CORRECT, _SECOND}
_FIRST_ROW = 3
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
    sheet = _form(
        book, "findings", f"To accept a finding, say why under “{_REASON}”.", _FINDINGS, records
    )
    link = Font(name="Calibri", size=11, underline="single", color="FF1A5FB4")
    for row, finding in enumerate(audit.findings, _FIRST_ROW):
        sheet.cell(row, 1).fill = FILLS[standing(finding)]
        if finding.id in targets:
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
        sheet = _form(book, title, hint, _CLASSES, _class_records(audit, scheme))
        letter = get_column_letter(column)
        choices = f"{quote_sheetname(lists.title)}!${letter}$1:${letter}${max(len(classes), 1)}"
        dropdown = DataValidation("list", formula1=choices, allow_blank=True, showErrorMessage=True)
        for header in (_CORRECT, _SECOND):
            letter = get_column_letter(list(_CLASSES).index(header) + 1)
            dropdown.add(f"{letter}{_FIRST_ROW}:{letter}{sheet.max_row + 100}")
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


def _form(
    book: Workbook,
    title: str,
    hint: str,
    widths: dict[str, int],
    records: Iterable[Sequence[str | float | None]],
) -> Worksheet:
    sheet = new_sheet(book, title, own=True)
    sheet.sheet_properties.tabColor = "FF23364A"
    put(sheet, 1, 1, f"{hint} Then save, and run: faultlore correct THIS-FILE.xlsx")
    sheet.row_dimensions[1].height = 24
    models = []
    for column, (header, width) in enumerate(widths.items(), 1):
        as_heading(put(sheet, _FIRST_ROW - 1, column, header))
        sheet.column_dimensions[get_column_letter(column)].width = width
        model = Cell(sheet, 1, 1)
        model.alignment, model.border = WRAPPED, Border(bottom=Side("thin", "FFD9DEE4"))
        if header in _TYPED_IN:
            model.fill, model.number_format = PatternFill("solid", fgColor="FFFFFCE8"), "@"
        models.append(model)
    for row, record in enumerate(records, _FIRST_ROW):
        for column, (model, value) in enumerate(zip(models, record, strict=True), 1):
            copy_style(model, put(sheet, row, column, value))
    sheet.freeze_panes = f"A{_FIRST_ROW}"
    sheet.auto_filter.ref = f"A{_FIRST_ROW - 1}:{get_column_letter(len(widths))}{sheet.max_row}"
    return sheet


def read_corrections(path: Path) -> Corrections:
    """What was entered on the forms. They are known by their headers, wherever those now stand."""
    grids, _ = read_grids(path)
    findings = _entries(grids, (_ID,), (_REASON,), path)
    cells = _entries(grids, (_TEXT, _SCHEME), (_CORRECT, _SECOND), path)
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


def _entries(
    grids: Sequence[Grid], keys: Sequence[str], typed: Sequence[str], path: Path
) -> list[tuple[str, list[str], list[str]]] | None:
    """The place, keys and entries of each row that has an entry; None if there is no such form."""
    entries: list[tuple[str, list[str], list[str]]] = []
    has_form = False
    for grid in grids:
        headers = None
        for number, row in zip(grid.rows.tolist(), grid.block(0, len(grid.rows)), strict=True):
            if headers is None:
                if typed[0] in row:
                    headers, has_form = row, True
                continue
            cells = dict(zip(headers, row, strict=True))
            if entered := [text for header in typed if (text := cells.get(header))]:
                place = f"sheet {grid.name}, row {number}" if grid.name else f"row {number}"
                if lost := [header for header in keys if not cells.get(header)]:
                    cause = f'the row has an entry but no "{lost[0]}"; put that cell back'
                    raise InputError(cause, path, place)
                entries.append((place, [cells[header] or "" for header in keys], entered))
    return entries if has_form else None
