"""Measures the FMEA audit, through a workspace and so through its rules and shapes.

python benchmarks/fmea.py swap SHEET...      exchange cause and effect in a fifth of the rows
python benchmarks/fmea.py speed              time 10,000 rows, and a rerun after an ontology edit
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

from faultlore.fmea.concepts.corpus import read_corpus
from faultlore.fmea.concepts.scheme import read_scheme, scheme_names
from faultlore.fmea.concepts.tally import Tally
from faultlore.fmea.worksheet import read_worksheet
from faultlore.shipped import SHIPPED
from faultlore.tables import column_roles
from faultlore.workspace import Workspace
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.verdicts import audited, write_sheet

KNOWLEDGE = Knowledge(SHIPPED).graph
SCHEMES = {term: read_scheme(KNOWLEDGE, name) for name, term in scheme_names(KNOWLEDGE).items()}


def scored(tally: Tally) -> str:
    """A line of scores."""
    return f"precision {tally.precision:.2f}  recall {tally.recall:.2f}  F1 {tally.f1:.2f}"


def swap(files: Sequence[Path], draws: int = 5) -> None:
    """A row is found if it has a reversed-relation finding of any level; the draws are pooled."""
    for file in files:
        read = read_worksheet(file, column_roles(KNOWLEDGE, "fmea")).rows
        rows = [(row.cause, row.failure_mode, next(iter(row.effects), None)) for row in read]
        whole = [n for n, row in enumerate(rows) if all(row) and row[0] != row[2]]
        tally = Tally()
        with Workspace.temporary() as workspace:
            for seed in range(draws):
                chosen = set(Random(seed).sample(whole, round(len(whole) / 5)))
                changed = (row[::-1] if n in chosen else row for n, row in enumerate(rows))
                findings = audited(workspace, changed).findings
                found = {each.row for each in findings if each.check == "reversed-relation"}
                tally.update((n in chosen, n + 2 in found) for n in range(len(rows)))
        flagged = tally[False, True] / (tally.total() - tally.cases)
        print(f"{file.name}, {len(rows)} rows: {scored(tally)}  untouched flagged {flagged:.1%}")


def speed(count: int = 10_000, distinct: int = 15_000) -> None:
    """Whole commands, on cells of the training corpus that are made distinct by a place name."""
    random = Random(0)
    documents = read_corpus([SHIPPED / "corpora" / "fmea" / "train"], list(SCHEMES.values()))
    general = [d for d in documents if (SCHEMES[d.scheme].name, d.language) == ("general", "en")]
    plain = [[cell.text for cell in row if cell] for each in general for row in each.rows]
    places = [f"{part} {n}" for part in ("unit", "station", "line") for n in range(1, 99)]
    made: dict[str, list[str]] = {}
    while len(made) < distinct // 3:
        place = random.choice(places)
        row = [f"{text} at {place}" for text in random.choice(plain)]
        made[row[0]] = row
    rows = [*made.values(), *random.choices([*made.values()], k=count - len(made))]
    print(f"{len(rows):,} rows, {len({text for row in rows for text in row}):,} distinct cells")

    with Workspace.temporary() as workspace:
        command = [Path(sys.executable).with_name("faultlore"), "-w", workspace.root]

        def timed(name: str, *runs: Sequence[str | Path]) -> None:
            started = time.perf_counter()
            for arguments in runs:
                subprocess.run([*command, *arguments], check=True, stdout=subprocess.DEVNULL)
            print(f"{name}: {time.perf_counter() - started:.1f} s")

        check = ["check", "--fail-on", "never"]
        timed("first run", ["add", "fmea", write_sheet(workspace.root / "big.csv", rows)], check)
        ontology = workspace.root / "ontologies" / "fmea.ttl"
        text = ontology.read_text(encoding="utf-8")
        ontology.write_text(text.replace("causalRank 2 ;", "causalRank 3.5 ;"), encoding="utf-8")
        timed("after reordering the classes", check)
        with (workspace.root / "ontologies" / "site.ttl").open("a", encoding="utf-8") as site:
            site.write('fmea:Defect core:examplePhrase "crazing" .\n')
        timed("after adding an example phrase", check)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", choices=["swap", "speed"])
    parser.add_argument("files", nargs="*", type=Path)
    given = parser.parse_args()
    {"swap": swap, "speed": lambda _: speed()}[given.test](given.files)
