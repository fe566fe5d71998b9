"""Writes a plant's files at any size, from texts that no model or rule was tuned on."""

import csv
import json
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from faultlore.shipped import SHIPPED

CORPORA = SHIPPED / "corpora"
PLACES = """north south main spare feed return lift drain dosing booster transfer wash primary
recycle flush charge purge vent slurry brine""".split()  # noqa: SIM905
START = datetime(2022, 1, 1)


def _table(file: Path, header: str, rows: Iterable[Sequence[object]]) -> Path:
    with file.open("w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows([header.split(","), *rows])
    return file


def write_plant(folder: Path, size: int) -> dict[str, Path]:
    """A file of each kind; size 1 is a usual site, and each file grows in proportion."""
    chance, assets = Random(size), [f"M-{n}" for n in range(10 * size)]

    def place() -> str:
        return " ".join(chance.sample(PLACES, 2))

    def when() -> datetime:
        return START + timedelta(minutes=chance.randrange(2 * 365 * 1440))

    def lines(name: str) -> list[str]:
        return (CORPORA / name).read_text("utf-8").splitlines()

    rows = list(csv.DictReader(lines("fmea/test/general.psv"), delimiter="|"))
    orders = [row["text"] for row in csv.DictReader(lines("work-orders/test.csv"))]
    notes = [json.loads(line)["text"] for line in lines("fault-logs/test-en.jsonl")]
    fmea = [
        (f"{at} {row['item']}", row["failure_mode"], f"{row['cause']} at {at}", row["effect"])
        for row in chance.choices(rows, k=300 * size)
        for at in [place()]
    ]
    failures = [
        (chance.choice(assets), when(), chance.choice(fmea[:4])[1]) for _ in range(100 * size)
    ]
    events = [
        (chance.choice(assets), when(), f"alarm {chance.randrange(20)}")
        for _ in range(10_000 * size)
    ]
    events += [(asset, at - timedelta(hours=5), f"sign of {kind}") for asset, at, kind in failures]
    steps = "1. Isolate the {0}.\n2. Remove the bolts.\n3. Fit the new {0}.\n"
    jobs = (f"# {item} replacement\n\n{steps.format(item)}" for item, *_ in fmea[::10])
    (folder / "manual.md").write_text("\n".join(jobs), "utf-8")
    parts = (f'<urn:part{n}> <urn:serial> "{n}" .\n' for n in range(5000 * size))
    (folder / "parts.nt").write_text("".join(parts))
    return {
        "assets": _table(folder / "assets.csv", "asset,age", ((a, len(a)) for a in assets)),
        "fmea": _table(
            folder / "fmea.csv",
            "Item,Failure mode,Cause,Effect,Severity,Occurrence,Detection",
            ((*row, *chance.choices(range(1, 11), k=3)) for row in fmea),
        ),
        "work-orders": _table(
            folder / "orders.csv",
            "Order,Asset,Date,Description,Cost",
            (
                (n, chance.choice(assets), when().date(), f"{place()} {chance.choice(orders)}", n)
                for n in range(3000 * size)
            ),
        ),
        "fault-logs": _table(
            folder / "notes.csv",
            "Asset,Date,Notes",
            (
                (chance.choice(assets), when().date(), f"{place()} line. {chance.choice(notes)}")
                for _ in range(100 * size)
            ),
        ),
        "manual": folder / "manual.md",
        "events": _table(folder / "events.csv", "asset,time,event", events),
        "failures": _table(folder / "failures.csv", "asset,time,failure", failures),
        "readings": _table(
            folder / "readings.csv",
            "asset,time,heat",
            ((chance.choice(assets), when(), chance.randrange(99)) for _ in range(5000 * size)),
        ),
        "rdf": folder / "parts.nt",
    }
