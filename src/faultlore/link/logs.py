"""The logs stage: all logs as one history. It is apart, so that a new event relinks no text."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from faultlore.events.vocabulary import KINDS, MFPO
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import individual
from faultlore.rdf.terms import CROSS, RDF, RDFS, literal
from faultlore.rdf.triples import Triples, concat, from_rows

if TYPE_CHECKING:
    import pandas as pd

    from faultlore.events.history import History
    from faultlore.events.settings import EventSettings

__all__ = ["LogLinking", "outlook_term", "read_log_linking"]

_DAY = 86_400


def outlook_term(asset: str, kind: str) -> str:
    """The individual for a class of failure on an asset."""
    return individual("outlook", asset, kind)


@dataclass(frozen=True)
class LogLinking:
    """What the stage takes from the ontologies; it is stale when this repr changes."""

    events: "EventSettings"
    is_compared: bool
    """Whether there is an FMEA to hold the logs against."""
    chronicles: dict[str, tuple[str | None, list[str]]]
    """By class of failure, its label if the ontologies give one, and those that predict it."""

    def link(self, logs: "Mapping[str, pd.DataFrame]") -> tuple[Triples, dict[str, Any]]:
        """The individuals; and, for the link stage, what it compares with the FMEAs."""
        from faultlore.events.history import merge_logs
        from faultlore.events.populate import populate

        history = merge_logs(logs, self.events.gap, self.events.replacement_words)
        assets = {asset: history.labels[asset] for asset in sorted(history.assets)}
        failures = {
            kind: label or history.labels.get(kind, "")
            for kind, (label, _) in self.chronicles.items()
        }
        logged = populate(history.with_states(self.events.states), self.events.since)
        outlooks = from_rows(self._outlooks(history, failures))
        failed = _failed(history) if self.is_compared else {}
        return concat([logged, outlooks]), {
            "assets": assets,
            "failures": failures,
            "failed": failed,
        }

    def _outlooks(
        self, history: "History", failures: Mapping[str, str]
    ) -> Iterator[tuple[str, str, str]]:
        """Rules need to be told what "now" and "the last failure" are."""
        last, now = (history.last_failures(), history.now()) if failures else ({}, 0)
        for kind, label in failures.items():
            for asset in history.assets:
                term = outlook_term(asset, kind)
                yield term, RDF.type, CROSS.Outlook
                yield term, RDFS.label, literal(f"{label} on {history.labels[asset]}")
                yield term, CROSS.seenOn, asset
                yield term, CROSS.asOf, literal(now)
                yield term, CROSS.lastFailed, literal(last.get((asset, kind), -1))
                yield from ((term, CROSS.watches, each) for each in self.chronicles[kind][1])


def _failed(history: "History") -> dict[str, list[tuple[str, int, str]]]:
    """By its name, each failure's asset, day and term; those of one episode count once."""
    from faultlore.events.history import SPAN
    from faultlore.events.populate import logged_terms

    frame, found = history.failures, defaultdict(list)
    terms = logged_terms(history, frame).to_pylist()
    own = frame.assign(term=terms, episode=history.episode_starts)
    for key, kind, term in own.drop_duplicates(["episode", "kind"])[
        ["key", "kind", "term"]
    ].to_numpy():
        found[history.labels[kind]].append((history.assets[key // SPAN], key % SPAN // _DAY, term))
    return dict(found)


def read_log_linking(graph: Graph, kinds: Collection[str]) -> LogLinking | None:
    """None if there are no logs; outlooks are made only where there is an FMEA to link them to."""
    if set(KINDS).isdisjoint(kinds):
        return None
    from faultlore.events.settings import EventSettings

    is_compared = "fmea" in kinds and bool(graph.objects(CROSS.Outlook, RDF.type))
    predicted = {kind for own in graph.by_subject(MFPO.predicts).values() for kind in own}
    chronicles = {
        kind: (graph.text(kind, RDFS.label), list(graph.subjects(MFPO.predicts, kind)))
        for kind in sorted(predicted if is_compared else ())
    }
    return LogLinking(EventSettings.of(graph), is_compared, chronicles)
