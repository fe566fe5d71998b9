"""Mines a workspace's logs, and lists what its rules predict."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faultlore.errors import InputError
from faultlore.events.durations import iso
from faultlore.events.foresight import refuse_foresight
from faultlore.events.history import History, merge_logs
from faultlore.events.predictions import Prediction, read_predictions
from faultlore.events.settings import EventSettings
from faultlore.events.vocabulary import MFPO
from faultlore.link.overlaps import newest_values
from faultlore.rdf.expressions import describing
from faultlore.rdf.graph import Graph
from faultlore.rdf.provenance import locate
from faultlore.rdf.terms import CROSS, RDF, RDFS, SWRL, plain
from faultlore.rdf.triples import Triples, concat, where
from faultlore.reason import read_rules
from faultlore.workspace.explanation import Explainer, Step
from faultlore.workspace.reasoning import DEFAULT_TIME_LIMIT, Engine, is_java, reason_over
from faultlore.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from faultlore.events.mining.mine import Mined, Mining

__all__ = [
    "RULE_FILE",
    "Predictions",
    "can_predict",
    "explain_prediction",
    "history_of",
    "mine_rules",
    "predict",
]

RULE_FILE = Path("rules", "chronicles.ttl")


@dataclass(frozen=True)
class Predictions:
    """What the rules predict, and the latest time in the logs."""

    predictions: list[Prediction]
    as_of: str


def mine_rules(
    snapshot: Snapshot, mining: "Mining", *, force: bool
) -> "tuple[Mined, dict[str, str]]":
    """Write the rule file; returns what was mined, and the label of each term in it."""
    from faultlore.events.assets import attributes
    from faultlore.events.mining.chronicles import Context
    from faultlore.events.mining.mine import mine
    from faultlore.events.rule_file import is_as_mined, write_rules

    knowledge = snapshot.knowledge
    file = knowledge.root / RULE_FILE
    if file.exists() and not force and not is_as_mined(file):
        raise InputError(
            "has been edited; move what you want to keep to another file in rules/, and replace "
            "this one with --force",
            file,
        )
    settings = EventSettings.of(knowledge.graph)
    # States that a person declared take part; those of the last mining are chosen afresh.
    own = [
        s for s in settings.states if knowledge.file_of(s.term, MFPO.sensor) != RULE_FILE.as_posix()
    ]
    history = history_of(snapshot, settings).with_states(own)
    assets = Graph(newest_values(snapshot.graphs_of("assets")))
    context = Context(history, attributes(assets, history.assets))
    mined = mine(context, mining)
    labels = mined.history.labels | {term: assets.label(term) for term in context.attributes}
    write_rules(mined, labels, file)
    return mined, labels


def can_predict(snapshot: Snapshot) -> bool:
    """Whether there are logs, and rules for them."""
    knowledge = snapshot.knowledge
    has_rules = knowledge.graph.subjects(SWRL.propertyPredicate, MFPO.completes)
    return bool(snapshot.logs and (has_rules or (knowledge.root / RULE_FILE).exists()))


def predict(snapshot: Snapshot, since: int | None, engine: Engine | None = None) -> Predictions:
    """All that were issued since a time, or else those still open at the end of the logs."""
    graph = snapshot.knowledge.graph
    history = history_of(snapshot, EventSettings.of(graph))
    if not can_predict(snapshot):
        raise InputError("no rule completes a chronicle yet; run `faultlore mine --horizon 24h`")
    for rule in read_rules(graph):
        refuse_foresight(rule)
    if not is_java(engine):
        inferred = snapshot.inferred
        for skipped in snapshot.outcome["skipped_rules"]:
            if skipped["kind"] == "unsafe":
                raise InputError(f"the rule “{skipped['name']}” cannot run: {skipped['reason']}")
    else:
        inferred = reason_over(snapshot.asserted, {}, engine, False, DEFAULT_TIME_LIMIT).inferred
    found = read_predictions(snapshot.data, inferred, graph)
    now, last = iso(history.now()), history.last_failures()
    chosen = [
        (one, asset, kind)
        for one, asset, kind in found
        if (
            one.issued >= iso(since)
            if since is not None
            else one.latest >= now and iso(last.get((asset, kind), 0)) < one.issued
        )
    ]
    links = _outlooks(snapshot, inferred, {(asset, kind) for _, asset, kind in chosen})
    return Predictions([replace(one, **links.get((a, kind), {})) for one, a, kind in chosen], now)


def _outlooks(
    snapshot: Snapshot, inferred: Triples, failures: Collection[tuple[str, str]]
) -> dict[tuple[str, str], dict[str, Any]]:
    """What the other sources say of each kind of failure on an asset."""
    if not where(snapshot.data, "p", CROSS.foreseenAs).num_rows:
        return {}
    from faultlore.link.cross.outlooks import read_outlook

    graph = Graph(concat([snapshot.data, inferred]))
    return {failure: read_outlook(graph, *failure) for failure in failures}


def explain_prediction(snapshot: Snapshot, identity: str, explainer: Explainer) -> list[Step]:
    """The events behind a prediction, then its proof; nothing if none has this id."""
    knowledge = snapshot.knowledge.graph
    found = read_predictions(snapshot.data, snapshot.inferred, knowledge)
    if not (one := next((one for one, _, _ in found if one.id == identity), None)):
        return []
    [proof] = explainer.facts([one.completion])
    subjects = {step.triple[0] for step in proof.premises if step.triple}
    graph = describing(snapshot.asserted, subjects)
    events = Graph(where(snapshot.data, "s", *subjects))
    timed = sorted(
        (int(plain(times[0])), event) for event, times in events.by_subject(MFPO.time).items()
    )
    steps = [
        Step(
            f"{iso(at)}: {graph.label(events.value(event, RDF.type) or event)}",
            f"logged in {locate(graph, event)}",
        )
        for at, event in timed
    ]
    words = knowledge.text(one.completion[2], RDFS.comment)
    statement = f"{one.failure} on {one.asset} is predicted from {one.earliest} to {one.latest}"
    return [Step(statement, f"by {one.rule}" + (f": {words}" if words else ""), (*steps, proof))]


def history_of(snapshot: Snapshot, settings: EventSettings) -> History:
    """All the logs as one."""
    if not (logs := snapshot.logs):
        raise InputError("there are no logs yet; add some with `faultlore add events FILE`")
    return merge_logs(logs, settings.gap, settings.replacement_words)
