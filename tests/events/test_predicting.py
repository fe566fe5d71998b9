import shutil
from pathlib import Path
from random import Random

import pytest

from faultlore.events.durations import iso, read_time

HOUR, START = 3600, read_time("2024-01-01")


def planted(assets=6, each=12, noise=600):
    """A, then B 2 to 4 h later, then C with D 10 to 30 min later; the trip comes 5 to 8 h after."""
    chance, events, failures = Random(0), [], []
    for asset in range(assets):
        for number in range(each):
            a = START + (number * 240 + chance.randrange(100)) * HOUR
            b = a + chance.randint(2 * HOUR, 4 * HOUR)
            c = b + chance.randint(600, 1800)
            events += [(asset, a, "A"), (asset, b, "B"), (asset, c, "C"), (asset, c, "D")]
            failures.append((asset, c + chance.randint(5 * HOUR, 8 * HOUR), "trip"))
        for _ in range(noise):
            events.append(
                (asset, START + chance.randrange(each * 240 * HOUR), chance.choice("ABCDEF"))
            )
    chance.shuffle(events)
    return events, failures


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, (a, iso(t), *rest))) for a, t, *rest in rows)])


@pytest.fixture
def mined(site):
    events, failures = planted()
    site.add("events", "events.csv", table("asset,time,event", events))
    costs = [(*row, 100 * (n % 9 + 1)) for n, row in enumerate(failures)]
    site.add("failures", "failures.csv", table("asset,time,failure,cost", costs))
    return site.json("mine", "--horizon", "24h")


def issued(site, *options):
    found = site.json("predict", "--since", "2020-01-01", *options)["predictions"]
    return [(one["asset"], one["issued"], one["failure"]) for one in found]


def test_a_planted_chronicle_is_recovered_with_its_bounds(site, mined):
    [rule] = mined["rules"]
    assert rule["chronicle"]["events"][:2] == ["A", "B"]
    assert set(rule["chronicle"]["events"][2:]) == {"C", "D"}
    first, second, third = rule["chronicle"]["gaps"]
    assert first == pytest.approx([2 * HOUR, 4 * HOUR], abs=400)
    assert second == pytest.approx([600, 1800], abs=80)
    assert third == [0, 0]
    assert [rule["earliest"], rule["latest"]] == pytest.approx([5 * HOUR, 8 * HOUR], abs=600)
    assert mined["backtest"]["chronicles"]["f1"] > 0.9
    assert mined["backtest"]["beats_baseline"]
    assert len(issued(site)) == rule["failures"] >= 70
    assert sum(rule["criticality"].values()) == pytest.approx(1)
    assert "Credal partition by cost" in Path("chronicles.html").read_text("utf-8")
    assert site.findings() == []


def test_edits_to_the_rules_change_the_predictions_and_are_not_overwritten(site, mined):
    before = issued(site)
    low, high = mined["rules"][0]["chronicle"]["gaps"][0]
    site.edit("rules/chronicles.ttl", f" {high} )", f" {(low + high) // 2} )")
    assert set() < set(issued(site)) < set(before)
    assert "--force" in site.run("mine", "--horizon", "24h").err
    site.edit("rules/chronicles.ttl", f" {low} )", " -60 )")
    assert "may use the future" in site.run("predict").err
    switch = "<http://swrl.stanford.edu/ontologies/3.3/swrla.owl#isRuleEnabled> false"
    site.edit("rules/chronicles.ttl", "a swrl:Imp", f"a swrl:Imp ; {switch}")
    assert issued(site) == []
    site.turtle(
        "rules/own.ttl",
        ":mine a mfpo:Chronicle ; mfpo:predicts failure:trip ; mfpo:earliest 0 ; mfpo:latest 60 .",
    )
    Path("rules/own.swrl").write_text(
        "own: event:e(?e) ^ mfpo:time(?e, ?t) -> mfpo:completes(?e, <https://example.org/site#mine>)"
    )
    assert len(issued(site)) > 500


def test_a_prediction_uses_nothing_later_and_explains_itself(site, mined):
    asset, time, _ = issued(site)[20]
    events, failures = planted()
    for kind, rows in (("event", events), ("failure", failures)):
        earlier = [row for row in rows if iso(row[1]) <= time]
        site.add(f"{kind}s", f"{kind}s.csv", table(f"asset,time,{kind}", earlier))
    [one] = [p for p in site.json("predict")["predictions"] if p["issued"] == time]
    assert one["asset"] == asset
    proof = site.run("explain", one["id"]).out
    assert all(f"Z: {kind}  [logged in events.csv row" in proof for kind in "ABCD")
    site.add(
        "failures", "now.csv", table("asset,time,failure", [(asset, read_time(time) + 9, "trip")])
    )
    assert one not in site.json("predict")["predictions"]


