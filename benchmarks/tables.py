"""Times reading a generated FMEA worksheet, beside pandas, which is told where the table is.

python benchmarks/tables.py [--rows N]
"""

import argparse
import csv
import gc
import random
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd

from faultlore.fmea.worksheet import read_worksheet
from faultlore.ontology import load
from faultlore.rdf.graph import Graph
from faultlore.shipped import SHIPPED
from faultlore.tables import column_roles, read_tables

HEADER = ["Item", "Failure mode", "Effect", "Cause", "Controls", "Action", "S", "O", "D", "RPN"]
WORDS = ["seal", "worn", "bearing", "noise", "low", "flow", "pump", "leak", "shaft", "cracked"]


def generate(folder: Path, rows: int) -> tuple[Path, Path]:
    """The same worksheet as csv and as xlsx."""
    chance = random.Random(0)
    records: list[list[str | int]] = [[*HEADER]]
    for _ in range(rows):
        s, o, d = chance.choices(range(1, 11), k=3)
        texts = [" ".join(chance.choices(WORDS, k=5)) for _ in range(6)]
        records.append([*texts, s, o, d, s * o * d])
    with (folder / "fmea.csv").open("w", newline="") as file:
        csv.writer(file).writerows(records)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for record in records:
        sheet.append(record)
    book.save(folder / "fmea.xlsx")
    return folder / "fmea.csv", folder / "fmea.xlsx"


def main() -> None:
    """Print each reader's best CPU time of three."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    rows = parser.parse_args().rows
    roles = column_roles(Graph(load([SHIPPED / "ontologies/fmea-columns.ttl"]).triples), "fmea")
    with tempfile.TemporaryDirectory() as folder:
        text, book = generate(Path(folder), rows)
        readers = [
            ("read_tables", lambda path: read_tables(path, roles).tables[0], (text, book)),
            ("read_worksheet", lambda path: read_worksheet(path, roles).rows, (text, book)),
            ("pandas", pd.read_csv, (text,)),
            ("pandas, calamine", partial(pd.read_excel, engine="calamine"), (book,)),
            ("pandas, openpyxl", partial(pd.read_excel, engine="openpyxl"), (book,)),
        ]
        for name, read, paths in readers:
            for path in paths:
                if (count := len(read(path))) != rows:
                    raise SystemExit(f"{name} read {count} rows of {path.name}, not {rows}")
                run = partial(read, path)
                seconds = min(
                    timeit.repeat(run, "gc.enable()", time.process_time, 3, 1, {"gc": gc})
                )
                print(f"{name:18}{path.suffix:6}{seconds:7.3f} s")


if __name__ == "__main__":
    main()
