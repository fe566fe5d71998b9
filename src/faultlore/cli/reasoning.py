"""reason, explain and rules."""

import os.path
import re
import shlex
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import typer

from faultlore.cli import options
from faultlore.cli.output import counted, note, print_json, say
from faultlore.errors import InputError

if TYPE_CHECKING:
    from faultlore.workspace.explanation import Step
    from faultlore.workspace.reasoning import Engine

__all__ = ["explain", "reason", "rules"]

_SHOWN = 10
_DEEPEST = 60

_Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILE...]", help="Use just these and their imports, not the workspace."
    ),
]


def reason(
    context: typer.Context,
    files: _Files = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="Write asserted and inferred triples here."),
    ] = None,
    engine: Annotated[
        Literal["duckdb", "spark", "pellet", "hermit"] | None,
        typer.Option(help="duckdb (default), spark: OWL 2 RL and SWRL. The others: OWL 2 DL."),
    ] = None,
    master: options.Master = None,
    memory_limit: options.MemoryLimit = None,
    scratch: options.Scratch = None,
    tautologies: Annotated[
        bool, typer.Option("--tautologies", help="Keep what is true of everything.")
    ] = False,
    force: options.Force = False,
    time_limit: Annotated[float, typer.Option(min=0, help="Seconds for a Java engine.")] = 300,
    skip_missing_imports: options.SkipImports = False,
    format_: options.Format = "text",
) -> None:
    """Work out what follows from the workspace, or from ontology files."""
    from faultlore.ontology import check_writable
    from faultlore.workspace import reason_files
    from faultlore.workspace.layout import CONFIG, Config, read_config

    options.refuse_overwriting(output, files or ())
    if output:
        check_writable(output)
    compute = {"master": master, "memory_limit": memory_limit, "scratch": scratch}
    if files:
        root = options.workspace_root(context)
        chosen = (read_config(root) if (root / CONFIG).is_file() else Config()).choosing(**compute)
        reasoned = reason_files(
            files,
            engine=engine or cast("Engine", chosen.engine),
            **{name: getattr(chosen, name) for name in compute},
            tautologies=tautologies,
            skip_missing_imports=skip_missing_imports,
            time_limit=time_limit,
        )
        if output:
            reasoned.write(output)
    else:
        from faultlore.workspace.outputs import writing

        workspace = options.open_workspace(context, skip_missing_imports, **compute)
        with writing(workspace.snapshot(), output, force=force) if output else nullcontext():
            reasoned = workspace.reason(engine, tautologies=tautologies, time_limit=time_limit)
            if output:
                reasoned.write(output)
        if engine == "spark" and not (tautologies or "reason" in workspace.stages_run):
            note("The stored result is up to date, so Spark was not needed.")
    _warn(reasoned.outcome)
    if format_ == "json":
        print_json(reasoned.outcome)
    else:
        _print_outcome(reasoned.outcome)
    if not reasoned.consistent:
        raise typer.Exit(1)


def _warn(outcome: dict[str, Any]) -> None:
    for warning in outcome["warnings"]:
        note(f"warning: {warning}")
    for rule in outcome["skipped_rules"]:
        note(f"warning: skipped the rule “{rule['name']}”: {rule['reason']}")
    if unused := outcome["unused_axioms"]:
        note(f"warning: {counted(len(unused), 'axioms')} outside OWL 2 RL, not used in full")
        examples = {axiom["kind"]: axiom["text"] for axiom in reversed(unused)}
        for kind, count in Counter(axiom["kind"] for axiom in unused).most_common():
            note(f"  {count:,} × {kind}, such as: {examples[kind]}")
        note("  --format json lists them all; --engine hermit uses them.")


