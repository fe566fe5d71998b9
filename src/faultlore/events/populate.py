"""A history as individuals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from faultlore.events.history import SPAN, History
from faultlore.events.vocabulary import MFPO
from faultlore.rdf.arrays import joined, strings
from faultlore.rdf.identity import digest
from faultlore.rdf.terms import BASE, CORE, OWL, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import SCHEMA, Triples, concat, from_rows

__all__ = ["declarations", "logged_terms", "populate"]


def populate(history: History, since: Mapping[str, str]) -> Triples:
    """Events, failures and episodes; `since` has each property to fill, with its class."""
    events, failures = history.events, history.failures
    keys = events["key"].to_numpy()
    is_down = history.is_down(keys)
    subjects, parts = _logged(history, events)
    usable = subjects.filter(~is_down)
    parts += [
        _column(usable, MFPO.time, _integers(keys[~is_down] % SPAN)),
        _column(subjects.filter(is_down), MFPO.timeInEpisode, _integers(keys[is_down] % SPAN)),
    ]
    for predicate, kind in since.items():
        is_known = ~np.isnan(seconds := history.since(kind, keys[~is_down]))
        parts.append(_column(usable.filter(is_known), predicate, _integers(seconds[is_known])))
    subjects, failed = _logged(history, failures)
    starts = history.episode_starts
    episodes = _terms(history, starts, "episode")
    costs = [
        None if np.isnan(cost) else literal(f"{cost:.2f}", XSD.decimal) for cost in failures["cost"]
    ]
    is_first = np.diff(starts, prepend=-1) > 0
    first = episodes.filter(is_first)
    failed += [
        _column(subjects, MFPO.time, _integers(failures["key"].to_numpy() % SPAN)),
        _column(subjects, MFPO.episode, episodes),
        _column(subjects, MFPO.cost, pa.array(costs, pa.string())).drop_null(),
        _column(first, RDF.type, pa.repeat(MFPO.Episode, len(first))),
        _column(first, MFPO.asset, strings(history.assets).take(starts[is_first] // SPAN)),
        _column(first, MFPO.time, _integers(starts[is_first] % SPAN)),
    ]
    assets = [
        triple
        for asset in history.assets
        for triple in (
            (asset, RDF.type, CORE.Asset),
            (asset, RDFS.label, literal(history.labels[asset])),
        )
    ]
    kinds = [*events["kind"].unique(), *failures["kind"].unique()]
    return concat([from_rows([*assets, *declarations(history, kinds)]), *parts, *failed])


def declarations(history: History, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
    """Each kind of event or failure as a class with its label."""
    failures = set(history.failures["kind"].unique())
    return [
        triple
        for kind in kinds
        for triple in (
            (kind, RDF.type, OWL.Class),
            (kind, RDFS.label, literal(history.labels[kind])),
            (
                kind,
                RDFS.subClassOf,
                MFPO.Failure
                if kind in failures
                else MFPO.Replacement
                if kind in history.replacements
                else MFPO.Event,
            ),
        )
    ]


def logged_terms(history: History, frame: pd.DataFrame) -> pa.Array:
    """The individuals of some events or failures."""
    kinds = _each(frame, "kind", lambda kind: digest(kind)[:8])
    return _terms(history, frame["key"].to_numpy(), kinds)


def _each(frame: pd.DataFrame, column: str, term: Any = str) -> pa.Array:
    codes, distinct = pd.factorize(frame[column])
    return pa.array([term(value) if value else None for value in distinct], pa.string()).take(codes)


def _logged(history: History, frame: pd.DataFrame) -> tuple[pa.Array, list[Triples]]:
    keys, subjects = frame["key"].to_numpy(), logged_terms(history, frame)
    return subjects, [
        _column(subjects, RDF.type, _each(frame, "kind")),
        _column(subjects, MFPO.asset, strings(history.assets).take(keys // SPAN)),
        _column(subjects, CORE.source, _each(frame, "source")),
        _column(subjects, CORE.sheet, _each(frame, "sheet", literal)).drop_null(),
        _column(subjects, CORE.row, _integers(frame["row"].to_numpy())),
    ]


def _terms(history: History, keys: NDArray[np.int64], kind: Any) -> pa.Array:
    assets = strings(digest(asset)[:10] for asset in history.assets).take(keys // SPAN)
    return joined(
        f"<{BASE}data/log/", assets, "-", pa.array(keys % SPAN).cast(pa.string()), "-", kind, ">"
    )


def _integers(values: NDArray[Any]) -> pa.Array:
    return joined('"', pa.array(values.astype(np.int64)).cast(pa.string()), f'"^^{XSD.integer}')


def _column(subjects: pa.Array, predicate: str, objects: pa.Array) -> Triples:
    return pa.table([subjects, pa.repeat(predicate, len(subjects)), objects], schema=SCHEMA)
