"""The audit as a workbook: users' own sheets marked up, and forms for their answers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from openpyxl.utils import quote_sheetname

from faultlore.files import replacing
from faultlore.fmea.audit import Audit
from faultlore.report.decisions import add_class_forms, add_findings_form
from faultlore.report.formulas import save_with_results
from faultlore.report.marks import mark_sheet
from faultlore.report.originals import gather

__all__ = ["is_as_written", "save_workbook", "write_workbook"]

# A comment on the archive, which no spreadsheet program keeps when it saves.
_UNEDITED = b"as faultlore wrote it"


def is_as_written(path: Path) -> bool:
    """Whether the file is a marked-up workbook that nobody has saved since."""
    return path.read_bytes().endswith(_UNEDITED)


def write_workbook(audit: Audit, path: Path) -> None:
    """Write the marked-up workbook, whole or not at all."""
    originals = gather(audit)
    sources = {source.name: source for source in audit.sources}
    targets: dict[str, str] = {}
    for (source, name), sheet in originals.sheets.items():
        cells = mark_sheet(
            sheet,
            tables=[table for table in sources[source].sheets if table.name == name],
            findings=[f for f in audit.findings if f.row and (f.source, f.sheet) == (source, name)],
            unaligned={
                row: line for (own, row), line in originals.unaligned.items() if own is sheet
            },
        )
        targets |= {key: f"{quote_sheetname(sheet.title)}!{at}" for key, at in cells.items()}
    book = originals.book
    add_findings_form(book, audit, targets)
    add_class_forms(book, audit)
    visible = (sheet for sheet in originals.sheets.values() if sheet.sheet_state == "visible")
    first = next(visible, None) or next(s for s in book.worksheets if s.sheet_state == "visible")
    book.active = book.index(first)
    for sheet in book.worksheets:
        sheet.sheet_view.tabSelected = sheet is first  # typing goes into every selected sheet
    save_workbook(path, partial(save_with_results, book, originals.results))


def save_workbook(path: Path, save: Callable[[Path], None]) -> None:
    """Write a workbook whole or not at all, marked as unedited."""
    with replacing(path) as temporary:
        save(temporary)
        with ZipFile(temporary, "a") as archive:
            archive.comment = _UNEDITED
