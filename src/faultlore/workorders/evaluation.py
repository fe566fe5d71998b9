"""Scores of the function, the code and the kind that orders are given."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from faultlore.errors import InputError
from faultlore.rdf.identity import normal_form
from faultlore.tables import ColumnRole, read_tables
from faultlore.text.annotated import Annotated
from faultlore.text.scores import Score, ratio, tagging_scores
from faultlore.workorders.coding import Coding
from faultlore.workorders.events import kind_of
from faultlore.workorders.extraction import Extractor
from faultlore.workorders.modes import by_name
from faultlore.workorders.settings import Settings
from faultlore.workorders.subject import Mentions

__all__ = ["code_scores", "extraction_scores", "order_scores", "read_observations"]


def extraction_scores(truth: Sequence[Annotated], settings: Settings) -> dict[str, Score]:
    """The tagger's F1, and how often the failed item gets the function that the labels give it."""
    found = list(Extractor(settings)([record.text for record in truth]))
    scores = tagging_scores(truth, [each.record for each in found], settings.schema.labels.root_of)
    judged = []
    for record, each in zip(truth, found, strict=True):
        mentions = Mentions(record, settings.parts)
        item = mentions.failed_item()
        if item is not None and (function := settings.function_of(record.entities[item].type)):
            judged.append((bool(mentions.of("fault")), function == each.function))
    for name, rights in {
        "function of the failed item": [is_right for has_fault, is_right in judged if has_fault],
        "function, texts without a fault too": [is_right for _, is_right in judged],
    }.items():
        if rights:
            scores[name] = ratio(rights)
    return scores


def read_observations(files: Sequence[Path], settings: Settings) -> list[tuple[str, str]]:
    """The normal words and the code of each row of tables with the headers `text` and `code`."""
    modes, labelled = by_name(settings.modes), []
    for file in files:
        for row, cells in _rows(file, {"text": "text", "code": "code"}):
            if not (mode := modes.get(normal_form(cells["code"]))):
                raise InputError(f'"{cells["code"]}" is not a standard code', file, f"row {row}")
            labelled.append((settings.normaliser(cells["text"]).text.lower(), mode.code))
    return labelled


def code_scores(files: Sequence[Path], settings: Settings) -> dict[str, Score]:
    """Accuracy on observations, among the corpus's codes and among all."""
    texts, codes = zip(*read_observations(files, settings), strict=True)
    coding = Coding(settings)
    corpus = {mode.code for mode in settings.modes if mode.corpus_labels} | set(codes)
    return {
        f"accuracy, among {len(among)} codes": ratio(
            [coded[text].code == code for text, code in zip(texts, codes, strict=True)]
        )
        for among in (corpus, {mode.code for mode in settings.modes})
        if (coded := coding(texts, among))
    }


def order_scores(
    file: Path, headers: Mapping[str, str], settings: Settings, types: Mapping[str, str]
) -> dict[str, Score]:
    """Whole orders against the columns that a table has of function, code, kind and suspension."""
    roles = ("text", "type", "function", "code", "kind", "suspension")
    rows = [cells for _, cells in _rows(file, {role: headers.get(role, role) for role in roles})]
    found = list(Extractor(settings)([row["text"] for row in rows]))
    families = {mode.code: mode.family for mode in settings.modes}
    pairs: dict[str, list[bool]] = {}
    shared, sizes = [], []
    for row, each in zip(rows, found, strict=True):
        kind = kind_of(
            each.tells, types.get(normal_form(row["type"])), says_planned=each.is_planned
        )
        for name, wanted, given in (
            ("function", row["function"], each.function),
            ("code", row["code"], each.code),
            ("family of the code", families.get(row["code"]), families[each.code]),
            ("kind", row["kind"], kind),
        ):
            if wanted:
                pairs.setdefault(f"accuracy of the {name}", []).append(wanted == given)
        if row["suspension"] in ("0", "1"):
            is_wanted, is_given = row["suspension"] == "1", kind == "suspension"
            shared.append(is_wanted and is_given)
            sizes.append((is_given, is_wanted))
    scores = {name: ratio(rights) for name, rights in pairs.items()}
    for name, counts in zip(("precision", "recall"), zip(*sizes, strict=True), strict=False):
        scores[f"{name} of suspensions"] = ratio(shared, counts)
    if not scores:
        raise InputError(f"no column has labels; name one of {', '.join(roles[2:])}", file)
    return scores


def _rows(file: Path, headers: Mapping[str, str]) -> list[tuple[int, dict[str, str]]]:
    roles = [
        ColumnRole(role, (header,), required=role == "text") for role, header in headers.items()
    ]
    return [
        (row, {role: cell or "" for role, cell in zip(headers, cells, strict=True)})
        for table in read_tables(file, roles).tables
        for row, *cells in zip(
            table.rows.tolist(), *(table.values(r).to_pylist() for r in headers), strict=True
        )
    ]
