"""Tables as people, Windows and spreadsheets save them."""

import csv
import io
from datetime import date, datetime, time
from functools import cache
from pathlib import Path
from quopri import encodestring

import openpyxl
import pytest

from faultlore.errors import InputError
from faultlore.events.durations import iso
from faultlore.shipped import SHIPPED
from faultlore.tables import delimited, grid, read_grids
from faultlore.workspace.kinds import source_kind
from faultlore.workspace.knowledge import Knowledge

EXAMPLES = {
    "fmea": "compressor-fmea.csv",
    "work-orders": "work-orders.csv",
    "fault-logs": "service-notes.csv",
    "events": "alarms.csv",
    "failures": "trips.csv",
    "readings": "readings.csv",
}
ASSETS = "Asset,Model,Power\nK-101,Größe 2,1250.5\nK-102,Größe 3,980\n"
knowledge = cache(lambda: Knowledge(SHIPPED))


@cache
def settings(kind):
    return source_kind(kind).settings(knowledge(), {"scheme": "general"})


@pytest.fixture
def read(tmp_path):
    def read(kind, content, name="table.csv", **options):
        path = tmp_path / name
        if isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return source_kind(kind).read(path, settings(kind), options)

    return read


def column(reading, name):
    return reading.table[name].to_pylist()


def separated(rows, mark):
    csv.writer(text := io.StringIO(), delimiter=mark).writerows(rows)
    return text.getvalue()


def html(rows):
    cells = ("".join(f"<TD nowrap>\n  <font>{c or '&nbsp;'}</font>" for c in row) for row in rows)
    body = "".join(f"<TR>{row}</TR>\n" for row in cells)
    return f"<html><style>td {{}}</style><body><TABLE>{body}</TABLE></body></html>"


def excel_xml(rows):
    body = "".join(
        "<Row>"
        + "".join(
            f'<Cell ss:Index="{at}"><Data ss:Type="String">{cell}</Data></Cell>'
            for at, cell in enumerate(row, 1)
            if cell
        )
        + "</Row>"
        for row in rows
    )
    sheet = f'<Worksheet ss:Name="Data"><Table>{body}</Table></Worksheet>'
    return (
        f'<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?><Workbook>{sheet}</Workbook>'
    )


def mhtml(rows):
    return (
        b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="part"\n\n--part\n'
        b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
        + encodestring(html(rows).encode())
        + b"\n--part--\n"
    )


def sap_list(rows):
    header, *body = (f"|{'|'.join(f'{cell:<12}' for cell in row)}|" for row in rows)
    rule = "-" * len(header)
    return "\r\n".join(["Dynamic List Display", "", rule, header, f"|{rule[2:]}|", *body, rule])


