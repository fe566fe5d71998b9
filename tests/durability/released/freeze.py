"""Freezes a small workspace as the installed release stores it: python freeze.py NAME.zip

The zips beside this file are never made again; a later release adds one of its own.
"""

import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from openpyxl import load_workbook

from faultlore.workspace.kinds import KINDS

DAYS = [f"2025-{month:02}-{day:02}" for month in (1, 2, 3, 4) for day in (3, 10, 17, 24)]
SOURCES = {
    "fmea": (
        "pump.csv",
        "Item;Why;Failure mode;Effect;S;O;D;RPN;Controls\r\n"
        "Pump;Abrasive wear;Impeller worn;Pump delivers too little;6;3;3;1;Flow trend\r\n"
        "Pump;Thermal ageing;Seal cracked;Water leaks from the pump;5;3;4;2;Round\r\n",
        *("--column", "cause=Why"),
    ),
    "rdf": ("station.nt", '<urn:plant:station> <urn:plant:built> "1998" .\n'),
    "work-orders": (
        "orders.csv",
        "Order,Date,Asset,Description,Cost\n"
        "1,2025-01-03,P-1,pump seal leaking,100\n2,2025-02-03,P-2,pump seal leaking water,200\n"
        "3,2025-03-03,P-1,motor bearing noisy,300\n4,2025-04-03,P-2,fan bearing noisy,400\n"
        "5,2025-04-20,P-1,drive belt broken,500\n6,2025-04-24,P-2,gearbox overheating,600\n",
    ),
    "fault-logs": (
        "notes.csv",
        "Ticket,Date,Asset,Notes\n"
        "7,2025-01-13,P-1,Oil pressure low due to a clogged oil filter. Replaced the oil filter.\n",
    ),
    "manual": ("manual.md", "# Seal replacement\n\n1. Remove the cover.\n2. Install the seal.\n"),
    "events": (
        "alarms.csv",
        "time,asset,event\n" + "".join(f"{day} 02:00,P-1,Flow low\n" for day in DAYS),
    ),
    "failures": (
        "trips.csv",
        "time,asset,failure\n" + "".join(f"{day} 08:00,P-1,Impeller worn\n" for day in DAYS),
    ),
    "readings": ("readings.csv", "time,asset,Flow\n2025-01-01,P-1,40.5\n2025-01-02,P-1,41\n"),
    "assets": ("assets.csv", "asset,model\nP-1,Alpha\nP-2,Beta\n"),
}


def faultlore(root, *arguments):
    subprocess.run([sys.executable, "-m", "faultlore", *arguments], cwd=root, check=True)


def enter(root, *entries):
    """Types each value under its header, in the first row that has the key, and hands it back."""
    book = load_workbook(root / "form.xlsx")
    for key, header, value in entries:
        [sheet] = [sheet for sheet in book if header in [cell.value for cell in sheet[2]]]
        row = next(row for row in sheet.rows if any(key in str(cell.value) for cell in row))
        row[[cell.value for cell in sheet[2]].index(header)].value = value
    book.save(root / "form.xlsx")
    faultlore(root, "correct", "form.xlsx")
    (root / "form.xlsx").unlink()


def build(root):
    faultlore(root, "init", ".")
    with (root / "ontologies/site.ttl").open("a") as site:
        site.write(':Duty a owl:Class ; rdfs:label "Duty pump"@en .\n')
    for kind, (name, text, *options) in SOURCES.items():
        if kind in KINDS:
            (root / name).write_bytes(text.encode())
            faultlore(root, "add", kind, name, *options)
    faultlore(root, "check", "-o", "form.xlsx", "--fail-on", "never")
    enter(
        root,
        ("54", "Accept, because", "Old scale"),
        ("Thermal ageing", "Correct class", "OutOfScheme"),
    )
    if "work-orders" in KINDS:
        faultlore(root, "orders", "-o", "form.xlsx")
        enter(root, ("motor bearing noisy", "Correct code", "VIB"))
        faultlore(root, "codes", "-k", "2")
        faultlore(root, "mine", "--horizon", "24h")
    file = root / ".faultlore/manifest.json"
    manifest = json.loads(file.read_text())
    for source in manifest["sources"]:
        source |= {
            "origin": f"/plant/exports/{source['name']}",
            "added": "2025-05-01T08:00:00+00:00",
        }
    file.write_text(json.dumps(manifest, indent=1) + "\n")


def freeze(root, target):
    with zipfile.ZipFile(target, "w") as archive:
        for file in sorted(root.rglob("*")):
            name = file.relative_to(root)
            is_derived = {"cache", "stages", "lock"} & set(name.parts)
            if file.is_file() and not is_derived and (name.parts[1:] or name.suffix == ".toml"):
                entry = zipfile.ZipInfo(name.as_posix())
                archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
        freeze(Path(folder), sys.argv[1])
