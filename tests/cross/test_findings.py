"""Findings that need an FMEA and another source."""

from datetime import date, timedelta
from pathlib import Path

import pytest

from faultlore.workspace import Workspace

FMEA = """\
System,Component,Failure mode,Effect,Severity,Cause,Occurrence
Engine,Cylinders,Cracked,Loss of power,7,Thermal fatigue,2
Fire extinguisher,Cylinder,Leaking,No fire protection,9,Corrosion,2
Cooling system,Water pump,Seal leaking,Engine overheats,6,Shaft misaligned,2
Cooling system,Water pump,Bearing seized,Coolant stops flowing,6,Lack of grease,8
Cooling system,Hand rails,Bent,Risk of a fall,4,Impact,3
"""
TABLE = """
:rare a cross:OccurrenceBand ; cross:rating 2 ; cross:atMostPerYear 0.1 .
:some a cross:OccurrenceBand ; cross:rating 3 ; cross:atMostPerYear 20 .
:often a cross:OccurrenceBand ; cross:rating 8 .
"""


def orders(site, *entries):
    """Each entry's orders come 20 days apart, so that none repeats another."""
    rows = [
        f"{asset},{date(2024, 1, 1) + timedelta(20 * n + at)},{text},{cost}"
        for at, (asset, text, count, cost) in enumerate(entries)
        for n in range(count)
    ]
    site.add("work-orders", "orders.csv", "\n".join(["Asset,Date,Description,Cost", *rows]))


def uncovered(site):
    return [found["message"].split("”")[0][1:] for found in site.findings("uncovered-failure")]


@pytest.fixture
def trucks(site):
    site.add("fmea", "fmea.csv", FMEA, "--applies-to", "T*")
    return site


def test_gaps_are_ranked_by_count_and_cost_and_items_are_known_by_their_path(trucks):
    orders(
        trucks,
        ("T1", "boom cylinder leaking", 2, 100),
        ("T1", "bucket cracked", 6, 100),
        ("T2", "gearbox noisy", 1, 90_000),
        ("T2", "engine cylinder cracked", 2, 100),
        ("T2", "fire extinguisher cylinder leaking", 1, 100),
        ("T1", "water pump seal leaking", 1, 100),
        ("T1", "water pump impeller cracked", 1, 50),
        ("T1", "handrail bent", 1, 100),
        ("T2", "engine overheating", 1, 100),
        ("X9", "conveyor belt torn", 3, 100),
    )
    assert uncovered(trucks) == ["gearbox", "bucket", "boom cylinder", "water pump impeller"]
    bucket = trucks.findings("uncovered-failure")[1]
    assert "6 times (cracked), costing 600" in bucket["message"]
    assert "Item: bucket | Failure mode: cracked" in bucket["proposals"][0]
    proof = trucks.run("explain", bucket["id"]).out
    assert all(f"orders.csv row {row}" in proof for row in range(4, 10))
    assert "fmea.csv  [found by comparing the sources]" in proof
    assert [f["message"] for f in trucks.findings("not-compared")] == [
        "X9 has failed, and no FMEA covers it."
    ]
    trucks.turtle("ontologies/words.ttl", ':w cross:itemSynonyms "cylinder;boom cylinder" .')
    assert "boom cylinder" not in uncovered(trucks)


def test_a_known_item_may_fail_in_a_way_that_its_rows_lack(trucks):
    orders(trucks, ("T1", "engine cylinder leaking", 2, 100))
    [found] = trucks.findings("uncovered-failure")
    assert "Item: Engine > Cylinders | Failure mode: leaking" in found["proposals"][0]
    trucks.add("fmea", "fmea.csv", FMEA + "Engine,Cylinders,Leaking,Oil loss,5,Worn gasket,3\n")
    assert uncovered(trucks) == []


@pytest.mark.parametrize(
    ("scopes", "gaps", "notes"),
    [
        ([], 0, 1),
        (["t1"], 1, 1),
        (["T1, T2"], 2, 0),
        (["T1", "T2"], 2, 0),
        (["all"], 2, 0),
        (["Type=Haul*"], 1, 1),
        (["T7"], 0, 3),
    ],
)
def test_scopes(site, scopes, gaps, notes):
    site.add("fmea", "fmea.csv", FMEA, *(f"--applies-to={scope}" for scope in scopes))
    site.add("assets", "assets.csv", "Asset,Type\nT1,Haul truck\nT2,Loader\n")
    orders(site, ("T1", "bucket cracked", 1, 100), ("T2", "gearbox noisy", 1, 100))
    assert (len(uncovered(site)), len(site.findings("not-compared"))) == (gaps, notes)