SAVED = {
    "unicode-text.txt": lambda rows: separated(rows, "\t").encode("utf-16"),
    "unicode-text.xls": lambda rows: separated(rows, "\t").encode("utf-16"),
    "separator-line.CSV": lambda rows: "\ufeffsep=;\r\n" + separated(rows, ";"),
    "macintosh.csv": lambda rows: ("sep=;\r\n" + separated(rows, ";")).replace("\n", ""),
    "dos.csv": lambda rows: separated(rows, ",").encode("cp1252") + b"\x1a",
    "no-break-spaces.csv": lambda rows: separated(rows, ",").replace(" ", "\xa0"),
    "page.xls": html,
    "excel-2003.xls": excel_xml,
    "export.MHTML": mhtml,
    "sap-list.txt": sap_list,
    "BOOK.XLSX": lambda rows: rows,
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("kind", [*EXAMPLES, "assets"])
def test_each_way_of_saving_gives_the_same_records(read, kind, name):
    folder = SHIPPED / "examples/plant/data"
    text = (folder / EXAMPLES[kind]).read_text("utf-8") if kind in EXAMPLES else ASSETS
    rows = list(csv.reader(text.splitlines()))[:12]
    clean, saved = read(kind, separated(rows, ",")), read(kind, SAVED[name](rows), name)
    key = [own for own in clean.records.column_names if (kind, own) != ("fmea", "values")]
    assert len(clean.records) >= len(rows) - 1
    if kind == "fmea":
        assert [(row.item, row.cause, row.rpn) for row in saved.content.rows] == [
            (row.item, row.cause, row.rpn) for row in clean.content.rows
        ]
    else:
        assert saved.records.select(key).to_pylist() == clean.records.to_pylist()
    assert not [row for row in saved.set_aside if row.is_record]


def test_cells_that_span_in_html(read):
    page = """<table><tr><th>Item<th>Failure mode<th>Cause
        <tr><td rowspan=2>Pump<td>Leaks<td>Seal &amp; gland<br>worn<tr><td>Stops<td>Fuse</table>"""
    rows = read("fmea", page).content.rows
    assert [(row.item, row.failure_mode, row.cause) for row in rows] == [
        ("Pump", "Leaks", "Seal & gland\nworn"),
        ("Pump", "Stops", "Fuse"),
    ]
    with pytest.raises(InputError, match="cut short"):
        read("fmea", page[:-20])


def test_opendocument_with_merges_and_an_empty_rest_of_the_sheet(read):
    rows = read("fmea", Path(__file__).with_name("merged.ods").read_bytes()).content.rows
    assert [
        (row.row, row.item, row.failure_mode, row.severity, row.occurrence) for row in rows
    ] == [
        (2, "Pump", "Seal  leaks", 7, 7),
        (3, "Pump", "Stops", 5, 5),
    ]


def test_a_page_saved_as_xls_is_audited_into_a_workbook(faultlore):
    Path("fmea.xls").write_text(html([["Item", "Failure mode"], ["Pump", "Seal leaks"]]))
    assert faultlore("audit", "fmea.xls", "-o", "report.xlsx").status < 2
    assert openpyxl.load_workbook("report.xlsx").worksheets[0]["B2"].value == "Seal leaks"


def test_a_file_read_in_many_parts_is_read_alike(tmp_path, monkeypatch):
    path = tmp_path / "table.csv"
    path.write_text('a,b\r\n\r\n"two\r\nlines",x\r\n"5" pipe,y\r\n' * 30 + "c,d,e\r\n", newline="")
    ((whole,), _) = read_grids(path)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 3)
    monkeypatch.setattr(delimited, "_ROWS_KEPT", 1)
    monkeypatch.setattr(grid, "_BATCH_CELLS", 4)
    monkeypatch.setattr(grid, "_PART_CELLS", 10)
    ((parted,), _) = read_grids(path)
    assert parted.block(0, 99) == whole.block(0, 99)
    assert parted.row(120) == ["5 pipe", "y", None]
    assert parted.row(121) == ["c", "d", "e"]


@pytest.mark.parametrize(
    ("written", "options"),
    [
        ("2024-07-13 16:30 CEST", {}),
        ("2024-07-13 16:30:00 (MESZ)", {}),
        ("7/13/2024 9:30 AM EST", {"timezone": "Asia/Tokyo"}),
        ("7/13/2024 10:30\u202fAM EDT", {}),
        ("2024-07-13 16:30:00 +0200 CEST", {}),
        ("2024-07-13 16:30 GMT+2", {}),
        ("Sat Jul 13 16:30:00 CEST 2024", {}),
        ("2024-07-13 22:30 CST", {"timezone": "Asia/Shanghai"}),
        ("2024-07-13 08:30 CST", {"timezone": "America/Chicago"}),
        ("2024/7/13 下午 02:30:00", {}),
        ("2024年7月13日 下午2:30", {}),
        ("13/07/2024 2:30:00 p.\xa0m.", {}),
        ("20240713143000", {}),
        ("20240713T143000Z", {}),
        ("45486.6041666667", {}),
        ("1720881000000", {}),
    ],
)
def test_times(read, written, options):
    log = read("events", f"asset;time;event\nK1;{written};trip\n", **options)
    assert list(map(iso, column(log, "time"))) == ["2024-07-13T14:30:00Z"]


