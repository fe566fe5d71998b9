"""Times the reading of free text.

python -m benchmarks.texts [extraction] [orders] [manual] [fusion]

It needs FAULTLORE_DATA.
"""

import csv
import os
import sys
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from random import Random

from benchmarks.timing import FAULTLORE, timed
from faultlore.link.fusion.merging import fuse
from faultlore.link.fusion.terms import Terms
from faultlore.shipped import SHIPPED
from faultlore.text.encoder import Encoder
from faultlore.text.shorthand.lexicon import read_pairs
from faultlore.workorders.extraction import Extractor
from faultlore.workorders.settings import read_settings
from faultlore.workspace import Workspace
from faultlore.workspace.knowledge import Knowledge

DATA = Path(os.environ["FAULTLORE_DATA"])
GRAPH = Knowledge(SHIPPED).graph


def real_orders() -> list[str]:
    with (DATA / "excavators/work_orders.csv").open(encoding="utf-8") as file:
        return list(dict.fromkeys(row["OriginalShorttext"] for row in csv.DictReader(file)))


def distinct(texts: list[str], count: int) -> list[str]:
    """The start of one text with the end of another, until there are enough."""
    chance, found = Random(0), {}
    while len(found) < count:
        one, other = (text.split() for text in chance.sample(texts, 2))
        found[" ".join(one[: len(one) // 2 + 1] + other[len(other) // 2 :])] = None
    return list(found)


def rate(name: str, read: Callable[[list[str]], object], texts: list[str]) -> float:
    read(texts[:64])  # loads the model
    started = time.perf_counter()
    read(texts[64:])
    per_second = (len(texts) - 64) / (time.perf_counter() - started)
    print(f"  {name:34}{per_second:7.0f} texts/s")
    return per_second


def extraction() -> None:
    """All of `extract` against a forward pass alone, in batches of 32, on distinct texts."""
    import torch

    encoder, texts = Encoder("google-bert/bert-base-uncased"), real_orders()
    bert = encoder.torch_model()

    def forward(some: list[str]) -> None:
        for start in range(0, len(some), 32):
            rows = [torch.tensor(row) for row in encoder.pieces(some[start : start + 32])]
            pieces = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
            with torch.inference_mode():
                bert(pieces, pieces > 0)

    extractor = Extractor(read_settings(GRAPH, SHIPPED))
    ours = rate("extraction", lambda some: list(extractor(some)), texts)
    print(f"  {ours / rate('bert-base forward pass', forward, texts[::4]):.1f} times as fast")


def orders(count: int = 100_000) -> None:
    """Every text is distinct, so that the cache does not help."""
    chance = Random(0)
    with Workspace.temporary() as workspace:
        file = workspace.root / "orders.csv"
        with file.open("w", newline="", encoding="utf-8") as opened:
            sheet = csv.writer(opened)
            sheet.writerow(["Order", "Date", "Asset", "Description", "Cost"])
            for number, text in enumerate(distinct(real_orders(), count)):
                day = date(2015, 1, 1) + timedelta(chance.randrange(3650))
                sheet.writerow([number, day, f"M{chance.randrange(200)}", text, number % 900])
        for command in (["add", "work-orders", file], ["codes"], ["mtbf"]):
            timed(str(command[0]), [FAULTLORE, "-w", workspace.root, *command], times=1)


def manual() -> None:
    for file in sorted((DATA / "manuals").glob("*.pdf")):
        with Workspace.temporary() as workspace:
            timed(
                "add manual", [FAULTLORE, "-w", workspace.root, "add", "manual", file], file.name, 1
            )


def fusion(count: int = 100_000) -> None:
    pairs = read_pairs(DATA / "maintnorm/train.norm")
    texts = [" ".join(token for token, _ in pair[1:6]) for pair in pairs] + real_orders()
    names, started = distinct(texts, count), time.perf_counter()
    groups = len(set(fuse(names, Terms.of(GRAPH, SHIPPED))))
    print(f"  {count:,} names into {groups:,} groups in {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    for part in (extraction, orders, manual, fusion):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            print(part.__name__)
            part()