def _print_outcome(outcome: dict[str, Any]) -> None:
    counts = f"{outcome['asserted']:,} triples asserted, {outcome['inferred']:,} inferred."
    say(f"{'Consistent' if outcome['consistent'] else 'Inconsistent'}: {counts}", bold=True)
    for violation in outcome["violations"][:_SHOWN]:
        say(f"{violation['text']} ({violation['rule']})", fg="red")
        for culprit in violation["culprits"]:
            say(f"  {culprit}")
    if any(each["rule"] not in ("pellet", "hermit") for each in outcome["violations"]):
        say("`faultlore explain`, with the same files, traces these to what was stated.")
    for empty in outcome["unsatisfiable"]:
        say(f"Unsatisfiable class: {empty['text']} {empty['term']}", fg="red")


def explain(
    context: typer.Context,
    what: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE...] [ID | SUBJECT PROPERTY OBJECT]",
            help="Terms are IRIs, prefixed or local names, labels or values. "
            "With no id or fact, the inconsistency is explained.",
        ),
    ] = None,
    skip_missing_imports: options.SkipImports = False,
    format_: options.Format = "text",
) -> None:
    """Print the proof of a finding, a fact or an inconsistency."""
    files = [name for name in what or () if _is_file(name)]
    names = [name for name in what or () if name not in files]
    if len(names) == 1:
        try:
            names = shlex.split(names[0].removesuffix(" ."))
        except ValueError as error:
            raise InputError(f"cannot read {names[0]!r}: {error}") from error
    if files:
        from faultlore.workspace import explain_files

        steps = explain_files(files, names, skip_missing_imports=skip_missing_imports)
    else:
        steps = options.open_workspace(context, skip_missing_imports).explain(*names)
    proofs = [_without_repeats(step, set(), 0) for step in steps]
    if format_ == "json":
        print_json({"proofs": proofs})
        return
    for proof in proofs:
        _print_step(proof, "", "")


def _is_file(name: str) -> bool:
    from faultlore.workspace.knowledge import EXTENSIONS

    is_named_so = Path(name).suffix.lower() in EXTENSIONS and "://" not in name
    return is_named_so or ("." in name and os.path.isfile(name))  # noqa: PTH113 (allows any length)


def _without_repeats(step: "Step", proved: set[object], depth: int) -> "Step":
    """A proof that reuses its parts would grow exponentially as a tree."""
    if step.premises and step.triple and step.triple in proved:
        return replace(step, reason="as above", premises=())
    if step.premises and depth == _DEEPEST:
        return replace(step, reason=f"{step.reason}; explain this one to go on", premises=())
    proved.add(step.triple)
    premises = tuple(_without_repeats(premise, proved, depth + 1) for premise in step.premises)
    return replace(step, premises=premises)


def _print_step(step: "Step", branch: str, indent: str) -> None:
    say(f"{branch}{step.statement}  ", nl=False, bold=not branch)
    say(f"[{step.reason}]", dim=True)
    for at, premise in enumerate(step.premises, 1):
        twig, below = ("└─ ", "   ") if at == len(step.premises) else ("├─ ", "│  ")
        _print_step(premise, indent + twig, indent + below)


def rules(
    context: typer.Context,
    files: _Files = None,
    skip_missing_imports: options.SkipImports = False,
    format_: options.Format = "text",
) -> None:
    """Print the SWRL rules as `a ^ b -> c`, as a .swrl file holds them."""
    from faultlore.rdf.terms import PREFIXES
    from faultlore.workspace.knowledge import load_knowledge
    from faultlore.workspace.rule_list import rule_texts

    if files:
        loaded = load_knowledge(files, skip_missing_imports=skip_missing_imports)
    else:
        loaded = options.open_workspace(context, skip_missing_imports).snapshot().knowledge.loaded
    prefixes = {**loaded.prefixes, **PREFIXES}
    found = rule_texts(loaded)
    if format_ == "json":
        print_json({"rules": [{"name": name, "rule": text} for name, text in found]})
        return
    words = set(re.findall(r"([\w.-]*):", " ".join(text for _, text in found)))
    for prefix, iri in sorted(prefixes.items()):
        if prefix in words and prefix not in PREFIXES:
            say(f"@prefix {prefix}: <{iri}> .")
    for name, text in found:
        say(f"{name}: {text}")
        say()
