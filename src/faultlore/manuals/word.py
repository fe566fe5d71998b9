"""Reads a Word document's paragraphs, with the numbers that Word would print."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from faultlore.errors import InputError
from faultlore.limits import megabytes
from faultlore.manuals.lines import Line, table_row
from faultlore.tables.archives import open_archive, pieces

__all__ = ["read_word"]

_MOST_XML = 200_000_000  # as a tree, it takes ten times that
# python-docx leaves out the runs of tracked insertions, fields and content controls.
_SHOWN_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
_BLOCKS = "(.//w:p | .//w:tr)[not(ancestor::w:tr or ancestor::w:p)]"
_INDENT = 20
_BODY_TEXT = 9  # the outline level of what is no heading


def read_word(data: bytes) -> list[Line]:
    """A line a paragraph, and a line a table row. Pages are as Word last laid them out."""
    try:
        with open_archive(data) as archive:
            parts = [own for own in archive.infolist() if own.filename.endswith((".xml", ".rels"))]
            if sum(len(piece) for part in parts for piece in pieces(archive, part)) > _MOST_XML:
                raise InputError(f"its text unpacks to more than {megabytes(_MOST_XML)}; split it")
        return list(_Reader(docx.Document(io.BytesIO(data))).lines())
    except (InputError, MemoryError):
        raise
    except Exception as error:  # python-docx checks nothing, so damage may surface as any error
        raise InputError(f"cannot read it as a Word document: {error}") from None


class _Reader:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._page = 1
        self._counts: dict[str, dict[int, int]] = {}
        is_laid_out = document.element.xpath("//w:lastRenderedPageBreak")
        self._breaks = ".//w:lastRenderedPageBreak" if is_laid_out else './/w:br[@w:type="page"]'

    def lines(self) -> Iterator[Line]:
        for block in self._document.element.body.xpath(_BLOCKS):
            self._page += len(block.xpath(self._breaks))
            if block.tag.endswith("}p"):
                yield from self._paragraph(Paragraph(block, self._document))
                continue
            cells = [
                [
                    line
                    for p in cell.xpath(".//w:p[not(ancestor::w:p)]")
                    for line in self._paragraph(Paragraph(p, self._document))
                ]
                for cell in block.xpath("w:tc")
            ]
            texts = [" ".join(line.text for line in cell) for cell in cells if cell]
            if len(texts) > 1:
                yield table_row(texts, self._page)
            else:
                yield from (line for cell in cells for line in cell)

    def _paragraph(self, paragraph: Paragraph) -> Iterator[Line]:
        runs = [Run(run, paragraph) for run in paragraph._p.xpath(_SHOWN_RUNS)]
        if not (content := "".join(run.text for run in runs)).strip():
            return
        outline = _inherited(paragraph, "w:pPr/w:outlineLvl/@w:val")
        level = int(outline) + 1 if outline and int(outline) < _BODY_TEXT else None
        label, depth = self._label(paragraph)
        is_bold = all(run.bold for run in runs if run.text.strip())
        for number, text in enumerate(filter(str.strip, content.splitlines())):
            words = " ".join(f"{'' if number or level else label} {text}".split())
            marked = level or (0 if label else None)
            yield Line(
                ((_INDENT * depth, words),),
                self._page,
                is_bold=is_bold,
                is_apart=not number,
                level=marked,
            )

    def _label(self, paragraph: Paragraph) -> tuple[str, int]:
        """What Word prints before the paragraph, and how deep in its list that is."""
        instance = _inherited(paragraph, "w:pPr/w:numPr/w:numId/@w:val")
        if not instance or not int(instance):
            return "", 0
        depth = int(_inherited(paragraph, "w:pPr/w:numPr/w:ilvl/@w:val") or 0)
        numbering = self._document.part.numbering_part.element
        own = f"w:num[@w:numId={int(instance)}]"
        levels = f"w:abstractNum[@w:abstractNumId=../{own}/w:abstractNumId/@w:val]/w:lvl"
        level = f"{levels}[@w:ilvl={depth}]"
        form = next(iter(numbering.xpath(f"{level}/w:numFmt/@w:val")), "decimal")
        start = int(next(iter(numbering.xpath(f"{level}/w:start/@w:val")), 1))
        # The style "List Number 2" is a list of its own, but one level in.
        styled = re.fullmatch(r"List \w+ ([2-9])", getattr(paragraph.style, "name", None) or "")
        counts = {at: n for at, n in self._counts.get(instance, {}).items() if at <= depth}
        counts[depth] = counts.get(depth, start - 1) + 1
        self._counts[instance] = counts
        if form in ("bullet", "none"):
            return "•", depth + 1
        if styled or (depth and len(counts) > 1):
            return f"{chr(ord('a') + (counts[depth] - 1) % 26)}.", max(depth, 1)
        return f"{counts[depth]}.", depth


def _inherited(paragraph: Paragraph, path: str) -> str | None:
    """A setting of the paragraph, or of its style, or of the styles that this is based on."""
    found, style, seen = paragraph._p.xpath(path), paragraph.style, set()
    while not found and style is not None and style.style_id not in seen:
        seen.add(style.style_id)
        found, style = style.element.xpath(path), style.base_style
    return str(found[0]) if found else None
