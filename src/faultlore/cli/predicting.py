"""mine and predict."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from faultlore.cli import options
from faultlore.cli.output import counted, note, print_json, print_scores, print_table, say

__all__ = ["evaluate_chronicles", "mine", "predict"]


def mine(
    context: typer.Context,
    horizon: Annotated[str, typer.Option(help="How far ahead to warn, such as 24h or 7d.")],
    lead: Annotated[
        str | None, typer.Option(help="The least notice that is of use; a 24th of the horizon.")
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Learn only before this, and back-test after."),
    ] = None,
    method: Annotated[
        Literal["telling", "closed"],
        typer.Option(
            help="Those that tell failures from quiet periods, or all closed frequent ones."
        ),
    ] = "telling",
    support: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least share of a kind of failure.")
    ] = None,
    max_rules: Annotated[int, typer.Option(min=1, help="The most rules to keep.")] = 40,
    max_events: Annotated[int, typer.Option(min=1, help="The most events in a telling one.")] = 4,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="The report; by default chronicles.html.")
    ] = None,
    force: options.Force = False,
    format_: options.Format = "text",
) -> None:
    """Mine the chronicles that end in failures, back-test them, and write them as rules."""
    from faultlore.events.durations import iso
    from faultlore.report.chronicles import backtest_rows, verdict
    from faultlore.workspace.predicting import RULE_FILE

    report = output or options.workspace_root(context) / "chronicles.html"
    found = options.open_workspace(context).mine(
        horizon,
        report,
        lead=lead,
        until=until,
        method=method,
        support=support,
        max_rules=max_rules,
        max_events=max_events,
        force=force,
    )
    rules, tested = found.records(), found.mined.backtest
    if format_ == "json":
        backtest = tested and asdict(tested) | {
            "start": iso(tested.start),
            "beats_baseline": tested.beats_baseline,
        }
        print_json({"rules": rules, "backtest": backtest, "verdict": verdict(tested)})
    else:
        rows = [
            (
                rule["name"],
                f"{rule['accuracy']:.2f}",
                f"{rule['coverage']:.2f}",
                _level(rule["criticality"]),
                rule["text"],
            )
            for rule in rules
        ]
        if rows:
            print_table(("rule", "accuracy", "coverage", "criticality", "chronicle"), rows)
        else:
            say("No chronicle tells these failures from quiet periods.")
        say()
        if tested:
            header, *scores = backtest_rows(tested)
            print_table(header, scores)
        say(verdict(tested), bold=True)
    note(f"Wrote {counted(len(rules), 'rules')} to {RULE_FILE}, and {report}.")


def predict(
    context: typer.Context,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="List all issued since then, not the open ones."),
    ] = None,
    engine: Annotated[
        Literal["duckdb", "spark", "pellet"] | None, typer.Option(help="The reasoner.")
    ] = None,
    master: options.Master = None,
    memory_limit: options.MemoryLimit = None,
    scratch: options.Scratch = None,
    format_: options.Format = "text",
) -> None:
    """List the failures that the rules predict."""
    compute = {"master": master, "memory_limit": memory_limit, "scratch": scratch}
    found = options.open_workspace(context, False, **compute).predict(since, engine)
    if format_ == "json":
        shown = [
            {k: v for k, v in vars(one).items() if k != "completion"} for one in found.predictions
        ]
        print_json({"predictions": shown, "as_of": found.as_of})
        return
    rows = [
        (p.id, p.asset, p.failure, p.issued, p.earliest, p.latest, _level(p.criticality), p.rule)
        for p in found.predictions
    ]
    if rows:
        print_table(
            ("id", "asset", "failure", "issued", "earliest", "latest", "criticality", "rule"), rows
        )
    linked = {
        (p.failure, p.effects, p.severity, p.fixes, p.procedures): p for p in found.predictions
    }
    for one in linked.values():
        facts = {
            "effect": one.effects,
            "severity": [f"{one.severity:g}"] if one.severity else [],
            "done before": one.fixes,
            "procedure": one.procedures,
        }
        if lines := [f"  {name}: {'; '.join(own)}" for name, own in facts.items() if own]:
            say(one.failure, bold=True)
            for line in lines:
                say(line)
    state = f"issued since {since}" if since else f"open at {found.as_of}, where the logs end"
    say(
        f"{counted(len(rows), 'predictions')} {state}."
        + " `faultlore explain ID` shows why." * bool(rows)
    )


def evaluate_chronicles(
    file: Annotated[
        Path, typer.Argument(metavar="SEQUENCES", help="One of SPMF's sequence files.")
    ],
    format_: options.Format = "text",
) -> None:
    """Compute the chronicle paper's table 2: accuracy and coverage by support."""
    from faultlore.events.table_two import table_two

    print_scores(table_two(file), format_)


def _level(criticality: dict[str, float]) -> str:
    level = max(criticality, key=criticality.__getitem__)
    return f"{level} ({criticality[level]:.2f})"