def test_shapes_check_a_chronicles_criticality_and_window(site):
    site.turtle(
        "rules/own.ttl",
        """:c a mfpo:Chronicle ; mfpo:predicts failure:trip ; mfpo:earliest 9 ; mfpo:latest 6 ;
        mfpo:hasFailureCriticalityLow 0.5 ; mfpo:hasFailureCriticalityMedium 0.3 ;
        mfpo:hasFailureCriticalityHigh 0.3 .""",
    )
    assert {f["check"] for f in site.findings()} >= {"criticality-sum", "incomplete-chronicle"}
    site.edit("rules/own.ttl", "High 0.3", "High 0.2")
    assert site.findings("criticality-sum") == []


def test_nothing_within_an_episode_predicts_it_and_noise_gives_no_rule(site):
    events, failures = planted(noise=300)
    rows = [(*row, 2) for row in events if row[2] in "EF"]
    for number, (asset, _, _) in enumerate(failures):
        time = START + Random(number).randrange(2880 * HOUR)
        rows += [
            (asset, time - 60, "late", 2),
            (asset, time, "with", 2),
            (asset, time + 900, "after", 2),
        ]
        rows += [(asset, time + 20 * n, f"code{n}", 3) for n in range(3)]
    log = table("asset,time,event,priority,active", [(*r, state) for r in rows for state in "YN"])
    site.add("events", "alarms.csv", log, "--where", "active=Y", "--failure-when", "priority=3")
    assert site.select("SELECT (COUNT(*) AS ?n) { [] a mfpo:Episode }") == [("72",)]
    ran = site.run("mine", "--horizon", "24h")
    assert "No chronicle tells" in ran.out
    assert "do not beat an alarm on any event" in ran.out
    assert issued(site) == []


def test_readings_become_states_that_predict(site):
    chance, (_, failures) = Random(1), planted(assets=2)
    rows = [
        (
            asset,
            time,
            chance.gauss(
                60 + 25 * any(a == asset and 0 < t - time < 12 * HOUR for a, t, _ in failures), 3
            ),
            chance.random(),
        )
        for asset in range(2)
        for time in range(START, START + 2880 * HOUR, 3 * HOUR)
    ]
    site.add("readings", "sensors.csv", table("asset,time,Oil temp,speed", rows))
    site.add("failures", "failures.csv", table("asset,time,failure", failures))
    mined = site.json("mine", "--horizon", "12h")
    assert {
        kind.split(" ≥ ")[0] for rule in mined["rules"] for kind in rule["chronicle"]["events"]
    } == {"Oil temp"}
    assert mined["backtest"]["chronicles"]["f1"] > 0.9
    assert len(issued(site)) >= 24


@pytest.mark.parametrize(
    ("header", "times", "options"),
    [
        ("time", ["2024-03-13T11:30:00Z", "2024-07-01 02:00:00.250+02:00"], []),
        ("time", ["13.03.2024 12:30", "01.07.2024 02:00"], ["--timezone", "Europe/Berlin"]),
        ("time", ["3/13/2024 11:30 AM", "7/1/2024 12:00 AM"], []),
        ("time", ["1710329400000", "1719792000000"], []),
        ("time", ["45364.479166667", "45474"], []),
        ("date,time", ["2024-03-13,11:30", "2024-07-01,00:00"], []),
    ],
)
def test_times_as_logs_write_them_and_overlaps_count_once(site, header, times, options):
    site.add(
        "events", "a.csv", f"{header},event\n{times[1]},x\n{times[0]},x\n{times[0]},X\n", *options
    )
    site.add("events", "b.csv", "time,event\n2024-03-13 11:30:00,x\n")
    found = site.select("SELECT ?time { [] mfpo:time ?time } ORDER BY ?time")
    assert [iso(int(time)) for (time,) in found] == ["2024-03-13T11:30:00Z", "2024-07-01T00:00:00Z"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,event\n01/02/2024 10:00,x\n", "--dates"),
        ("time,event\n2024-01-02T10:00Z,x\n2024-01-02 10:00,x\n", "--timezone"),
        ("asset,event\n1,x\n", "time=HEADER"),
        ("asset,time,failure\n1,2024-01-01,x\n", "add failures"),
        ("1 2 -1 x -1 -2\n", "line 1"),
    ],
)
def test_a_log_that_cannot_be_read_gets_a_message(site, text, cause):
    Path("log.csv").write_text(text)
    ran = site.run("add", "events", "log.csv")
    assert ran.status == 2
    assert "log.csv" in ran.err
    assert cause in ran.err


