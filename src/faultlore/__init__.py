"""One OWL knowledge graph from what a plant writes down."""
