"""The one spreadsheet reader: finds a table and its columns by what the ontology calls them."""

from faultlore.tables.reader import read_tables
from faultlore.tables.roles import ColumnRole, column_roles
from faultlore.tables.table import Column, ReadOptions, SetAside, Table, TableFile

__all__ = [
    "Column",
    "ColumnRole",
    "ReadOptions",
    "SetAside",
    "Table",
    "TableFile",
    "column_roles",
    "read_tables",
]
