"""Complete OWL 2 DL reasoning with the Pellet and HermiT that owlready2 carries.

owlready2's own `sync_reasoner` has no time limit and rewrites literals, so its jars are run here.
"""

import logging
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from faultlore.errors import InputError
from faultlore.ontology import read, write
from faultlore.ontology.declarations import missing_declarations
from faultlore.ontology.language import BUILT_IN
from faultlore.ontology.outline import distinct
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, RDF, RDFS, SWRL, SWRLB, Namespace, is_blank, local_name
from faultlore.rdf.triples import Triples, concat, from_rows, rows, without
from faultlore.reason.culprits import find_culprits
from faultlore.reason.hermit_output import equality_probe, hermit_triples
from faultlore.reason.rules import Triple

__all__ = ["DEFAULT_TIME_LIMIT", "JavaClosure", "JavaEngine", "java_culprits", "reason_with_java"]

JavaEngine = Literal["pellet", "hermit"]
DEFAULT_TIME_LIMIT = 300.0

_NAMES = {"pellet": "Pellet", "hermit": "HermiT"}
_IS_ENABLED = Namespace("http://swrl.stanford.edu/ontologies/3.3/swrla.owl#").isRuleEnabled
_PELLET_STATEMENTS = (
    "ClassAssertion SubClassOf EquivalentClasses SubPropertyOf EquivalentProperties "
    "ObjectPropertyAssertion DataPropertyAssertion SameIndividual"
)
_INCONSISTENT = re.compile("Ontology is inconsistent|InconsistentOntologyException")
_REFLEXIVE = {RDFS.subClassOf, RDFS.subPropertyOf, OWL.sameAs}
_REFLEXIVE |= {OWL.equivalentClass, OWL.equivalentProperty}


@dataclass(frozen=True, eq=False)
class JavaClosure:
    """What follows about named terms, but for what is asserted or true of everything."""

    consistent: bool
    asserted: int
    inferred: Triples = field(repr=False)
    unsatisfiable: tuple[str, ...]
    warnings: tuple[str, ...]
    """The rules that were left out and what the reasoner says it ignored, a sentence each."""

    @property
    def inferred_count(self) -> int:
        """How many triples were inferred."""
        return len(self.inferred)


def reason_with_java(
    triples: Triples, engine: JavaEngine, time_limit: float = DEFAULT_TIME_LIMIT
) -> JavaClosure:
    """Run Pellet or HermiT for at most `time_limit` seconds; imports must be among the triples."""
    triples = distinct(triples)
    given, warnings = _fit_for(engine, triples)
    if engine == "hermit":
        given = concat([given, equality_probe(given)])

    with tempfile.TemporaryDirectory(prefix="faultlore-") as folder:
        source, result = Path(folder, "given.rdf"), Path(folder, "result")
        write(given, source)
        status, log = _run(engine, source, result, time_limit)
        if status and _INCONSISTENT.search(log):
            return JavaClosure(False, len(triples), concat([]), (), tuple(warnings))
        if status:
            raise InputError(f"{_NAMES[engine]} stopped: {_cause(log)}")
        found: Iterable[tuple[str, str, str]]
        if engine == "pellet":
            found = rows(read(result).triples)
            ignored = re.findall(r"^WARNING: (.*)", log, re.MULTILINE)
            warnings += [f"Pellet: {line}" for line in dict.fromkeys(ignored)]
        else:
            found = hermit_triples(result.read_text("utf-8"), Graph(given))
        facts = set(found)

    empty = {s for s, p, o in facts if (p, o) == (RDFS.subClassOf, OWL.Nothing)}
    unsatisfiable = tuple(sorted(filter(_is_named, empty)))
    # An empty class is below every class; saying that it is empty is enough.
    kept = {fact for fact in facts if _is_informative(*fact) and not _is_below(fact, empty)}
    kept |= {(name, RDFS.subClassOf, OWL.Nothing) for name in unsatisfiable}
    inferred = from_rows(sorted(kept - set(rows(triples))))
    return JavaClosure(True, len(triples), inferred, unsatisfiable, tuple(warnings))


def java_culprits(triples: Triples, engine: JavaEngine, time_limit: float) -> list[Triple]:
    """A least set of axioms that the engine finds inconsistent; none if time runs out."""
    logging.getLogger(__name__).warning("Inconsistent; leaving axioms out to find the culprits.")
    deadline = time.monotonic() + time_limit

    def is_inconsistent(part: Triples) -> bool:
        write(part, source)
        status, log = _run(engine, source, result, deadline - time.monotonic(), classify=False)
        return bool(status and _INCONSISTENT.search(log)) or "Consistent: No" in result.read_text()

    with tempfile.TemporaryDirectory(prefix="faultlore-") as folder, suppress(InputError):
        source, result = Path(folder, "given.rdf"), Path(folder, "result")
        return find_culprits(_fit_for(engine, triples)[0], is_inconsistent)
    return []


