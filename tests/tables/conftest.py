import openpyxl
import pytest

from faultlore.fmea.worksheet import read_worksheet
from faultlore.ontology import load
from faultlore.rdf.graph import Graph
from faultlore.shipped import SHIPPED
from faultlore.tables import ReadOptions, column_roles


@pytest.fixture(scope="session")
def roles():
    return column_roles(Graph(load([SHIPPED / "ontologies/fmea-columns.ttl"]).triples), "fmea")


@pytest.fixture
def read(roles, tmp_path):
    """Reads a path, or text or bytes as a csv file."""

    def read(content, **options):
        if isinstance(content, str | bytes):
            path = tmp_path / "sheet.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = path
        return read_worksheet(content, roles, ReadOptions(**options))

    return read


@pytest.fixture
def workbook(tmp_path):
    """Saves sheets that are given as lines with | between the cells."""

    def save(merges=(), hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, text in sheets.items():
            sheet = book.create_sheet(name)
            for line in text.split("\n"):
                cells = line.replace("¶", "\n").split("|")
                sheet.append([int(cell) if cell.isdigit() else cell or None for cell in cells])
            sheet.sheet_state = "hidden" if name in hidden else "visible"
        for merge in merges:
            book.worksheets[0].merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save
