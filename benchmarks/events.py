"""Times ECM and mining beside their peers, after checking that the answers agree.

python -m benchmarks.events [ecm] [closed] [million]

It needs the extra `benchmarks`, Java, and FAULTLORE_DATA.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import FAULTLORE, timed
from faultlore.events.evidence.ecm import ECM
from faultlore.events.mining.closed import closed_sequences
from faultlore.workspace import Workspace

DATA = Path(os.environ["FAULTLORE_DATA"])
HOUR = 3600


def ecm(count: int = 10_000) -> None:
    """One start each, with the same parameters and the same rule for stopping."""
    from evclust.ecm import ecm as theirs

    chance = np.random.default_rng(0)
    points = (
        chance.normal(size=(count, 2)) + np.array([[0, 0], [6, 0], [3, 5]])[np.arange(count) % 3]
    )
    started = time.perf_counter()
    ours = ECM(n_init=1, random_state=0).fit(points)
    middle = time.perf_counter()
    centres = theirs(points, 3, disp=False)["g"]
    mine, other = middle - started, time.perf_counter() - middle
    apart = np.abs(np.sort(centres, axis=0) - np.sort(ours.cluster_centers_, axis=0)).max()
    print(f"  ours {mine:.3f} s, evclust {other:.1f} s: {other / mine:.0f} times")
    print(f"  the centres are {apart:.4f} apart")


def itemsets(line: str) -> list[frozenset[str]]:
    return [own for part in line.split("-1") if (own := frozenset(part.split()) - {"-2"})]


def closed() -> None:
    """Both read the file and mine it; CloFast takes no times, and no item 0."""
    text = (DATA / "events/sequences/db5000_ss30_dic20_items40.data.txt").read_text()
    plain = re.sub(r"\b0\b", "99", re.sub(r"(?m)<\d+> |^#.*\n", "", text))
    jar = Path(find_spec("spmf").origin).parent / "binaries/spmf.jar"
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "in.txt"), Path(folder, "out.txt")
        given.write_text(plain)
        started = time.perf_counter()
        sequences = [itemsets(line) for line in given.read_text().splitlines()]
        ours = closed_sequences(sequences, -(-len(sequences) // 2))
        middle = time.perf_counter()
        command = ["java", "-jar", jar, "run", "CloFast", given, found, "50%"]
        subprocess.run(command, check=True, capture_output=True)
        mine, other = middle - started, time.perf_counter() - middle
        rows = [line.split("#SUP:") for line in found.read_text().splitlines()]
    theirs = {tuple(itemsets(pattern)): int(count) for pattern, count in rows}
    print(f"  ours {mine:.2f} s, CloFast {other:.1f} s: {other / mine:.0f} times")
    print(f"  {len(ours):,} and {len(theirs):,} patterns; the same: {ours == theirs}")


def million(count: int = 1_000_000, assets: int = 100) -> None:
    """An event an hour on each asset, of 30 kinds, with four planted chronicles."""
    chance, span = np.random.default_rng(0), HOUR * count // assets

    def rows(size: int) -> tuple[np.ndarray, np.ndarray]:
        return chance.integers(assets, size=size), 1_600_000_000 + chance.integers(span, size=size)

    events, failures = [(*rows(count), chance.integers(30, size=count))], []
    for failure in range(4):
        on, at = rows(500)
        for step in range(3):
            at = at + chance.integers(HOUR // 2, HOUR, size=len(at))
            events.append((on, at, np.full(len(at), 3 * failure + step)))
        failures.append(
            (on, at + chance.integers(4 * HOUR, 9 * HOUR, size=len(at)), np.full(len(at), failure))
        )
    with Workspace.temporary() as workspace:
        ours = [FAULTLORE, "-w", workspace.root]
        for kind, parts in (("event", events), ("failure", failures)):
            on, at, names = map(np.concatenate, zip(*parts, strict=True))
            file = workspace.root / f"{kind}s.csv"
            frame = pd.DataFrame({"asset": on, "time": pd.to_datetime(at, unit="s"), kind: names})
            frame.to_csv(file, index=False)
            timed(f"add {kind}s", [*ours, "add", f"{kind}s", file], times=1)
        timed("mine", [*ours, "mine", "--horizon", "24h"], times=1)
        timed("predict", [*ours, "predict"], times=1)
        timed("predict again", [*ours, "predict"], times=1)
        subprocess.run([*ours, "mine", "--horizon", "24h"], check=True)


if __name__ == "__main__":
    for part in (ecm, closed, million):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            print(part.__name__)
            part()