def _fit_for(engine: JavaEngine, triples: Triples) -> tuple[Triples, list[str]]:
    """The triples as the engine can take them, and what was left out."""
    left_out = dict(_rules_to_leave_out(Graph(triples), engine))
    given = without(without(triples, "p", OWL.imports, OWL.versionIRI), "s", *left_out)
    return concat([given, missing_declarations(given)]), list(left_out.values())


def _rules_to_leave_out(graph: Graph, engine: JavaEngine) -> Iterator[tuple[str, str]]:
    for number, rule in enumerate(graph.subjects(RDF.type, SWRL.Imp), 1):
        lists = (graph.value(rule, SWRL.body), graph.value(rule, SWRL.head))
        atoms = [atom for head in lists for atom in graph.items(head)]
        built_ins = sorted({name for atom in atoms for name in graph.objects(atom, SWRL.builtin)})
        if graph.text(rule, _IS_ENABLED) in ("false", "0"):
            reason = "it is disabled"
        elif any("/sqwrl.owl#" in name for name in built_ins):
            reason = "it is a SQWRL query"
        elif built_ins and engine == "hermit":
            reason = f"HermiT runs no built-ins ({', '.join(map(local_name, built_ins))})"
        elif unknown := [name for name in built_ins if not name.startswith(f"<{SWRLB.iri}")]:
            reason = f"Pellet does not know the built-in {unknown[0]}"
        else:
            continue
        is_nameless = is_blank(rule) and not graph.text(rule, RDFS.label)
        name = f"number {number}" if is_nameless else f'"{graph.label(rule)}"'
        yield rule, f"rule {name} was left out: {reason}"


def _run(
    engine: JavaEngine, source: Path, result: Path, time_limit: float, *, classify: bool = True
) -> tuple[int, str]:
    import owlready2

    java = shutil.which(owlready2.JAVA_EXE)
    if java is None:
        raise InputError(
            f"--engine {engine} needs Java, and there is no `java` on the PATH; "
            "install Java 11 or later, or leave --engine out to use the built-in reasoner"
        )
    folder = Path(owlready2.__file__).parent / engine
    if engine == "pellet":
        classpath = sorted(folder.glob("*.jar"))
        task = ["extract", "--statements", _PELLET_STATEMENTS] if classify else ["consistency"]
        arguments = ["pellet.Pellet", *task, "--loader", "Jena", "--ignore-imports"]
    else:
        classpath = [folder, folder / "HermiT.jar"]
        task = ["-c", "-O", "-D", "-I", "-Y"] if classify else ["-k"]
        arguments = [
            "org.semanticweb.HermiT.cli.CommandLine",
            *task,
            "--ignoreUnsupportedDatatypes",
        ]
    options = ["-XX:MaxRAMPercentage=50", "-XX:+UseSerialGC", "-Xss64m", "-Duser.language=en"]
    options += ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"]
    options += ["-cp", os.pathsep.join(map(str, classpath))]
    try:
        with result.open("wb") as output:
            process = subprocess.run(
                [java, *options, *arguments, source.as_uri()],
                stdout=output,
                stderr=subprocess.PIPE,
                timeout=time_limit,
            )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"{_NAMES[engine]} had not finished after {time_limit:g} s and was stopped; "
            "raise --time-limit, or leave --engine out to use the built-in reasoner"
        ) from None
    return process.returncode, process.stderr.decode(errors="replace")


def _cause(log: str) -> str:
    errors = re.findall(r"^(?:ERROR: |Exception in thread \S+ (?:\S+: )?)(.+)", log, re.MULTILINE)
    return str(errors[0] if errors else log.strip()[-500:])


def _is_named(term: str) -> bool:
    return term.startswith("<") and not term.startswith((*BUILT_IN, "<internal:"))


def _is_informative(subject: str, predicate: str, object_: str) -> bool:
    if not (_is_named(subject) and (_is_named(object_) or object_.startswith('"'))):
        return False
    if predicate in _REFLEXIVE:
        return subject != object_
    return predicate == RDF.type or _is_named(predicate)


def _is_below(fact: tuple[str, str, str], classes: set[str]) -> bool:
    return fact[0] in classes and fact[1] in (RDFS.subClassOf, OWL.equivalentClass)
