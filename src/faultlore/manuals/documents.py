"""Opens a manual of any format, and takes away its running headers and page numbers."""

import re
from collections import defaultdict
from itertools import groupby, pairwise
from pathlib import Path

from faultlore.errors import InputError
from faultlore.limits import MAX_MANUAL_BYTES
from faultlore.manuals.headings import bare
from faultlore.manuals.lines import Line
from faultlore.manuals.wording import Wording, plain_words
from faultlore.tables.archives import ZIP
from faultlore.tables.delimited import decode
from faultlore.tables.files import reading

__all__ = ["read_lines"]

_LONGEST_TEXT = 50_000_000  # characters; 10,000 pages hold fewer
_LETTER_WIDTH, _LINE_HEIGHT = 6, 12
_TOP_LINES, _BOTTOM_LINES = 3, 2
_PAGE_NUMBER = re.compile(
    r"(?:\w+ ){0,2}\W*(?:[A-Z]-)?\d[\d\s/()\-–]*(?:\w{2,5}\W*\d*\W*)?|[ivx]+", re.I
)


def read_lines(path: Path, wording: Wording, encoding: str | None = None) -> list[Line]:
    """The lines of a PDF, a Word document, Markdown or plain text."""
    with reading(path, MAX_MANUAL_BYTES) as data:
        if b"%PDF-" in data[:1024]:
            from faultlore.manuals.pdf import read_pdf

            return _without_margins(read_pdf(data), wording)
        if data.startswith(ZIP):
            from faultlore.manuals.word import read_word

            return read_word(data)
        is_text = path.suffix.lower() in (".md", ".markdown", ".txt", ".text", "")
        if not is_text or data.startswith(b"{\\rtf"):
            raise InputError(
                "this is no PDF, .docx, Markdown or text file; save it as one of those"
            )
        text = decode(data, encoding)[0]
        if not text.strip():
            raise InputError("the file is empty")
        if len(text) > _LONGEST_TEXT:
            raise InputError(f"it has more than {_LONGEST_TEXT:,} characters; split it")
        if path.suffix.lower() in (".md", ".markdown"):
            from faultlore.manuals.markdown import read_markdown

            return read_markdown(text)
    return _without_margins(_text_lines(text), wording)


def _text_lines(text: str) -> list[Line]:
    """A form feed starts a page, and a line of dashes makes a heading of the line above."""
    lines = []
    for page, content in enumerate(text.split("\f"), 1):
        rows = ["", *content.expandtabs().splitlines(), ""]
        for number, ((above, row), below) in enumerate(zip(pairwise(rows), rows[2:], strict=False)):
            if re.search(r"[^\s=\-_*~]", row):
                cells = tuple(
                    (_LETTER_WIDTH * m.start(), " ".join(m[0].split()))
                    for m in re.finditer(r"\S+(?: {1,3}\S+)*", row)
                )
                rule = re.fullmatch(r"\s*([=\-])\1{2,}\s*", below)
                size = 10 if not rule else 14 if rule[1] == "=" else 12
                lines.append(
                    Line(
                        cells,
                        page,
                        _LINE_HEIGHT * number,
                        size,
                        bool(rule),
                        not re.search(r"\w", above),
                    )
                )
    return lines


def _without_margins(lines: list[Line], wording: Wording) -> list[Line]:
    """A running line comes again, but for its digits, at the same edge of many pages."""
    pages = [
        sorted(own, key=lambda line: line.top) for _, own in groupby(lines, lambda line: line.page)
    ]
    places = defaultdict(list)
    for own in pages:
        edges = [("top", line) for line in own[:_TOP_LINES]] + [
            ("bottom", line) for line in own[-_BOTTOM_LINES:]
        ]
        for edge, line in edges:
            is_content = (
                wording.notice.match(line.text)
                or bare(line.text) != line.text
                or (wording.number.match(line.text) and wording.command.search(line.text))
                or plain_words(line.text)
                in (
                    *wording.phase_word,
                    *wording.covers_phrase,
                    *wording.setup_heading,
                    *wording.closing_phrase,
                )
            )
            if not is_content:
                places[edge, "".join(sorted(re.findall(r"[^\W\d]+", line.text)))].append(line)
    running = {
        id(line)
        for (_, words), own in places.items()
        if words and len({line.page for line in own}) >= max(2, min(0.3 * len(pages), 25))
        for line in own
    }
    if len(pages) > 1:
        outermost = (line for own in pages for line in (own[0], own[-1]))
        running |= {
            id(line)
            for line in outermost
            if line.is_apart
            and _PAGE_NUMBER.fullmatch(line.text)
            and not wording.chapter.search(line.text)
        }
    return [line for line in lines if id(line) not in running]
