"""Reads Markdown's headings, list items and paragraphs."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from faultlore.errors import InputError
from faultlore.manuals.lines import Line, table_row

__all__ = ["read_markdown"]

_INDENT = 20
_FENCED = re.compile(r"\s*+```+(?:markdown|md)\s(.*)```\s*", re.DOTALL)
_DEEPEST = 40  # a list takes two levels, and a quotation one


def read_markdown(text: str) -> list[Line]:
    """A line a block, with the numbers that the rendered page would show."""
    if pasted := _FENCED.fullmatch(text):
        text = pasted[1].rstrip("`")
    lines: list[Line] = []
    counts: list[int | None] = []
    row: list[str] = []
    label = ""
    # The parser drops in silence whatever lies deeper than its own limit.
    parser = MarkdownIt(options_update={"maxNesting": _DEEPEST + 4}).enable("table")
    for before, token in pairwise([Token("", "", 0), *parser.parse(text)]):
        if token.level > _DEEPEST and token.map:
            cause = f"lists and quotations are nested more than {_DEEPEST // 2} deep"
            raise InputError(cause, place=f"line {token.map[0] + 1}")
        match token.type:
            case "ordered_list_open":
                counts.append(int(token.attrs.get("start", 1)))
            case "bullet_list_open":
                counts.append(None)
            case "ordered_list_close" | "bullet_list_close":
                counts.pop()
            case "list_item_open":
                label = "•"
                if (count := counts[-1]) is not None:
                    label = (
                        f"{chr(ord('a') + (count - 1) % 26)}." if any(counts[:-1]) else f"{count}."
                    )
                    counts[-1] = count + 1
            case "tr_close" if any(row):
                lines.append(table_row([*filter(None, row)]))
            case "tr_open":
                row = []
            case "inline" if before.type in ("td_open", "th_open"):
                row.append(_words(token))
            case "inline" if words := _words(token):
                level = int(before.tag[1]) if before.type == "heading_open" else 0
                parts = [
                    child.type for child in token.children or () if child.content or child.markup
                ]
                is_bold = parts == ["strong_open", "text", "strong_close"] and not label
                left = _INDENT * (len(counts) - (label not in ("", "•")))
                for number, part in enumerate(f"{label} {words}".strip().split("\n")):
                    cells = ((left + _INDENT * bool(number and label), part),)
                    lines.append(
                        Line(
                            cells,
                            is_bold=is_bold,
                            is_apart=not number,
                            level=None if is_bold else level,
                        )
                    )
                label = ""
    return lines


def _words(inline: Token) -> str:
    parts = (
        "\n" if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type not in ("image", "html_inline")
    )
    return "\n".join(filter(None, (" ".join(line.split()) for line in "".join(parts).split("\n"))))
