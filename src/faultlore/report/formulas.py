"""Keeps formulas' results, which openpyxl drops and only a spreadsheet program works out again."""

import io
import re
import warnings
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from openpyxl import Workbook, load_workbook
from openpyxl.utils.datetime import to_excel

__all__ = ["Results", "formula_results", "save_with_results"]

Results = dict[tuple[str, str], str | float]

_FORMULA_CELL = re.compile(
    r'<c r="(?P<at>\w+)"(?P<style>[^>]*)>(?P<formula><f[^>]*/>|<f[^>]*>[^<]*</f>)<v ?(/>|></v>)'
)


def formula_results(book: Workbook, path: Path) -> Results:
    """What each formula last gave, by sheet and cell, from the file that the book came from."""
    formulas = {
        (sheet.title, cell.coordinate)
        for sheet in book.worksheets
        for cell in sheet._cells.values()  # iter_rows fills the gaps
        if cell.data_type == "f"
    }
    if not formulas:
        return {}
    with warnings.catch_warnings(action="ignore"):
        values = load_workbook(io.BytesIO(path.read_bytes()), data_only=True)
    results: Results = {}
    for title, at in formulas:
        if isinstance(value := values[title][at].value, str | int | float):
            results[title, at] = value
        elif value is not None:  # a date or a time
            results[title, at] = to_excel(value, book.epoch)  # type: ignore[no-untyped-call]
    return results


def save_with_results(book: Workbook, results: Results, path: Path) -> None:
    """Save a workbook, with the results beside their formulas."""
    saved = io.BytesIO()
    book.save(saved)
    if not results:
        path.write_bytes(saved.getvalue())
        return
    titles = {sheet.path.lstrip("/"): sheet.title for sheet in book.worksheets}
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name)
            if name in titles:
                part = _with_results(part.decode(), titles[name], results).encode()
            new.writestr(name, part)


def _with_results(xml: str, title: str, results: Results) -> str:
    def complete(cell: re.Match[str]) -> str:
        if (value := results.get((title, cell["at"]))) is None:
            return cell[0]
        kind = "str" if isinstance(value, str) else "b" if isinstance(value, bool) else "n"
        text = escape(value) if isinstance(value, str) else +value
        return f'<c r="{cell["at"]}"{cell["style"]} t="{kind}">{cell["formula"]}<v>{text}</v>'

    return _FORMULA_CELL.sub(complete, xml)
