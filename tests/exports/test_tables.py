import csv
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from faultlore import Workspace
from faultlore.workspace.exporting import TABLES
from faultlore.workspace.table_files import write_tables

TEXTS = ["=1+1", "+A1", "-2", "@SUM(1)", "\t=x", "\r=x", "007", "#N/A", 'a,"b"\nc\rd', "\a 泵"]


def csv_rows(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "arguments",
    [
        ["Findings-2025.csv"],
        ["out.csv", "--what", "findings"],
        ["findings", "out.csv"],
        ["findings", "-o", "codes.csv"],
    ],
)
def test_each_way_to_name_a_table(example, faultlore, arguments):
    ran = faultlore("-w", example.root, "export", *arguments, "--format", "json")
    found = [(row["id"], row["row"]) for row in csv_rows(ran.json["file"])]
    assert found == [(finding.id, str(finding.row or "")) for finding in example.check()]
    assert ran.json["findings"] == len(found) > 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["out.csv"], "--what findings|codes"),
        (["codes-and-findings.parquet"], "--what findings|codes"),
        (["findings"], "findings.csv"),
        (["findings", "out.ttl"], ".csv .xlsx .parquet"),
        (["findings", "out.csv", "--what", "codes"], "name one file"),
        (["findings.csv", "--since", "2025-01-01"], "--since is for predictions"),
        (["predictions.csv", "--since", "lately"], "is not a time"),
        (["findings.csv", "--no-inferred"], "for graphs"),
        (["out", "--to", "neo4j", "--what", "codes"], "for tables"),
    ],
)
def test_what_is_unclear_is_refused(example, faultlore, arguments, said):
    ran = faultlore("-w", example.root, "export", *arguments)
    assert ran.status == 2 and said in ran.err
    assert not any(Path().iterdir())


def test_the_tables_are_what_the_commands_print_and_change_nothing(plant, faultlore):
    before = {file: file.read_bytes() for file in plant.inputs()}
    plant.export("results.xlsx", since="2025-06-01")
    plant.export("predictions.parquet", since="2025-06-01")
    assert {file: file.read_bytes() for file in plant.inputs()} == before

    sheets = pd.read_excel("results.xlsx", sheet_name=None, engine="openpyxl")
    assert list(sheets) == list(TABLES)
    printed = faultlore("predict", "--since", "2025-06-01", "--format", "json").json["predictions"]
    assert printed
    assert [
        (row["id"], row["issued"], row["criticality_high"])
        for row in pq.read_table("predictions.parquet").to_pylist()
    ] == [(p["id"], datetime.fromisoformat(p["issued"]), p["criticality"]["high"]) for p in printed]
    assert sheets["predictions"]["issued"][0] == pd.Timestamp(printed[0]["issued"][:-1])
    assert sheets["orders"]["cost"].sum() == plant.orders()["cost"].sum()
    standard = plant.codes(iso=True).to_frame()
    assert list(sheets["codes"]["code"]) == list(standard["code"])

    listed = plant.codes(k=3).to_frame()
    assert list(plant.table("codes")["code"]) == list(listed["code"]) != list(standard["code"])
    assert plant.table("codes", iso=True).equals(standard)


def test_an_empty_table_has_the_same_typed_columns(example, faultlore):
    empty = Workspace.create("empty")
    for name in TABLES:
        assert example.export(f"full-{name}.parquet") > 0
        assert empty.export(f"{name}.parquet") == empty.export(f"{name}.csv") == 0
        schema = pq.read_schema(f"full-{name}.parquet")
        assert pq.read_schema(f"{name}.parquet") == schema
        assert Path(f"{name}.csv").read_text() == ",".join(schema.names) + "\n"
        assert empty.table(name).dtypes.equals(example.table(name).dtypes)


def test_text_stays_text(tmp_path):
    table = pa.table({"text": TEXTS, "list": [[t] for t in TEXTS], "cost": [-1.5] * len(TEXTS)})
    for suffix in ("csv", "xlsx", "parquet"):
        write_tables({"orders": table}, tmp_path / f"out.{suffix}")
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == table.to_pydict()
    marked = [f"'{text}" for text in TEXTS[:6]] + TEXTS[6:]
    assert csv_rows(tmp_path / "out.csv") == [
        {"text": text, "list": text, "cost": "-1.5"} for text in marked
    ]
    cells = list(openpyxl.load_workbook(tmp_path / "out.xlsx")["orders"].iter_rows(min_row=2))
    assert {tuple(cell.data_type for cell in row) for row in cells} == {("s", "s", "n")}
    read = pd.read_excel(tmp_path / "out.xlsx", engine="calamine", dtype=str, na_filter=False)
    assert list(read["text"]) == TEXTS


def test_a_csv_of_someone_elses_is_not_replaced_unasked(example, faultlore):
    Path("orders.csv").write_text("the plant's own")
    export = ("-w", example.root, "export", "orders.csv")
    assert faultlore(*export).status == 2
    assert Path("orders.csv").read_text() == "the plant's own"
    assert faultlore(*export, "--force").status == faultlore(*export).status == 0
