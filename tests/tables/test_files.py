"""Formats, encodings, limits and other kinds of table."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from faultlore.errors import InputError
from faultlore.ontology import load
from faultlore.rdf.graph import Graph
from faultlore.tables import column_roles, read_tables

HEADER = ["Item", "Failure mode", "Cause", "Severity"]
GERMAN = "Bauteil;Fehlerart;Ursache\r\nLüfter;Läuft heiß, über 80 °C;Öl fehlt\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ";\t|")
def test_encodings_and_delimiters(read, encoding, delimiter):
    (row,) = read(GERMAN.replace(";", delimiter).encode(encoding)).rows
    assert (row.item, row.failure_mode) == ("Lüfter", "Läuft heiß, über 80 °C")


def test_chinese_windows_encoding(read):
    text = "项目,失效模式,失效原因\n电池箱体,电池箱体进水,密封不严\n"
    assert read(text.encode("gbk")).rows[0].cause == "密封不严"


def test_a_named_encoding(read):
    data = "Item,Failure mode\nНасос,Течь".encode("cp1251")
    assert read(data, encoding="cp1251").rows[0].failure_mode == "Течь"
    with pytest.raises(InputError, match="is not utf-8"):
        read(data, encoding="utf-8")


WORDS = st.text('abcäé水 ,;"\n=', min_size=1, max_size=12).map(lambda text: f"x{text}x")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    records=st.lists(st.tuples(WORDS, WORDS, WORDS, st.integers(1, 10)), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    order=st.permutations(range(4)),
)
def test_any_text_comes_back_in_any_column_order(read, records, delimiter, order):
    text = io.StringIO()
    lines = [[line[at] for at in order] for line in (HEADER, *records)]
    csv.writer(text, delimiter=delimiter).writerows(lines)
    rows = read(text.getvalue()).rows
    assert [(r.item, r.failure_mode, r.cause, r.severity) for r in rows] == records
    assert [row.row for row in rows] == list(range(2, len(records) + 2))


def test_xls_under_any_name(read, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("FMEA")
    for row, cells in enumerate([HEADER, ["Pump", "Leaks", "Worn seal", 7.0]], 2):
        for column, cell in enumerate(cells, 1):
            sheet.write(row, column, cell)
    book.save(tmp_path / "export.csv")
    worksheet = read(tmp_path / "export.csv")
    assert [(row.row, row.severity) for row in worksheet.rows] == [(4, 7)]
    assert worksheet.sheets[0].columns["item"] == [(1, "Item")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Item,Failure mode,Cause\n", "no rows"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"%PDF-1.7\n", "no csv"),
        (b"<html><table></table></html>", "no table"),
        (b"Failure mode,Cause\n" + b"x" * 40_000 + b",y", "cell A2"),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"sheet.csv.*{cause}"):
        read(content)


def test_a_stray_far_cell_is_refused_before_loading(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    book.active["XFD1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="stray cells"):
        read(tmp_path / "far.xlsx")


def test_an_ontology_alone_defines_another_kind_of_table(tmp_path):
    (tmp_path / "log.ttl").write_text("""
        @prefix : <https://w3id.org/faultlore/columns#> .
        [] :sourceKind "log" ; :roleName "asset" ; :isRequired true ; :header "asset" .
        [] :sourceKind "log" ; :roleName "asset" ; :header "Maschine" .
        [] :sourceKind "log" ; :roleName "time" ; :header "time" .
    """)
    book = openpyxl.Workbook()
    for row in (["Shift log"], [], ["Start time", "Maschine"], [datetime(2024, 3, 1, 6), 17]):
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    roles = column_roles(Graph(load([tmp_path / "log.ttl"]).triples), "log")
    (table,) = read_tables(tmp_path / "log.xlsx", roles).tables
    assert table.values("asset").to_pylist() == ["17"]
    assert table.values("time").to_pylist() == ["2024-03-01T06:00:00"]
