"""Times reading and writing a generated plant graph, each run in a process of its own.

python benchmarks/loading.py [--triples N] [--no-peers]
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from faultlore.rdf.terms import RDF, RDFS, XSD

PLANT = "http://example.org/plant#"
# What to import, and an expression that loads `path` and counts its triples.
READERS = {
    "faultlore": ("from faultlore.ontology import read", "len(read(path).triples)"),
    "pyoxigraph": ("import pyoxigraph", "len(list(pyoxigraph.parse(path=path)))"),
    "sparq-rdf": ("import sparq", "len(sparq.Graph.load(path))"),
}
WRITER = (
    "from faultlore.ontology import read, write; triples = read(source).triples",
    f"write(triples, path, {{'': '{PLANT}', 'rdfs': '{RDFS.iri}'}}) or len(triples)",
)
PROGRAM = """
import resource, sys, time
source, path = sys.argv[1:]
{}
start, cpu = time.perf_counter(), time.process_time()
count = {}
print(count, time.perf_counter() - start, time.process_time() - cpu)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
"""


def generate(path: Path, items: int) -> None:
    """Five triples an item: a class, two links, a label and a number."""
    chance = random.Random(0)
    with path.open("w") as file:
        for n in range(items):
            values = {
                RDF.type: f"<{PLANT}Class{chance.randrange(224)}>",
                f"<{PLANT}partOf>": f"<{PLANT}item{n // 7}>",
                f"<{PLANT}feeds>": f"<{PLANT}item{chance.randrange(items)}>",
                RDFS.label: f'"Item {n}"@en',
                f"<{PLANT}hours>": f'"{chance.randrange(9999)}"^^{XSD.integer}',
            }
            file.writelines(f"<{PLANT}item{n}> {p} {o} .\n" for p, o in values.items())


def measure(name: str, code: tuple[str, str], source: Path, path: Path, expected: int) -> None:
    """Print the time and peak memory of one run; stop if it saw another number of triples."""
    command = [sys.executable, "-c", PROGRAM.format(*code), source, path]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode:
        print(f"{name:18}{path.suffix:6}failed: {run.stderr.splitlines()[-1][:60]}")
        return
    count, seconds, cpu, megabytes = run.stdout.split()
    if int(count) != expected:
        sys.exit(f"{name} saw {count} triples in {path.name}, not {expected}")
    times = f"{float(seconds):6.2f} s {float(cpu):6.2f} s of CPU"
    print(f"{name:18}{path.suffix:6}{times} {megabytes:>6} MB", flush=True)


def main() -> None:
    """Write the graph in each syntax, and read that file with each reader."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triples", type=int, default=1_000_000)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    items = arguments.triples // 5
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "source.nt")
        generate(source, items)
        for extension in (".nt", ".ttl", ".rdf"):
            path = Path(folder, f"plant{extension}")
            measure("write faultlore", WRITER, source, path, items * 5)
            for name in ["faultlore"] if arguments.no_peers else READERS:
                measure(f"read {name}", READERS[name], source, path, items * 5)


if __name__ == "__main__":
    main()
