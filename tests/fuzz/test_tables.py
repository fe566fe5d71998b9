"""Any table gives records or an InputError."""

import csv
import io
import math
import zipfile
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pytest

from faultlore.errors import InputError
from faultlore.events.durations import iso, read_duration, read_time
from faultlore.tables import read_grids
from faultlore.tables.cell_words import cell_words
from faultlore.tables.costs import read_costs
from faultlore.tables.dates import Ambiguous, read_dates
from faultlore.tables.delimited import read_delimited
from faultlore.tables.numbers import read_numbers
from faultlore.tables.times import joined_times, read_times
from faultlore.workspace.kinds import source_kind

TESTS = Path(__file__).parents[1]
ORDERS = (
    'Order,Date,Asset,Description,Cost\n1.0,13/02/2024,K1,"seal, leaks",$5.50\n'
    "2,14 Feb 24,K2,belt worn,(7)\nTotal,,,,1\n"
)
TABLES = {
    "fmea": [
        "FMEA\nItem,Failure mode,Cause,S,O,D,RPN\nPump,Leaks,Worn,7,2,3,42\n"
        ",,Loose,8 - High,1,1,8\n",
        "<table><tr><td colspan=2>Failure mode<td>Cause<tr><td rowspan=2>Leaks<td>x<tr></table>",
        '<?xml?><Worksheet ss:Name="A"><Table><Row ss:Index="2"><Cell ss:MergeDown="0">Failure mode'
        "</Cell></Row><Row><Cell><![CDATA[Leaks]]></Cell></Row></Table></Worksheet>",
    ],
    "work-orders": [ORDERS, "sep=;\nID;Text;Labour cost;Parts cost\n1;pump leaks;1,5;2\n"],
    "fault-logs": [ORDERS, "seal leaks\nbelt worn\n"],
    "events": [
        "asset\tdate\ttime\tevent\nK1\t13.02.2024\t06:00 CET\ta\nK2\t14.02.2024\t7:00 PM EST\tb\n",
        "# sequences\n<1> 1 2 -1 <5> 0 -1 -2\n3 -1 4 -1 -2\n",
    ],
    "failures": ["asset,time,failure,cost\nK1,1700000000,seal,5\nK2,1700000900,belt,N/A\n"],
    "readings": ["asset;time;tag;value\nK1;45000,5;t;1.112,5\nK1;45001,5;p;Bad\nK2;45002;p;3\n"],
    "assets": ["asset,model,age\n17.0,a,1.5\n1.8E+01,n/a,2\n"],
}
TIMES = [
    "2024-02-13T06:00:00.5+01:00|13 Feb 2024 6:00 pm CEST",
    "01/02/24 06:00|13/02/24",
    "45000.25|45001",
    "1700000000000|20240213",
    "20240213|063000",
]
NUMBERS = ["1,234.50|€ 12|(3)", "1.234,5|1e3|-,5", "1 000|12,345"]


@pytest.mark.parametrize("kind", TABLES)
def test_tables(fuzz, knowledge, tmp_path, kind):
    reader, path = source_kind(kind), tmp_path / ("log.txt" if kind == "fault-logs" else "a.csv")
    settings = reader.settings(knowledge, {"scheme": "general"})

    def check(text):
        path.write_bytes(text.encode())
        with suppress(InputError):
            reading = reader.read(path, settings, {})
            assert not any(column.null_count for column in reading.records.columns)

    fuzz(check, *TABLES[kind], examples=60)


def test_json_lines_and_where(fuzz, knowledge, tmp_path):
    reader, path = source_kind("work-orders"), tmp_path / "a.jsonl"
    settings = reader.settings(knowledge, {})

    def check(text):
        condition, _, lines = text.partition("\n")
        path.write_bytes(lines.encode())
        with suppress(InputError):
            reading = reader.read(path, settings, {"where": [condition]})
            assert len(reading.records) <= lines.count("{")

    fuzz(check, 'id!=2\n{"id": 1.0, "text": "leak", "cost": 5, "date": "2024-02-13"}\n{"text": ""}')


@pytest.mark.parametrize(
    ("name", "part"),
    [("merged.ods", "content.xml"), ("aiag-vda.xlsx", "xl/worksheets/sheet1.xml")],
)
def test_workbooks(fuzz, tmp_path, name, part):
    with zipfile.ZipFile(next(TESTS.rglob(name))) as archive:
        members = {own: archive.read(own) for own in archive.namelist()}

    def check(text):
        with zipfile.ZipFile(tmp_path / name, "w") as changed:
            for own, content in (members | {part: text}).items():
                changed.writestr(own, content)
        with suppress(InputError):
            for grid in read_grids(tmp_path / name)[0]:
                assert all(len(column) == len(grid.rows) for column in grid.columns)

    fuzz(check, members[part].decode())


def test_what_the_csv_module_writes_comes_back(fuzz):
    def check(text):
        cells = [f"x{cell}x" for cell in text.replace("\0", "").replace("\xa0", "").split("|")]
        csv.writer(saved := io.StringIO()).writerows([cells, cells])
        grid = read_delimited("sep=,\n" + saved.getvalue())
        assert grid.row(2) == [cell.replace("\r\n", "\n") for cell in cells]

    fuzz(check, 'a,b|"c" d|e\nf')


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_dates_and_times(fuzz, knowledge, zone):
    words = cell_words(knowledge.graph)

    def check(text):
        cells = text.split("|")
        with suppress(Ambiguous):
            assert all(1950 <= d.year < 2100 for d in read_dates(cells, words, None).values() if d)
        for make in (pa.array, lambda own: joined_times(pa.array(own[:1]), pa.array(own[-1:]))):
            with suppress(Ambiguous, InputError):
                times = read_times(make(cells), words, None, zone)
                assert all(math.isnan(time) or "1969" < iso(time) < "2101" for time in times)

    fuzz(check, *TIMES)


def test_amounts(fuzz):
    def check(text):
        cells = text.split("|")
        with suppress(Ambiguous):
            costs = read_costs(cells, (), None).values()
            assert all(math.isfinite(cost) for cost in costs if cost)
        with suppress(Ambiguous):
            assert not any(map(math.isinf, read_numbers(pa.array(cells))))

    fuzz(check, *NUMBERS)


def test_durations(fuzz):
    def check(text):
        with suppress(InputError):
            assert 0 <= read_duration(text) <= 10**9
        with suppress(InputError):
            assert iso(read_time(text)).endswith("Z")

    fuzz(check, "1.5 days", "90min", "2015-09-14T06:00+02:00", "0001-01-01T00:00+02:00")