@pytest.mark.parametrize("options", [{}, {"timezone": "Europe/Berlin"}])
def test_an_abbreviation_of_several_zones_is_asked_about(read, options):
    with pytest.raises(InputError, match=r'"CST" stands for several time zones.*--timezone'):
        read("events", "asset,time,event\nK1,2024-07-13 22:30 CST,trip\n", **options)


def test_an_unknown_zone_is_never_taken_for_utc(read):
    rows = "K1,2024-07-13 10:00 CET,a\nK1,2024-07-13 11:00 XYZ,b\n"
    assert [row.row for row in read("events", f"asset,time,event\n{rows}").set_aside] == [3]


@pytest.mark.parametrize(
    ("day", "hour"),
    [
        ("13.07.2024", "14:30"),
        ("2024-07-13 00:00:00", "2:30 PM"),
        ("20240713", "143000"),
        ("45486", "0.604166667"),
        (date(2024, 7, 13), time(14, 30)),
    ],
)
def test_a_day_and_a_time_in_two_columns(read, day, hour):
    log = read("events", [["asset", "date", "time", "event"], ["K1", day, hour, "trip"]])
    assert list(map(iso, column(log, "time"))) == ["2024-07-13T14:30:00Z"]


def test_a_bare_number_beside_a_day_is_asked_about(read):
    with pytest.raises(InputError, match='"1430" may be hours, minutes or seconds'):
        read("events", "asset,date,time,event\nK1,2024-07-13,1430,trip\n")


def test_a_spreadsheets_day_numbers_are_whole_days(read):
    log = read("failures", "asset,date,failure\nK1,45486,seal\n")
    assert (iso(column(log, "time")[0]), column(log, "lasts")) == ("2024-07-13T00:00:00Z", [86_399])


def test_midnight_in_a_workbook_is_not_the_whole_day(read):
    rows = [["K1", datetime(2024, 7, 13, hour), "seal"] for hour in (0, 6)]
    assert column(read("failures", [["asset", "time", "failure"], *rows]), "lasts") == [0, 0]


def readings(*cells):
    rows = (f"K1;2024-07-13 1{at}:00;{cell}\n" for at, cell in enumerate(cells))
    return "asset;time;speed\n" + "".join(rows)


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1,480", "980.5"], {}, [1480, 980.5]),
        (["1,480", "2,5"], {}, [1.48, 2.5]),
        (["1.480", "1.112,5"], {}, [1480, 1112.5]),
        (["1.480", "2.125"], {}, [1.48, 2.125]),
        (["1\u202f480,5", "−3"], {}, [1480.5, -3]),
        (["1,480", "980"], {"decimal": "point"}, [1480, 980]),
        (["1.480", "980"], {"decimal": "comma"}, [1480, 980]),
    ],
)
def test_readings_with_thousands_marks(read, cells, options, values):
    assert column(read("readings", readings(*cells), **options), "value") == values


@pytest.mark.parametrize("cells", [["1,480", "980"], ["3.321", "2,5"]])
@pytest.mark.parametrize("kind", ["readings", "assets"])
def test_a_number_that_reads_two_ways_is_asked_about(read, kind, cells):
    with pytest.raises(InputError, match=f'"{cells[0]}" under "speed".*--decimal'):
        read(kind, readings(*cells))


def test_what_gives_no_reading_is_counted(read):
    cells = ["1;Good", "Bad Input;Bad", "2;Good", ";", "3;Good", "#N/A;Bad"]
    log = read("readings", readings(*cells).replace("speed", "speed;quality"))
    assert column(log, "value") == [1, 2, 3]
    assert log.facts["cells that are no number"] == '2, such as "Bad Input" under "speed" in row 3'
    assert log.facts["columns that are not numbers"] == "quality"


