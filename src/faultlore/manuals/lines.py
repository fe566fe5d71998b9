"""A document's lines, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass

__all__ = ["Line", "table_row"]


@dataclass(frozen=True, slots=True)
class Line:
    """A printed line, or a whole paragraph in a format that has them. Places are in points."""

    cells: tuple[tuple[float, str], ...]
    """Each stretch of text that a wide gap sets apart, with its left edge."""
    page: int = 1
    top: float = 0
    size: float = 10
    is_bold: bool = False
    is_apart: bool = True
    """Whether there is space above it."""
    level: int | None = None
    """A heading's level, where the format marks headings; 0 for text that it marks as none."""

    @property
    def text(self) -> str:
        """All of its text."""
        return " ".join(text for _, text in self.cells)

    @property
    def left(self) -> float:
        """Its left edge."""
        return self.cells[0][0]


def table_row(cells: Sequence[str], page: int = 1) -> Line:
    """A row as one line; a number in its first cell makes it a step."""
    first, *rest = cells
    label = f"{first.rstrip('.')}." if first.rstrip(".").isdecimal() else f"{first.rstrip(':')}:"
    return Line(((0, f"{label} {' – '.join(rest)}"),), page, level=0)
