"""Findings about the ontologies, rules and shapes themselves."""

from collections.abc import Iterator, Mapping
from typing import Any

from faultlore.reason.lint import lint
from faultlore.validate.findings import Finding, finding_id
from faultlore.workspace.knowledge import Knowledge

__all__ = ["UNSATISFIABLE", "knowledge_findings", "violation_id"]

UNSATISFIABLE = "unsatisfiable-class"


def knowledge_findings(knowledge: Knowledge, outcome: Mapping[str, Any]) -> list[Finding]:
    """What the linter and the reasoner's outcome have against the knowledge."""
    linted = [
        Finding(
            id=finding_id(problem.check, problem.message),
            check=problem.check,
            level=problem.level,
            message=problem.message,
            title=problem.title,
            fix=problem.fix,
            source=knowledge.name(problem.file) if problem.file else None,
        )
        for problem in lint(knowledge.loaded.documents, knowledge.shapes)
    ]
    return list({f.id: f for f in [*_from_outcome(knowledge, outcome), *linted]}.values())


def violation_id(violation: Mapping[str, Any]) -> str:
    """The id of the finding that reports a contradiction."""
    return finding_id("inconsistent", violation["rule"], *violation["culprits"])


def _from_outcome(knowledge: Knowledge, outcome: Mapping[str, Any]) -> Iterator[Finding]:
    for violation in outcome["violations"]:
        yield Finding(
            id=violation_id(violation),
            check="inconsistent",
            level="error",
            message=f"{violation['text']}: {'; '.join(violation['culprits'])}.",
            title="The graph is inconsistent",
            fix="Remove or correct one of these statements; `faultlore explain` traces each.",
        )
    for empty in outcome["unsatisfiable"]:
        yield Finding(
            id=finding_id(UNSATISFIABLE, empty["term"]),
            check=UNSATISFIABLE,
            level="error",
            message=f"Nothing can be a “{empty['text']}” without a contradiction.",
            title="A class can have no members",
            fix="`faultlore explain` with this id shows the axioms that clash; correct one.",
            source=knowledge.file_of(empty["term"]),
            focus=empty["term"],
        )
    for axiom in outcome["unused_axioms"]:
        yield Finding(
            id=finding_id("unused-axiom", axiom["kind"], axiom["text"]),
            check="unused-axiom",
            level="warning",
            message=f"{axiom['text']} ({axiom['kind']}).",
            title="An axiom is outside OWL 2 RL, so it was not used in full",
            fix="Restate it as a rule or a shape, or run `faultlore reason --engine hermit`.",
            source=knowledge.file_of(*axiom["triple"]),
        )
    for rule in outcome["skipped_rules"]:
        is_unsafe = rule["kind"] == "unsafe"
        check = "unsafe-rule" if is_unsafe else "skipped-rule"
        yield Finding(
            id=finding_id(check, rule["name"]),
            check=check,
            level="error" if is_unsafe else "info",
            message=f"The rule “{rule['name']}” did not run: {rule['reason']}.",
            title="A rule is unsafe" if is_unsafe else "A rule did not run",
            fix="Bind each variable in a class or property atom of the body." if is_unsafe else "",
        )
    for missing in knowledge.loaded.missing:
        yield Finding(
            id=finding_id("missing-import", missing.iri),
            check="missing-import",
            level="warning",
            message=f"<{missing.iri}> is in no local file, so its axioms were not used.",
            title="An import is missing",
            fix="Put its file in ontologies/.",
            source=knowledge.name(missing.importer),
        )
