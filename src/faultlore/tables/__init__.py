"""The one spreadsheet reader: finds a table and its columns by what the ontology calls them."""

from faultlore.tables.files import read_grids
from faultlore.tables.grid import Grid
from faultlore.tables.reader import ADDED_COLUMN, ADDED_SHEETS, read_tables
from faultlore.tables.roles import ColumnRole, column_roles
from faultlore.tables.table import Column, ReadOptions, SetAside, Table, TableFile
from faultlore.tables.where import apply_where

__all__ = [
    "ADDED_COLUMN",
    "ADDED_SHEETS",
    "Column",
    "ColumnRole",
    "Grid",
    "ReadOptions",
    "SetAside",
    "Table",
    "TableFile",
    "apply_where",
    "column_roles",
    "read_grids",
    "read_tables",
]
