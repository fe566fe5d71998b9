"""What a blank cell of a worksheet means: "as above", or nothing."""

from collections.abc import Collection, Sequence

from faultlore.tables import SetAside, Table

__all__ = ["Cells", "fill_blanks"]

Cells = list[str | None]


def fill_blanks(
    table: Table, unread: Collection[int], dittos: Collection[str], always: bool
) -> tuple[dict[int, Cells], list[SetAside]]:
    """Each row that states a failure, by its number and with its blanks filled; and the rest."""

    def indexes(*roles: str) -> list[int]:
        return [column.index for role in roles for column in table.columns.get(role, ())]

    outline, (mode, *_) = indexes("item", "function"), indexes("failure_mode")
    chain, factors = indexes("cause", "effect"), indexes("severity", "occurrence", "detection")
    products, measures = indexes("rpn"), indexes("control", "action")
    causes, stating = indexes("cause"), [mode, *chain, *factors]
    preprinted = {*indexes("id"), *products}
    marks = {mark.casefold() for mark in dittos}

    records: dict[int, Cells] = {}
    set_aside = []
    above: Cells = [None] * len(table.cells)
    written = zip(*(column.to_pylist() for column in table.cells), strict=True)
    for number, given in zip(table.rows.tolist(), written, strict=True):
        if number - 1 in unread:  # whatever this row continues is unknown
            above = [None] * len(given)
        row: Cells = [
            upper or cell if cell and cell.casefold() in marks else cell
            for cell, upper in zip(given, above, strict=True)
        ]
        same_place = _continue_outline(row, above, outline)
        if number not in table.banners and any(row[index] for index in stating):
            if same_place:
                _inherit(row, above, [mode])
            is_typed = row[mode] == given[mode] and number not in table.spanned.get(mode, ())
            continues = same_place and not is_typed
            if continues or always:
                if continues and not any(given[index] for index in causes):
                    _inherit(row, above, measures)
                _inherit(row, above, chain + factors)
                if all(row[index] == above[index] for index in factors):
                    _inherit(row, above, products)
            records[number] = above = row
        elif same_place and above[mode] and any(row[index] for index in measures):
            for index in measures:  # a further control or action of the row above
                above[index] = "\n".join(dict.fromkeys(filter(None, (above[index], row[index]))))
        elif texts := [
            cell for at, cell in enumerate(given) if cell and _says(cell, at in preprinted)
        ]:
            reason = f'a heading or note with no failure mode, cause or effect ("{texts[0][:40]}")'
            set_aside.append(SetAside(table.sheet, number, reason, is_record=False))
            if not same_place or number in table.banners:
                above = [cell if at in outline else None for at, cell in enumerate(row)]
    return records, set_aside


def _says(cell: str, preprinted: bool) -> bool:
    """A form's unused lines carry a serial number, and a formula that gives 0."""
    return not (preprinted and cell.isdigit())


def _continue_outline(row: Cells, above: Cells, outline: Sequence[int]) -> bool:
    """Fill item and function cells up to the first that changes; whether none does."""
    for index in outline:
        if row[index] is None:
            row[index] = above[index]
        elif row[index] != above[index]:
            return False
    return True


def _inherit(row: Cells, above: Cells, indexes: Sequence[int]) -> None:
    for index in indexes:
        row[index] = row[index] or above[index]
