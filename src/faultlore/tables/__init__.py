"""The one spreadsheet reader."""
