"""Event logs: tables in; events, chronicles and predictions out."""
