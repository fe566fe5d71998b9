"""Where heavy work runs: DuckDB in this process, or a Spark cluster."""
