"""Reads what web applications and SAP call .xls: HTML, MHTML and Excel 2003's XML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from email import message_from_bytes
from html.parser import HTMLParser

from faultlore.errors import InputError
from faultlore.tables.grid import Grid, Merge, build_grid
from faultlore.tables.limits import check_area

__all__ = ["is_markup", "page_of", "read_markup"]

_MARKUP = re.compile(r"\s*<(\?xml|!--|(!doctype|html|head|body|meta|style|div|table)\b)", re.I)
_UNSHOWN = {"style", "script", "comment", "title"}
_BREAKS = {"br", "p", "div", "li"}


def page_of(data: bytes) -> bytes:
    """The HTML in an MHTML archive; any other file as it is."""
    if not data.startswith(b"MIME-Version:"):
        return data
    pages = (p for p in message_from_bytes(data).walk() if p.get_content_type() == "text/html")
    contents = (page.get_payload(decode=True) for page in pages)
    return b"".join(content for content in contents if isinstance(content, bytes))


def is_markup(text: str) -> bool:
    """Whether the text is HTML or XML."""
    return _MARKUP.match(text) is not None


def read_markup(text: str) -> list[Grid]:
    """A grid for each table."""
    parser = _Tables()
    try:
        parser.feed(re.sub(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", _escaped, text, flags=re.DOTALL))
    except (AssertionError, ValueError) as error:  # the first is how the parser gives up
        raise InputError(f"its HTML or XML is damaged: {error}") from None
    if parser.open:
        raise InputError("its table is never closed, so the file was cut short; export it again")
    if not any(table.cells for table in parser.tables):
        raise InputError(
            "this is HTML or XML with no table in it; open it in a spreadsheet program and "
            "save it as csv or xlsx"
        )
    return [
        replace(build_grid(table.name, table.records()), merges=table.merges, hidden=table.hidden)
        for table in parser.tables
    ]


def _escaped(section: re.Match[str]) -> str:
    return section[1].replace("&", "&amp;").replace("<", "&lt;")


@dataclass
class _Table:
    name: str
    hidden: bool
    cells: dict[int, dict[int, list[str]]] = field(default_factory=dict)
    merges: list[Merge] = field(default_factory=list)
    row: int = 0
    column: int = 0
    width: int = 0
    cell: list[str] | None = None
    covered_until: dict[int, int] = field(default_factory=dict)

    def start_cell(self, down: int, across: int) -> None:
        self.row = max(self.row, 1)
        while self.covered_until.get(self.column, 0) >= self.row:
            self.column += 1
        left, self.column = self.column, self.column + across
        self.width = max(self.width, self.column)
        check_area(self.row, self.width)
        self.cell = self.cells.setdefault(self.row, {})[left] = []
        if down > 1 or across > 1:
            self.merges.append(Merge(self.row, left, self.row + down - 1, self.column - 1))
            self.covered_until |= dict.fromkeys(range(left, self.column), self.row + down - 1)

    def records(self) -> Iterator[list[str]]:
        for number in range(1, max(self.cells, default=0) + 1):
            row = self.cells.get(number, {})
            texts = ("".join(row.get(at, ())) for at in range(max(row, default=-1) + 1))
            yield [re.sub(" *\n *", "\n", text) for text in texts]


class _Tables(HTMLParser):
    """Excel's XML has the shape of HTML's tables, under other names."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.open: list[_Table] = []
        self._sheet: str | None = None
        self._unshown: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag, given = _local(tag), {_local(name): value or "" for name, value in attrs}

        def number(name: str) -> int:
            return int(given[name]) if given.get(name, "").isdecimal() else 0

        table = self.open[-1] if self.open else None
        if tag in _UNSHOWN:
            self._unshown = self._unshown or tag
        elif tag == "worksheet":
            self._sheet = given.get("name")
        elif tag == "table":
            self.open.append(_Table(self._sheet or f"Table {len(self.tables) + 1}", False))
            self.tables.append(self.open[-1])
        elif tag == "visible" and self._sheet and self.tables:
            self.tables[-1].hidden = True  # only a hidden sheet has this element
        elif table and tag in ("tr", "row"):
            table.row, table.column = max(number("index"), table.row + 1), 0
        elif table and tag in ("td", "th", "cell"):
            table.column = max(number("index") - 1, table.column)
            table.start_cell(
                number("rowspan") or number("mergedown") + 1,
                number("colspan") or number("mergeacross") + 1,
            )
        elif table and table.cell and tag in _BREAKS:
            table.cell.append("\n")

    def handle_endtag(self, tag: str) -> None:
        tag = _local(tag)
        if tag == self._unshown:
            self._unshown = None
        elif self.open and tag == "table":
            self.open.pop()
        elif self.open and tag in ("td", "th", "cell"):
            self.open[-1].cell = None

    def handle_data(self, data: str) -> None:
        if self.open and (cell := self.open[-1].cell) is not None and not self._unshown:
            cell.append(data if self._sheet else re.sub(r"[ \t\r\n]+", " ", data))


def _local(name: str) -> str:
    return name.rpartition(":")[2]
