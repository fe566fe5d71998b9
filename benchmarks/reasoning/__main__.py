"""Times the reasoner beside its peers, after checking that their answers agree.

python -m benchmarks.reasoning [rl] [small] [chronicles] [explain] [engines]

It needs the extra `benchmarks`, and FAULTLORE_DATA for LUBM and IOF.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.reasoning import by_hand, graphs
from benchmarks.timing import FAULTLORE, timed
from faultlore.ontology import read
from faultlore.rdf.terms import OWL, RDF, RDFS
from faultlore.rdf.triples import rows, where
from faultlore.reason import reason
from faultlore.workspace import Workspace, reason_files

DATA = Path(os.environ["FAULTLORE_DATA"])
OURS = [FAULTLORE]
PEERS = [sys.executable, Path(__file__).with_name("peers.py")]


def about_individuals(lines: list[str]) -> set[str]:
    """Named individuals' types and links; engines differ in what they say of OWL's own terms."""
    own = "|".join(re.escape(vocabulary.iri) for vocabulary in (OWL, RDF, RDFS))
    name = rf"(?!{own})http\S+"
    return set(filter(re.compile(rf"{name}\t({name}|{RDF.iri}type)\t{name}").fullmatch, lines))


def our_answers(file: Path, engine: str = "duckdb") -> set[str]:
    reasoned = reason_files([file], engine=engine)
    triples = (triple for part in (reasoned.given, reasoned.inferred) for triple in rows(part))
    return about_individuals([f"{s[1:-1]}\t{p[1:-1]}\t{o[1:-1]}" for s, p, o in triples])


def their_answers(name: str, file: Path) -> list[str]:
    answers = file.with_suffix(".answers")
    subprocess.run([*PEERS, name, file, answers], check=True, stderr=subprocess.DEVNULL)
    return answers.read_text("utf-8").splitlines()


def beside_peers(title: str, file: Path, peers: list[str]) -> None:
    ours = our_answers(file)
    print(f"{title}: {len(read(file).triples):,} triples, {len(ours):,} answers")
    timed("faultlore", [*OURS, "reason", file])
    for name in peers:
        if name == "pellet":
            theirs, command = our_answers(file, name), [*OURS, "reason", file, "--engine", name]
        else:
            theirs, command = about_individuals(their_answers(name, file)), [*PEERS, name, file]
        differing = f"{len(ours - theirs):,} answers missing, {len(theirs - ours):,} extra"
        timed(name, command, "same answers" if ours == theirs else differing)


def rl(folder: Path) -> None:
    graphs.plant(folder / "plant.nt", 1_000_000)
    beside_peers("Plant", folder / "plant.nt", ["sparq-rdf", "reasonable"])
    graphs.lubm(folder / "lubm.nt", 1_000_000, DATA / "owl/lubm")
    beside_peers("LUBM", folder / "lubm.nt", ["sparq-rdf", "reasonable"])


def small(folder: Path) -> None:
    graphs.plant(folder / "small.nt", 10_000)
    beside_peers("Small plant", folder / "small.nt", ["sparq-rdf", "reasonable", "owlrl", "pellet"])
    print("IOF Core with Maintenance")
    timed("faultlore", [*OURS, "reason", DATA / "owl/iof/maintenance/Maintenance.rdf"])


def chronicles(folder: Path) -> None:
    file = folder / "events.nt"
    for count, assets in ((20_000, 10), (100_000, 100), (1_000_000, 100)):
        graphs.events(file, count, assets)
        triples, started = read(file).triples, time.perf_counter()
        closure = reason(triples)
        seconds = time.perf_counter() - started
        found = rows(where(closure.inferred, "p", f"<{graphs.PLANT}completes>"))
        ours = {tuple(map(int, re.findall(r"\d+", event + rule))) for event, _, rule in found}
        floor, expected = by_hand.in_sql(file.with_suffix(".csv"))
        if ours != expected:
            sys.exit("The completions differ from those of the SQL.")
        print(f"20 chronicles, {count:,} events on {assets} assets: {len(ours):,} completions")
        print(f"  from triples in memory{seconds:7.2f} s")
        print(f"  SQL by hand, loaded   {floor:7.2f} s")
        timed("faultlore", [*OURS, "reason", file])
        for name in ("Nemo", "Nemo, rules split") if count == 20_000 else ():
            program = by_hand.nemo_program(file.with_suffix(".csv"), split="split" in name)
            if ours != {tuple(map(int, row.split())) for row in their_answers("Nemo", program)}:
                sys.exit("The completions differ from Nemo's.")
            timed(name, [*PEERS, "Nemo", program], "same answers")


def explain(folder: Path) -> None:
    graphs.plant(folder / "plant.nt", 1_000_000)
    with Workspace.temporary() as workspace:
        workspace.add("rdf", folder / "plant.nt")
        workspace.reason()
        print("A proof in a workspace of 1,000,000 triples")
        timed("faultlore", [*OURS, "-w", workspace.root, "explain", "area0", "hasPart", "part35"])


def engines(folder: Path) -> None:
    """DuckDB in memory and under a limit, and Spark on this machine's cores."""
    file, choices = (
        folder / "graph.nt",
        {
            "duckdb": [],
            "--memory-limit 2GB": ["--memory-limit", "2GB"],
            "spark": ["--engine", "spark"],
        },
    )
    for title, make in {
        "Plant, 10,000 triples": partial(graphs.plant, file, 10_000),
        "Plant, 1,000,000 triples": partial(graphs.plant, file, 1_000_000),
        "Plant, 10,000,000 triples": partial(graphs.plant, file, 10_000_000),
        "20 chronicles, 3,000,000 triples": partial(graphs.events, file, 1_000_000, 100),
    }.items():
        make()
        print(title)
        counts = set()
        for name, options in choices.items():
            timed(name, [*OURS, "reason", file, *options], output=folder / "said")
            counts.add((folder / "said").read_text())
        if len(counts) > 1:
            sys.exit(f"The engines differ: {counts}")
        print(f"  {counts.pop().strip()}")


SUITES = {suite.__name__: suite for suite in (rl, small, chronicles, explain, engines)}
with tempfile.TemporaryDirectory() as scratch:
    for chosen in sys.argv[1:] or SUITES:
        SUITES[chosen](Path(scratch))
