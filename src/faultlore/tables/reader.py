"""The one spreadsheet reader: a file in, its tables out."""

from collections.abc import Sequence
from pathlib import Path

from faultlore.errors import InputError
from faultlore.tables.body import cut_tables
from faultlore.tables.files import read_grids
from faultlore.tables.grid import Grid
from faultlore.tables.headers import Header, HeaderFinder
from faultlore.tables.matching import HeaderMatcher
from faultlore.tables.roles import ColumnRole
from faultlore.tables.table import ReadOptions, SetAside, Table, TableFile
from faultlore.tables.where import apply_where

__all__ = ["ADDED_COLUMN", "ADDED_SHEETS", "read_tables"]

# What a report adds to a user's workbook is never read as the user's own.
ADDED_COLUMN = "faultlore findings"
ADDED_SHEETS = "faultlore "
_FULL_SCORE = 3.5

_LISTED_HEADERS = 30


def read_tables(
    path: Path, roles: Sequence[ColumnRole], options: ReadOptions | None = None
) -> TableFile:
    """Every table in the file that has the required roles."""
    options = options or ReadOptions()
    _check_role_names(roles, options)
    grids, encoding = read_grids(path, options.encoding)
    grids = [
        grid.without_column(ADDED_COLUMN)
        for grid in grids
        if not (grid.name or "").startswith(ADDED_SHEETS)
    ]
    matcher = HeaderMatcher(roles)
    unwanted = {role for role, header in options.columns if not header}
    tables: list[Table] = []
    set_aside: list[SetAside] = []
    seen: list[tuple[Grid, Header]] = []
    finders = []
    for grid in _wanted_sheets(grids, options.sheet, path):
        finder = HeaderFinder(grid, matcher, options.columns)
        if best := finder.best():
            seen.append((grid, best))
            finders.append(finder)
    if not seen:
        raise InputError("no header row found; put the columns' names above the records", path)
    # A sheet of instructions or totals names a few of the columns too.
    enough = min(_FULL_SCORE, max(0 if best.missing else best.score for _, best in seen) * 0.6)
    for (grid, best), finder in zip(seen, finders, strict=True):
        if best.missing or best.score < enough:
            continue
        try:
            found, left_out = cut_tables(grid, finder.all_like(best), matcher, unwanted)
        except InputError as error:
            raise InputError(error.cause, path, _place(grid, best)) from None
        if found := [table for table in found if not _lacking(roles, table)]:
            tables += found
            set_aside += left_out
    _check_found(seen, tables, roles, options, path)

    tables = [table for table in tables if len(table)] or tables[:1]
    kept = [apply_where(table, options.where, path) for table in tables]
    read = {table.sheet for table in tables}
    skipped = [
        grid.name for grid in grids if grid.name and grid.name not in read and len(grid.rows)
    ]
    return TableFile(
        kept, set_aside, encoding, skipped, sum(map(len, tables)) - sum(map(len, kept))
    )


def _check_role_names(roles: Sequence[ColumnRole], options: ReadOptions) -> None:
    names = [role.name for role in roles]
    for role, _ in options.columns:
        if role not in names:
            raise InputError(f'--column has no role "{role}"; the roles are {", ".join(names)}')


def _wanted_sheets(grids: list[Grid], name: str | None, path: Path) -> list[Grid]:
    if not any(len(grid.rows) for grid in grids):
        raise InputError("the file is empty", path)
    if name is None:
        return [grid for grid in grids if not grid.hidden]
    wanted = name.strip().casefold()
    if named := [grid for grid in grids if (grid.name or "").strip().casefold() == wanted]:
        return named
    names = ", ".join(f'"{grid.name}"' for grid in grids if grid.name) or "none, as it is text"
    raise InputError(f'there is no sheet "{name}"; the file has {names}', path)


def _lacking(roles: Sequence[ColumnRole], table: Table) -> bool:
    return any(role.required and role.name not in table.columns for role in roles)


def _place(grid: Grid, header: Header) -> str:
    row = f"row {grid.rows[header.stop - 1]}"
    return f"sheet {grid.name}, {row}" if grid.name else row


def _check_found(
    seen: list[tuple[Grid, Header]],
    tables: list[Table],
    roles: Sequence[ColumnRole],
    options: ReadOptions,
    path: Path,
) -> None:
    """Explain a `--column` that names no header, or a file without the required columns."""
    grid, header = max(seen, key=lambda entry: entry[1].score)
    texts = [f'"{text[:60]}"' for text in dict.fromkeys(header.texts) if text]
    found = ", ".join(texts[:_LISTED_HEADERS]) + (", …" if len(texts) > _LISTED_HEADERS else "")
    for role in dict.fromkeys(role for role, text in options.columns if text):
        given = [text for own, text in options.columns if own == role]
        if all(len(own.named.get(role, ())) < len(given) for _, own in seen):
            wanted = " and ".join(f'"{text}"' for text in given)
            cause = f"--column gives the {role} as {wanted}, but the headers are {found}"
            raise InputError(cause, path, _place(grid, header))
    if not tables:
        missing = header.missing or [role.name for role in roles if role.required]
        fix = " ".join(f'--column "{role}=HEADER"' for role in missing)
        names = " or the ".join(role.replace("_", " ") for role in missing)
        cause = f"found no column for the {names} among {found}; name it with {fix}"
        raise InputError(cause, path, _place(grid, header))