def test_an_fmea_in_another_language_is_not_compared(site):
    german = "Bauteil,Fehlerart,Fehlerfolge,Fehlerursache\nSchaufel,Die Schaufel ist gerissen,"
    german += "Das Material fällt herunter,Überlastung durch schwere Steine\n"
    site.add("fmea", "fmea.csv", german, "--applies-to", "all")
    orders(site, ("T1", "bucket cracked", 2, 100))
    assert uncovered(site) == []
    assert "another language (de)" in site.findings("not-compared")[0]["message"]


def test_ratings_are_judged_by_the_sites_table(trucks):
    orders(
        trucks, ("T1", "water pump seal leaking", 18, 1), ("T1", "engine cylinder cracked", 1, 1)
    )
    shipped = trucks.findings("occurrence-contradicted")
    assert [(found["row"], found["level"]) for found in shipped] == [(4, "info")]
    trucks.turtle("ontologies/table.ttl", TABLE)
    above, below = trucks.findings("occurrence-contradicted")
    assert (above["row"], above["level"], below["row"]) == (4, "warning", 5)
    assert "occurred 18 times in 0.931 asset-years" in above["message"]
    assert "number 0 in" in below["message"]
    assert above["proposals"] == ["The records call for occurrence 3."]
    proof = trucks.run("explain", above["id"]).out
    assert all(part in proof for part in ("[by underrated]", "table.ttl", "orders.csv row 2"))
    trucks.turtle("ontologies/table.ttl", ':x a cross:OccurrenceBand ; cross:rating "low" .')
    assert "needs a number as its cross:rating" in trucks.run("check").err


def test_a_log_that_turns_a_row_round(trucks):
    notes = [
        "T1,Shaft misaligned due to a leaking seal. Replaced the seal.",
        "T1,Bearing seized due to lack of grease. Replaced the bearing.",
        "X9,Shaft misaligned due to a leaking seal. Replaced the seal.",
        "T2,Alternator burnt out due to a shorted diode. Replaced the alternator.",
    ]
    trucks.add("fault-logs", "notes.csv", "\n".join(["Asset,Notes", *notes]))
    [found] = trucks.findings("log-reverses-fmea")
    assert (found["source"], found["row"]) == ("notes.csv", 2)
    assert "fmea.csv row 4" in found["message"]
    assert "[by log-reverses-cause-and-mode]" in trucks.run("explain", found["id"]).out
    assert trucks.findings("contradiction") == []
    [gap] = [f for f in trucks.findings("uncovered-failure") if f["row"] == 5]
    assert "Cause: a shorted diode" in gap["proposals"][0]


def test_a_severe_mode_needs_a_job_for_its_own_item(trucks):
    assert trucks.findings("severe-without-procedure") == []
    job = "# {}\n\n1. Remove the bolts.\n2. Lift out the cylinder.\n3. Fit the new one.\n"
    trucks.add("manual", "book.md", job.format("Engine cylinder replacement"))
    assert [found["row"] for found in trucks.findings("severe-without-procedure")] == [3]
    safety = job.format("Replacing the fire extinguisher cylinder")
    trucks.add("manual", "safety.md", safety, "--applies-to", "X9")
    assert len(trucks.findings("severe-without-procedure")) == 1
    trucks.add("assets", "assets.csv", "Asset\nT1\n")
    trucks.add("manual", "safety.md", safety, "--applies-to", "T1")
    assert trucks.findings("severe-without-procedure") == []


def test_an_open_prediction_brings_its_effect_fixes_and_job(trucks):
    trucks.turtle(
        "ontologies/own.ttl",
        """:hot a mfpo:Chronicle ; mfpo:predicts :Seized ; mfpo:earliest 60 ; mfpo:latest 86400 .
        :Seized a owl:Class ; rdfs:label "water pump bearing seized" .""",
    )
    Path("rules/hot.swrl").write_text(
        "hot: event:squeal(?e) -> mfpo:completes(?e, <https://example.org/site#hot>)"
    )
    log = "asset,time,event\nT1,2024-01-01,squeal\nT2,2024-03-01,squeal\nX9,2024-03-01,squeal\n"
    trucks.add("events", "log.csv", log)
    trucks.add("manual", "book.md", "# Water pump overhaul\n\n1. Drain it.\n2. Remove the pump.\n")
    trucks.add("fault-logs", "notes.csv", "Asset,Notes\nT1,Bearing seized. Replaced the bearing.")
    found, unforeseen = trucks.findings("predicted-failure")
    assert "on X9 is predicted, and no FMEA row" in unforeseen["message"]
    assert (found["source"], found["row"]) == ("log.csv", 3)
    assert "T2" in found["message"]
    covered, other = trucks.json("predict")["predictions"]
    assert [covered[key] for key in ("effects", "severity", "fixes", "procedures")] == [
        ["Coolant stops flowing"],
        6,
        ["Replaced the bearing"],
        ["Water pump overhaul"],
    ]
    assert (other["asset"], other["effects"]) == ("X9", [])
    assert "[by open-warning]" in trucks.run("explain", found["id"]).out
    Path("faultlore.toml").write_text('validator = "pyshacl"')
    assert trucks.findings("predicted-failure") == [found, unforeseen]