def test_a_historians_rows_that_are_all_set_aside_give_no_readings(read):
    log = read("readings", "asset,time,tag,value\n,2024-07-13 10:00,p,3\nK1,2024-07-13 10:00,,3\n")
    assert [row.reason for row in log.set_aside] == ["it names no asset", "it names no sensor"]
    assert not len(log.records)


def test_sensors_are_never_mixed_up(read):
    log = read("readings", "asset,time,sensor,min,max\nK1,2024-07-13 10:00,speed,1,2\n")
    assert column(log, "name") == ["speed min", "speed max"]
    log = read("readings", "asset,time,temp,temp\nK1,2024-07-13 10:00,1,2\n")
    assert column(log, "name") == ["temp", "temp (D)"]


@pytest.mark.parametrize("written", ["41017.0", "41017,00", "4.1017E+04", "41 017", "0041017"])
def test_ids_that_a_spreadsheet_took_for_numbers(read, written):
    orders = read("work-orders", f"Order;Asset;Description\n{written};17.0;seal leaks\n").content
    assert orders[["key", "asset"]].to_numpy().tolist() == [["41017", "17"]]


def test_ids_with_decimals_of_their_own_stay(read):
    assert list(read("assets", "asset,model\n1.0,a\n1.1,b\n").content.index) == ["1.0", "1.1"]


def test_ids_that_lost_their_digits_are_refused(read):
    with pytest.raises(InputError, match=r'rounded the id "4.00001E\+11"'):
        read("work-orders", "Order,Description\n4.00001E+11,seal leaks\n4.00001E+11,belt worn\n")


def test_where_matches_a_whole_number_however_it_was_saved(read):
    text = "asset,time,event,priority\nK1,2024-07-13 10:00,a,3.0\nK1,2024-07-13 11:00,b,2.0\n"
    assert column(read("events", text, where=["priority=3"]), "name") == ["a"]


def test_subtotals_do_not_count_as_orders(read):
    orders = "".join(f"{n},2024-07-13,K1,seal leaks,10\n" for n in range(1, 31))
    text = (
        "Order,Date,Asset,Description,Cost\n99,2024-07-13,K2,belt worn,5\n,,K2 Total,,5\n"
        f",,,Subtotal,5\n,,,total loss of oil,7\n{orders},,K1 Total,,300\nGrand Total,,,,312\n"
    )
    reading = read("work-orders", text)
    assert (len(reading.records), reading.facts["cost total"]) == (32, "312.00")
    assert [row.row for row in reading.set_aside if not row.is_record] == [3, 4, 36, 37]


def test_a_total_is_no_asset(read):
    assert list(read("assets", "asset,power\nK1,5\nK2,6\nTotal,11\n").content.index) == ["K1", "K2"]


def test_maximos_problem_code_is_the_failure_code(read):
    text = "WONUM,DESCRIPTION,FAILURECODE,PROBLEMCODE\n1001,seal leaks,PUMPS,LEAK\n"
    assert read("work-orders", text).content["code"].tolist() == ["LEAK"]


@pytest.mark.parametrize("end", ["\r", "\r\n"])
@pytest.mark.parametrize(
    ("name", "line"),
    [("a.TXT", "{}"), ("a.jsonl", '{{"text": "{}"}}'), ("a.ndjson", '{{"text": "{}"}}')],
)
def test_a_record_a_line_with_any_line_end(read, name, line, end):
    texts = ["seal leaks", "belt worn"]
    content = "".join(line.format(text) + end for text in texts)
    assert read("work-orders", content, name).content["text"].tolist() == texts


def test_a_sequence_file_saved_by_powershell(read):
    log = read("events", "1 -1 0 -1 -2\r\n".encode("utf-16"), "sequences.txt")
    assert column(log, "name") == ["1", "failure"]
