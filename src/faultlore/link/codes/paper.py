"""The paper's corpus, and its tables for every embedding and clusterer."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from faultlore.link.codes.clustering import Method, Quality, SilhouetteClusterer, nmi, quality
from faultlore.link.codes.embeddings import Case, Embedding, embed
from faultlore.text.annotated import Annotated, Entity
from faultlore.text.corpora import in_first_half, read_corpus
from faultlore.text.files import read_text
from faultlore.text.tagger.names import Names
from faultlore.workorders.coding import Coding
from faultlore.workorders.extraction import Extractor
from faultlore.workorders.settings import Settings
from faultlore.workorders.subject import Mentions

__all__ = ["Outcome", "compare", "read_paper_corpus"]

_FUNCTIONS = 16
# The paper evens out its corpus by leaving these out of the synthetic texts.
_COMMON = ("GuidingObject", "HoldingObject")
_TOO_RARE = "InformationProcessingObject"


@dataclass(frozen=True)
class Outcome:
    """One cell of the tables: the clusters at the best silhouette, and NMI at k = 16."""

    embedding: Embedding
    clusterer: Method
    quality: Quality
    nmi_at_16: float
    mode_nmi_at_16: float


def read_paper_corpus(folder: Path, settings: Settings) -> list[Case]:
    """MaintIE's texts about a fault of an object whose function the experts' labels give.

    The mode is the coder's, for the labelled words of the fault.
    """
    labels = settings.schema.labels
    gold = [
        r
        for split in ("train", "dev", "test")
        for r in read_corpus(folder / f"{split}.jsonl", labels)
    ]
    names = Names(labels, gold, {})
    found: dict[str, tuple[str | None, str]] = {}
    for record in [*gold, *map(names.refine, read_corpus(folder / "silver.jsonl", labels))]:
        mentions = Mentions(record, settings.parts)
        if (faults := mentions.of("fault")) and (item := mentions.failed_item()) is not None:
            function = settings.function_of(record.entities[item].type)
            found.setdefault(record.text, (function, mentions.observation(faults[0])))
    for row in csv.DictReader(read_text(folder / "synthetic.csv").splitlines()):
        words = row["equipment"].split()
        endings = [" ".join(words[start:]) for start in range(len(words))]
        kind = row["type"].rpartition("/")[2]
        typed = [names.refine(Annotated(e, (Entity(0, len(e), kind),))) for e in endings]
        function = next(
            filter(None, (settings.function_of(r.entities[0].type) for r in typed)), None
        )
        if function not in _COMMON and "leak" not in row["text"]:
            found.setdefault(row["text"], (function, row["failure"]))
    coded = Coding(settings)([observation for _, observation in found.values()])
    families = {mode.code: mode.family for mode in settings.modes}
    return [
        Case(text, "", observation, function, "", families[coded[observation].code], "")
        for text, (function, observation) in found.items()
        if function and function != _TOO_RARE
    ]


def compare(
    corpus: Sequence[Case], settings: Settings, embeddings: Sequence[Embedding], *, held_out: bool
) -> Iterator[Outcome]:
    """Learn on one half and cluster the other; or do both on the whole, as the paper does."""
    taught = [case for case in corpus if not held_out or in_first_half(case.text)]
    truth = [case for case in corpus if not held_out or not in_first_half(case.text)]
    families = {mode.code: mode.family for mode in settings.modes}
    cases = [
        Case(
            read.record.text,
            " ".join(read.component),
            read.observation or "",
            read.function or "",
            "" if read.item is None else read.record.entities[read.item].type,
            families[read.code],
            read.code,
        )
        for read in Extractor(settings)([case.text for case in truth])
    ]
    functions, modes = [case.function for case in truth], [case.family for case in truth]
    for embedding in embeddings:
        vectors = embed(embedding, cases, taught)
        for method in get_args(Method):
            best = SilhouetteClusterer(method).fit_predict(vectors)
            fixed = SilhouetteClusterer(method, _FUNCTIONS).fit_predict(vectors)
            scores = quality(best, functions, modes), nmi(fixed, functions), nmi(fixed, modes)
            yield Outcome(embedding, method, *scores)
