"""The public Python API: runs the stages, and only the stale ones."""
