"""diagnose and ask, and the scores of diagnosis and fusion."""

from pathlib import Path
from typing import Annotated

import typer

from faultlore.cli import options
from faultlore.cli.output import counted, print_json, print_table, say
from faultlore.cli.text_models import print_scores

__all__ = ["ask", "diagnose", "evaluate_diagnosis", "evaluate_fusion"]

_Text = Annotated[list[str], typer.Argument(metavar="TEXT")]
_SOURCES_SHOWN = 3


def diagnose(
    context: typer.Context,
    text: _Text,
    most: Annotated[int, typer.Option("--top", min=1, help="How many causes and solutions.")] = 5,
    format_: options.Format = "text",
) -> None:
    """Rank a symptom's likely causes and what fixed them before, and find the procedure."""
    found = options.open_workspace(context).diagnose(" ".join(text), most)
    if format_ == "json":
        print_json(found)
        return
    say(
        f"Like cases in the logs and FMEAs: {found.cases:,}."
        if found.cases
        else "No log or FMEA gives a cause or a solution for a fault like this."
    )
    for title, candidates in (
        ("Likely causes", found.causes),
        ("What was done or advised", found.solutions),
    ):
        if candidates:
            say()
            say(title, bold=True)
        for number, each in enumerate(candidates, 1):
            say(
                f"  {number}. {each.text} ({counted(each.cases, 'cases')}: {_listed(each.sources)})"
            )
    for procedure in found.procedures:
        say()
        say(
            f"{', '.join(dict.fromkeys((procedure.job, procedure.unit)))} ({procedure.source})",
            bold=True,
        )
        for number, step in enumerate(procedure.steps, 1):
            say(f"  {number}. {step}")


def ask(context: typer.Context, text: _Text, format_: options.Format = "text") -> None:
    """Answer “how do I …”, “what does … involve”, “what causes …” or “what fixes …”."""
    answer = options.open_workspace(context).ask(" ".join(text))
    if format_ == "json":
        print_json(answer)
        return
    for sentence in answer.sentences:
        say(sentence)
    if answer.known:
        say(f"Sources: {_listed(answer.sources, 10)}")
        say()
        for line in ("The query behind this:", *(answer.sparql or "").splitlines()):
            say(line, dim=True)


def evaluate_diagnosis(
    context: typer.Context,
    indexed: Annotated[Path, typer.Argument(metavar="INDEXED", help="Labelled logs to look in.")],
    asked: Annotated[
        list[Path], typer.Argument(metavar="ASKED...", help="Labelled logs to ask with.")
    ],
    format_: options.Format = "text",
) -> None:
    """Score the top five causes and solutions, beside BM25."""
    from faultlore.workspace import evaluating

    print_scores(
        evaluating.evaluate_diagnosis(options.knowledge(context), indexed, *asked), format_
    )


def evaluate_fusion(
    context: typer.Context,
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="With the columns name and group.")
    ],
    columns: options.Columns = None,
    format_: options.Format = "text",
) -> None:
    """Score the merging of names, beside Jaccard and cosine."""
    from faultlore.workspace import evaluating

    known = options.knowledge(context)
    scores = evaluating.evaluate_fusion(known, table, columns=options.headers(columns))
    if format_ == "json":
        print_json({"scores": scores})
    else:
        rows = [
            (s.method, f"{s.precision:.3f}", f"{s.recall:.3f}", s.nodes, f"{s.redundant:.1%}")
            for s in scores
        ]
        print_table(("method", "precision", "recall", "nodes", "redundant"), rows)


def _listed(sources: list[str], most: int = _SOURCES_SHOWN) -> str:
    return "; ".join(sources[:most]) + (
        f"; and {len(sources) - most} more" if sources[most:] else ""
    )
