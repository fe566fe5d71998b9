"""Times each command, Python call and API route on a usual plant and on one ten times its size.

python -m benchmarks.interfaces [SIZE...]

A command's first run does whatever is stale, and its second finds that stored. A call's or a
route's first run is the first in its process. Commands run in the order that they are printed.
"""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import httpx

import faultlore
from benchmarks.plant import write_plant
from benchmarks.serving import serving
from benchmarks.timing import FAULTLORE

Jobs = Iterator[tuple[str, Callable[[], object]]]

SYMPTOM, QUESTION = "bearing runs hot", "What causes wheel flats?"
COMMANDS = f"""status
mine --horizon 24h
reason
check --fail-on never
check --fail-on never -o findings.html
check --fail-on never -o findings.xlsx
correct findings.xlsx
report
predict
orders
mtbf
diagnose {SYMPTOM}
query riskiest-rows
query failure-modes-by-cost
query open-predictions
ask {QUESTION}
rules
export plant.ttl
export results.xlsx
export graph --to neo4j
codes
extract work-orders orders.csv
extract fault-logs notes.csv
extract manual manual.md"""


def commands(files: dict[str, Path]) -> Jobs:
    def run(line: str) -> bytes:
        return subprocess.check_output([FAULTLORE, *shlex.split(line)], stderr=subprocess.DEVNULL)

    yield "init", partial(run, "init .")
    for kind, file in files.items():
        yield (
            f"add {kind}",
            partial(run, f"add {kind} {file.name}" + " --applies-to all" * (kind == "fmea")),
        )
    for line in COMMANDS.splitlines():
        yield line.replace(" --fail-on never", ""), partial(run, line)
    [first, *_] = json.loads(run("check --fail-on never --format json"))["findings"]
    yield "explain", partial(run, f"explain {first['id']}")
    yield "audit", partial(run, "audit fmea.csv --fail-on never")


def calls() -> Jobs:
    plant = faultlore.Workspace()
    for name, arguments in {
        **dict.fromkeys(("status", "check", "findings", "report", "reason", "predictions"), ()),
        **dict.fromkeys(("orders", "time_between_failures", "rules", "graph", "world"), ()),
        "diagnose": [SYMPTOM],
        "query": ["riskiest-rows"],
        "ask": [QUESTION],
        "explain": [plant.check()[0].id],
        "export": ["findings.csv"],
    }.items():
        yield f"plant.{name}()", partial(getattr(plant, name), *arguments)


def routes() -> Jobs:
    with (
        serving(FAULTLORE, "serve", "--port", "0") as address,
        httpx.Client(base_url=f"http://{address}", timeout=None, trust_env=False) as client,
    ):

        def request(method: str, path: str, **body: object) -> httpx.Response:
            return client.request(method, path, **body).raise_for_status()

        yield "GET /health", partial(request, "GET", "/health")
        [first, *_] = request("GET", "/api/findings").json()["findings"]
        query = Path("queries/riskiest-rows.rq").read_text("utf-8")
        yield "POST /sparql", partial(request, "POST", "/sparql", data={"query": query})
        for name, values in {
            **{name: {} for name in ("findings", "findings/ID", "proofs/ID", "sources", "terms")},
            **{name: {} for name in ("queries", "predictions", "readings")},
            "search": {"text": "bearing"},
            "node": {"term": first["focus"]},
            "diagnosis": {"text": SYMPTOM},
            "answer": {"text": QUESTION},
        }.items():
            path = f"/api/{name.replace('ID', first['id'])}"
            yield f"GET {name}", partial(request, "GET", path, params=values)
        for name, body in {
            "events": [{"asset": "M-1", "event": "alarm 1"}],
            "readings": [{"asset": "M-1", "sensor": "heat", "value": 1.0}],
            "failures": [{"asset": "M-1", "failure": "trip"}],
            "findings/ID/acceptance": {"reason": "known"},
        }.items():
            path = f"/api/{name.replace('ID', first['id'])}"
            yield f"POST {name}", partial(request, "POST", path, json=body)
        upload = {"params": {"name": "more.csv", "replace": True}, "content": b"asset\nM-0\n"}
        yield "POST sources", partial(request, "POST", "/api/sources/assets", **upload)


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


if __name__ == "__main__":
    times = defaultdict(list)
    for size in map(int, sys.argv[1:] or (1, 10)):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for jobs in (commands(write_plant(Path(), size)), calls(), routes()):
                for name, job in jobs:
                    times[name].append(f"{seconds(job):.2f}, {seconds(job):.2f}")
                    print(size, name, times[name][-1], file=sys.stderr)
    for name, own in times.items():
        print(f"| `{name}` | {' | '.join(own)} |")
