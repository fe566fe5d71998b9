"""Spells out shorthand and mends misspellings, keeping the way back to the text as given."""