def test_the_trucks_fmea_on_the_excavators(data, tmp_path):
    plant = Workspace.create(tmp_path)
    plant.add("work-orders", data / "excavators/work_orders.csv", where="Asset=C")
    plant.add("fmea", data / "fmea/real/mining_truck.csv", applies_to="all")
    gaps = [f.message.split("”")[0][1:] for f in plant.check() if f.check == "uncovered-failure"]
    assert {"bucket", "boom"} <= set(gaps[:30])
    assert {"engine", "fuel tank", "turbo", "air conditioner"}.isdisjoint(gaps[:30])


LINE = """\
System,Component,Failure mode,Effect,Severity,Cause,Occurrence
Conveyor,Gearbox,Oil leak,Slippery floor,9,Worn shaft seal,2
Capper,Impeller,Blocked,Low flow,4,Rags,2
Capper,Mechanical seal,Seal leaks,Spill,4,Dry running,3
Filler,Filling valve,Drips,Waste,4,Worn O-ring,3
Filler,Heater element,Burnt out,Cold product,4,Age,3
Filler,Motor,Winding insulation failure,Stop,4,Heat,7
"""


def test_other_machines_parts_and_other_modes_count_towards_no_rating(site):
    site.add("fmea", "line.csv", LINE, "--applies-to", "L1, L9")
    site.turtle("ontologies/table.ttl", TABLE)
    covered = ["mechanical seal failed", "filling valve o-ring worn", "heater burnt out"]
    orders(
        site,
        ("L1", "capper gearbox leaking oil", 9, 9),
        ("L1", "impeller cracked", 9, 5),
        *(("L1", text, 1, 1) for text in [*covered, "motor winding burnt out"]),
    )
    assert uncovered(site) == ["capper gearbox", "impeller"]
    assert site.findings("occurrence-contradicted") == []
    notes = " ".join(found["message"] for found in site.findings("not-compared"))
    assert all(part in notes for part in ("“L9”", "occurrence 7"))
    ids = {found["id"] for found in site.findings("uncovered-failure")}
    site.add("fmea", "fmea.csv", FMEA, "--applies-to", "all")
    site.add(
        "work-orders", "more.csv", "Asset,Date,Description\nL1,2026-01-01,pump impeller cracked"
    )
    assert ids <= {found["id"] for found in site.findings("uncovered-failure")}
    site.add(
        "manual", "book.md", "# Weekly test of the gearbox shaft seal\n\n1. Open it.\n2. Check it."
    )
    assert "line.csv" not in {f["source"] for f in site.findings("severe-without-procedure")}


def test_each_kind_of_source_is_counted_over_its_own_time(trucks):
    trucks.turtle("ontologies/table.ttl", TABLE)
    trucks.add("fault-logs", "old.csv", "Asset,Date,Notes\nT1,2005-01-01,Hand rail bent.")
    trips = [f"T1,2024-{month:02}-15,Water pump seal leaking" for month in range(1, 13)]
    trucks.add("failures", "trips.csv", "\n".join(["asset,time,failure", *trips]))
    [found] = trucks.findings("occurrence-contradicted")
    assert "occurred 12 times in 0.917 asset-years" in found["message"]
    assert "trips.csv row 2" in trucks.run("explain", found["id"]).out


@pytest.mark.parametrize(
    ("sheet", "records", "note"),
    [
        ("Failure mode,Effect,Cause\nBlocked,Low flow,Rags\n", "Asset,Text\nT1,", "which item"),
        (FMEA, "Text\n", "name no asset"),
    ],
)
def test_what_cannot_be_compared_is_said(site, sheet, records, note):
    site.add("fmea", "fmea.csv", sheet, "--applies-to", "T*")
    site.add("work-orders", "orders.csv", f"{records}impeller blocked")
    assert uncovered(site) == []
    assert note in site.findings("not-compared")[0]["message"]
