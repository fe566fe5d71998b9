"""What a workspace keeps on disk: its sources, the results of its stages, and the SPARQL index."""
