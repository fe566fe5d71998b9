"""Times whole processes."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

FAULTLORE = Path(sys.executable).with_name("faultlore")

# Linux counts the memory of a forking parent in its child's peak, so a small process forks.
_MEASURING = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[2:], check=True, stdout=open(sys.argv[1], "w"), stderr=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)
"""


def timed(
    name: str,
    command: Sequence[str | Path],
    note: str = "",
    times: int = 3,
    output: Path | str = os.devnull,
) -> float:
    """Print a process's peak memory, and its time: the median of several, unless it is slow."""
    runs: list[list[float]] = []
    while len(runs) < times and not (runs and runs[0][0] > 15):
        printed = subprocess.check_output([sys.executable, "-c", _MEASURING, output, *command])
        runs.append([*map(float, printed.split())])
    seconds, megabytes = map(median, zip(*runs, strict=True))
    print(f"  {name:22}{seconds:7.2f} s{megabytes:7.0f} MB  {note}", flush=True)
    return seconds
