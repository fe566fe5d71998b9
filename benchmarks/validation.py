"""Validates one workspace with our default and with bare pySHACL, and compares results and times.

python benchmarks/validation.py [--rows N]
"""

import argparse
import csv
import random
import time
from collections import Counter
from pathlib import Path

import pyshacl
import rdflib

from faultlore.rdf.graph import Graph
from faultlore.rdf.triples import concat, to_ntriples
from faultlore.validate.validation import validate
from faultlore.workspace import Workspace

CORPUS = Path(__file__).parents[1] / "corpora" / "fmea" / "train"


def write_sheet(path: Path, count: int) -> None:
    """An FMEA from the training corpus, with random ratings, a few of them wrong."""
    chance, texts = random.Random(0), []
    for file in sorted(CORPUS.glob("general*.psv")):
        with file.open(encoding="utf-8") as lines:
            texts += csv.DictReader(lines, delimiter="|", quoting=csv.QUOTE_NONE)
    with path.open("w", newline="", encoding="utf-8") as file:
        sheet = csv.writer(file)
        sheet.writerow(["Item", "Cause", "Failure mode", "Effect", "S", "O", "D", "RPN"])
        for row in chance.sample(texts, count):
            s, o, d = (chance.randint(1, 10) + 10 * (chance.random() < 0.01) for _ in range(3))
            cells = [row[name] for name in ("item", "cause", "failure_mode", "effect")]
            sheet.writerow([*cells, s, o, d, s * o * d + (chance.random() < 0.05)])


def main() -> None:
    """Print both times; stop if the results differ."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1400)
    with Workspace.temporary() as workspace:
        write_sheet(workspace.root / "fmea.csv", parser.parse_args().rows)
        workspace.add("fmea", workspace.root / "fmea.csv")
        snapshot = workspace.snapshot()
        triples, shapes = concat([snapshot.asserted, snapshot.inferred]), snapshot.shapes

    started = time.perf_counter()
    findings = validate(Graph(triples), shapes).findings
    ours = time.perf_counter() - started

    data, shape_graph = (
        rdflib.Graph().parse(data=to_ntriples(each), format="nt")
        for each in (triples, shapes.graph.triples)
    )
    started = time.perf_counter()
    _, report, _ = pyshacl.validate(data, shacl_graph=shape_graph, advanced=True, inplace=True)
    theirs = time.perf_counter() - started

    parts = (rdflib.SH.focusNode, rdflib.SH.sourceShape, rdflib.SH.sourceConstraintComponent)
    expected = Counter(
        tuple(report.value(result, part).n3() for part in parts)
        for result in report.objects(None, rdflib.SH.result)
    )
    if expected != Counter((f.focus, f.shape, f.component) for f in findings):
        raise SystemExit("The results differ.")
    print(f"{triples.num_rows:,} triples, the same {len(findings):,} results")
    print(f"faultlore, with loading and worded findings  {ours:7.2f} s")
    print(f"pySHACL, on graphs already loaded            {theirs:7.2f} s  ({theirs / ours:.0f}x)")


if __name__ == "__main__":
    main()
