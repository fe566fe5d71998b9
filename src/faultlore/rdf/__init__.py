"""Terms and triples as columns: the data that every package passes on."""
