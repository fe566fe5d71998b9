"""Scores diagnosis against BM25 on labelled logs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from faultlore.answer.cases import Case, Said
from faultlore.answer.diagnosis import Diagnoser
from faultlore.errors import InputError
from faultlore.faultlogs.relations import Record
from faultlore.faultlogs.vocabulary import FAULT, LEADS_TO, SOLVED_BY
from faultlore.rdf.identity import normal_form
from faultlore.text.annotated import Annotated
from faultlore.text.likeness import bigrams, counted, grams
from faultlore.text.scores import Score, ratio

__all__ = ["diagnosis_scores"]

_TOP = 5
_SATURATION, _LENGTH_SHARE = 1.5, 0.75  # BM25's k1 and b


def diagnosis_scores(
    indexed: Sequence[Annotated], asked: Sequence[Annotated], root_of: Mapping[str, str]
) -> dict[str, Score]:
    """How often one of the top five shares half its character bigrams with a recorded answer."""
    cases, questions = ([*_cases(records, root_of)] for records in (indexed, asked))
    if not (cases and questions):
        raise InputError("both corpora need faults that have a cause or a solution")
    diagnoser, bm25 = Diagnoser(cases), _bm25(cases)
    scores: dict[str, Score] = {}
    for kind in ("causes", "solutions"):
        common = Counter(said.text for case in cases for said in getattr(case, kind)).most_common(
            _TOP
        )
        shares: dict[str, list[tuple[float, float]]] = {
            "diagnose": [],
            "BM25": [],
            "the commonest": [],
        }
        for question in (case for case in questions if getattr(case, kind)):
            ranked = diagnoser.ranked(diagnoser.like(question.symptom), kind, _TOP)
            retrieved = (
                said.text for case in bm25(question.symptom) for said in getattr(case, kind)
            )
            answers = (
                [r.text for r in ranked],
                [*dict.fromkeys(retrieved)][:_TOP],
                [t for t, _ in common],
            )
            for own, texts in zip(shares.values(), answers, strict=True):
                own.append(_shared(texts, [said.text for said in getattr(question, kind)]))
        for column, name in enumerate((kind, f"{kind}, both ways") if shares["BM25"] else ()):
            hits = {method: np.array(own)[:, column] >= 0.5 for method, own in shares.items()}
            scores |= {f"{name}: {method}": ratio(own) for method, own in hits.items()}
            scores[f"{name}: diagnose less BM25"] = ratio(1 * hits["diagnose"] - hits["BM25"])
    return scores


def _shared(answers: Sequence[str], recorded: Sequence[str]) -> tuple[float, float]:
    """The best share of an answer's bigrams, which favours short ones, and of the longer text's."""
    pairs = [(bigrams(answer), bigrams(one)) for answer in answers for one in recorded]
    return (
        max((len(a & b) / len(a) for a, b in pairs), default=0),
        max((len(a & b) / max(len(a), len(b)) for a, b in pairs), default=0),
    )


def _cases(records: Sequence[Annotated], root_of: Mapping[str, str]) -> Iterator[Case]:
    for number, labelled in enumerate(records):
        parts = Record(labelled, root_of)
        record = parts.completed()
        said = [Said(text, normal_form(text)) for text in map(record.phrase, record.entities)]
        for fault in parts.of(FAULT):
            causes = [e.head for e in record.relations if e.type == LEADS_TO and e.tail == fault]
            solutions = [
                e.tail
                for e in record.relations
                if e.type == SOLVED_BY and e.head in (fault, *causes)
            ]
            if causes or solutions:
                yield Case(
                    said[fault].text,
                    str(number),
                    *(tuple(said[n] for n in own) for own in (causes, solutions)),
                )


def _bm25(cases: Sequence[Case]) -> Callable[[str], list[Case]]:
    columns: dict[str, int] = {}
    counts = counted((grams(case.symptom) for case in cases), columns).tocoo()
    lengths, holders = counts.sum(axis=1), (counts > 0).sum(axis=0)
    rarity = np.log(1 + (len(cases) - holders + 0.5) / (holders + 0.5))
    damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * lengths / lengths.mean())
    counts.data = (
        rarity[counts.col] * counts.data * (_SATURATION + 1) / (counts.data + damping[counts.row])
    )
    weights = counts.tocsc()

    def search(query: str) -> list[Case]:
        scores = weights[:, [columns[gram] for gram in grams(query) if gram in columns]].sum(axis=1)
        return [cases[number] for number in np.argsort(-scores, kind="stable")[:200]]

    return search
