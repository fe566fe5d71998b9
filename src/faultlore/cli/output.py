"""Results to standard output, and everything else to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "counted",
    "note",
    "plain",
    "print_frame",
    "print_json",
    "print_scores",
    "print_table",
    "say",
]

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def plain(text: object) -> str:
    """One line in which nothing from a user's file can steer the terminal."""
    return _CONTROLS.sub(" ", str(text))


def say(text: object = "", **style: Any) -> None:
    """Print a line of the result; the style is for terminals only."""
    typer.secho(plain(text), **style)


def note(text: object) -> None:
    """Print progress, a warning or an error."""
    for line in str(text).split("\n"):
        typer.echo(plain(line), err=True)


def print_json(result: object) -> None:
    """Print a result as JSON; dataclasses become objects."""
    sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False, default=vars).encode() + b"\n")
    sys.stdout.buffer.flush()


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print columns that line up, and are never cut short."""
    from rich.cells import cell_len

    lines = [["" if cell is None else plain(cell) for cell in row] for row in [headers, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    padded = [
        "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(line, widths, strict=True)).rstrip()
        for line in lines
    ]
    say(padded[0], bold=True)
    if padded[1:]:
        typer.echo("\n".join(padded[1:]))


def print_frame(frame: "pd.DataFrame", format_: str, most: int) -> None:
    """Print rows as JSON or CSV, or the first of them as a table."""
    days = {
        str(name): frame[name].dt.strftime("%Y-%m-%d") for name in frame.select_dtypes("datetime")
    }
    frame = frame.assign(**days).astype(object).where(frame.notna(), None)
    if format_ == "json":
        print_json({"rows": frame.to_dict("records")})
    elif format_ == "csv":
        from faultlore.workspace.table_files import to_csv

        sys.stdout.buffer.write(to_csv(frame))
    elif frame.empty:
        say("There are none.")
    else:
        print_table(
            [str(name).replace("_", " ") for name in frame], frame.head(most).to_numpy().tolist()
        )
        if len(frame) > most:
            note(f"… and {len(frame) - most:,} more; see --top, or --format csv.")


def print_scores(rows: Sequence[Any], format_: str) -> None:
    """Print named tuples as JSON or as a table."""
    if format_ == "json":
        print_json({"rows": [row._asdict() for row in rows]})
    else:
        cells = [[round(c, 3) if isinstance(c, float) else c for c in row] for row in rows]
        print_table(rows[0]._fields if rows else ["no rows"], cells)


def counted(count: int, noun: str) -> str:
    """Such as “1 row” or “1,200 rows”."""
    return f"{count:,} {noun.removesuffix('s') if count == 1 else noun}"