def test_closed_chronicles_from_a_sequence_file(site):
    lines = ["<0> 1 2 -1 <3> 3 -1 0 -1 -2", "<0> 4 -1 <1> 1 2 -1 <6> 3 -1 0 -1 -2"] * 3
    site.add("events", "db.txt", "# comment\n" + "\n".join(lines))
    [rule] = site.json("mine", "--horizon", "20s", "--method", "closed", "--support", "1")["rules"]
    assert rule["chronicle"] == {"events": ["1", "2", "3"], "gaps": [[0, 0], [3, 5]]}
    assert site.json("evaluate", "chronicles", "db.txt")["rows"][-1]["rules"] == 1


@pytest.fixture
def azure(site, data):
    folder = data / "events/azure-pdm"
    site.json("add", "events", folder / "PdM_errors.csv", folder / "PdM_maint.csv")
    site.json("add", "failures", folder / "PdM_failures.csv")
    site.json("add", "assets", folder / "PdM_machines.csv")
    return site.json("mine", "--horizon", "24h", "--until", "2015-09-14")


def test_the_reasoner_gives_the_warnings_that_the_back_test_counted(site, azure):
    tested = azure["backtest"]["chronicles"]
    assert tested["f1"] > 0.9
    found = site.json("predict", "--since", "2015-09-14")["predictions"]
    assert len(found) - tested["warnings"] in range(len(site.json("predict")["predictions"]) + 1)


@pytest.mark.skipif(not shutil.which("java"), reason="Pellet needs Java")
def test_pellet_infers_the_same_predictions(site):
    events, failures = planted(assets=4, noise=0)
    # On half of the assets, and soon after a service, the same events lead to nothing.
    services = [(a, t - 30 * HOUR, "service") for n, (a, t, _) in enumerate(failures) if n % 3 == 0]
    real = [row for n, row in enumerate(failures) if n % 3 and row[0] % 2]
    site.add(
        "events",
        "events.csv",
        table("asset,time,event", [(0, START, "service"), *events, *services]),
    )
    site.add("failures", "failures.csv", table("asset,time,failure", real))
    site.add("assets", "assets.csv", "asset,make\n0,x\n1,y\n2,x\n3,y\n")
    [rule] = site.json("mine", "--horizon", "24h")["rules"]
    assert all(words in rule["text"] for words in ("make", "time since service"))
    small = [row for row in (*events, *services) if row[0] < 2 and row[1] < START + 960 * HOUR]
    site.add("events", "events.csv", table("asset,time,event", small))
    ours = issued(site)
    assert len(ours) == 2
    assert issued(site, "--engine", "pellet") == ours


def test_odd_times_neither_break_nor_leak(site):
    rows = (
        "1,1969-12-31 19:00,x\n1,2024-01-05 15:00,x\n1,2024-01-06 15:00,x\n2,2092-01-01 10:00,y\n"
    )
    assert [
        row["row"] for row in site.add("events", "e.csv", f"asset,time,event\n{rows}")["set_aside"]
    ] == [2]
    site.add("failures", "f.csv", "asset,date,failure\nP-1,2024-01-05,trip\n")
    assert "“P-1”" in site.run("mine", "--horizon", "1d").err
    site.add("failures", "f.csv", "asset,date,failure\n1,2024-01-05,trip\n")
    site.turtle(
        "rules/own.ttl",
        "chronicle:c mfpo:predicts failure:trip ; mfpo:earliest 0 ; mfpo:latest 60 .",
    )
    Path("rules/own.swrl").write_text("own: event:x(?e) -> mfpo:completes(?e, chronicle:c)")
    assert [one["issued"] for one in site.json("predict")["predictions"]] == [
        "2024-01-06T15:00:00Z"
    ]


def test_a_historians_table_names_its_sensors(site):
    rows = "Timestamp,Tag,Value\n2024-01-01 10:00,TI1,70\n2024-01-01 10:00,PI2,3\n"
    assert site.add("readings", "r.csv", rows)["facts"]["sensors"] == "TI1, PI2"
