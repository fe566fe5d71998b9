"""Decides which cells are merged."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultlore.fmea.concepts import CellClasses
from faultlore.fmea.merged.cues import Cues, Kind
from faultlore.fmea.merged.patterns import mixes_patterns
from faultlore.fmea.merged.splitting import Split, Splitter

__all__ = ["Merged", "find_merged"]

# These methods give no probability, so their findings carry about their precision on our corpus.
_CUE_CONFIDENCE, _PATTERN_CONFIDENCE = 0.85, 0.3


@dataclass(frozen=True)
class Merged:
    """A cell with several concepts.

    A chain's parts are in causal order. There are no parts when no cue shows where to split.
    """

    kind: Kind
    parts: tuple[str, ...]
    method: str
    confidence: float


def find_merged(
    texts: Sequence[str], cues: Cues, classes: Sequence[CellClasses] | None = None
) -> list[Merged | None]:
    """One answer for each distinct text of a source.

    `classes` is what `classify` said of the same texts. It gives their language and the model's
    opinion; for a text without one, the method `model` goes by the cues.
    """
    cells = classes or [CellClasses((), "", "en", classified=False)] * len(texts)
    splitters = {language: Splitter(cues, language) for language in {c.language for c in cells}}
    mixed = [False] * len(texts)
    if cues.method in ("patterns", "union"):
        mixed = mixes_patterns(texts, cues.least_mutual_information, cues.least_occurrences)

    def judge(text: str, cell: CellClasses, mixes: bool) -> Merged | None:
        splitter = splitters[cell.language]
        if cues.method == "model" and cell.several is not None:
            if cell.several <= cues.merged_above:
                return None
            split = splitter.split(text, weak_too=True) or Split("chain", ())
            return Merged(*split, "model", cell.several)
        if cues.method != "patterns" and (cued := splitter.split(text, weak_too=False)):
            return Merged(*cued, "cues", _CUE_CONFIDENCE)
        if mixes:
            split = splitter.split(text, weak_too=True) or Split("list", ())
            return Merged(*split, "patterns", _PATTERN_CONFIDENCE)
        return None

    return [judge(*each) for each in zip(texts, cells, mixed, strict=True)]
