"""OWL 2 RL and SWRL, evaluated as SQL."""
