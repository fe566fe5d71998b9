"""FMEA worksheets in, triples out."""
