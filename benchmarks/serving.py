"""Times the server.

python -m benchmarks.serving [lubm] [load] [posts]

It needs the extra `benchmarks`, and FAULTLORE_DATA for LUBM.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import cycle
from json import dumps, loads
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import pyoxigraph as ox

from benchmarks.timing import FAULTLORE
from faultlore.cli.demo import build_example
from faultlore.rdf.triples import concat, to_ntriples
from faultlore.workspace import Workspace

LUBM = Path(os.environ["FAULTLORE_DATA"], "owl/lubm")
QUERIES = [(LUBM / f"queries/q{number}.rq").read_text() for number in range(1, 15)]
PEER_PATIENCE = 10  # seconds
_PEER = """
import sys, rdflib, uvicorn
from rdflib_endpoint import SparqlEndpoint
uvicorn.run(SparqlEndpoint(graph=rdflib.Graph().parse(sys.argv[1]), path="/sparql"), port=0)
"""


@contextmanager
def serving(*command: str | Path) -> Iterator[str]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        try:
            found = (re.search(rb"127\.0\.0\.1:\d+", line) for line in server.stderr or ())
            yield next(filter(None, found))[0].decode()
        finally:
            server.kill()


def posted(connection: HTTPConnection, path: str, body: str, kind: str) -> bytes:
    headers = {"Content-Type": kind, "Accept": "application/sparql-results+json"}
    connection.request("POST", path, body, headers)
    response = connection.getresponse()
    content = response.read()
    if response.status != 200:
        raise RuntimeError(content)
    return content


def asked(connection: HTTPConnection, query: str) -> bytes:
    form = "application/x-www-form-urlencoded"
    return posted(connection, "/sparql", urlencode({"query": query}), form)


def measured(run: Callable[[], bytes]) -> tuple[float, int]:
    """The median milliseconds of as many runs as fit in a second, and the number of rows."""
    times: list[float] = []
    while len(times) < 21 and sum(times) < 1:
        started = time.perf_counter()
        answer = run()
        times.append(time.perf_counter() - started)
    return 1000 * median(times), len(loads(answer)["results"]["bindings"])


@contextmanager
def university() -> Iterator[tuple[Workspace, str]]:
    with Workspace.temporary() as workspace:
        workspace.add("rdf", LUBM / "univ-bench.owl", *sorted(LUBM.glob("data/*.owl")))
        with serving(FAULTLORE, "-w", workspace.root, "serve", "--port", "0") as address:
            yield workspace, address


def by_peer(file: Path) -> Iterator[tuple[float, int | None]]:
    """A query that outlasts our patience counts as just that long, and the peer starts afresh."""
    left = list(QUERIES)
    while left:
        with serving(sys.executable, "-c", _PEER, file) as address:
            connection = HTTPConnection(address, timeout=PEER_PATIENCE)
            try:
                while left:
                    yield measured(partial(asked, connection, left.pop(0)))
            except TimeoutError:
                yield 1000 * PEER_PATIENCE, None


def lubm() -> None:
    """All three answer from the same closure."""
    with university() as (workspace, address):
        snapshot, file = workspace.snapshot(), workspace.root / "closure.nt"
        file.write_bytes(to_ntriples(concat([snapshot.asserted, snapshot.inferred])))
        store = ox.Store(workspace.root / "bare")
        store.bulk_load(path=file)
        store.flush()

        def bare(query: str) -> bytes:
            return store.query(query).serialize(format=ox.QueryResultsFormat.JSON)

        connection = HTTPConnection(address)
        ours = [measured(partial(asked, connection, query)) for query in QUERIES]
        bares = [measured(partial(bare, query)) for query in QUERIES]
        peers = list(by_peer(file))
    print("  query   rows  faultlore  pyoxigraph  rdflib-endpoint (ms)")
    for number, (own, least, peer) in enumerate(zip(ours, bares, peers, strict=True), 1):
        if own[1] != least[1] or peer[1] not in (None, own[1]):
            raise RuntimeError(f"the answers to query {number} differ")
        remarks = " or more" * (peer[1] is None) + "  over 1.5x + 5 ms" * (
            own[0] > 1.5 * least[0] + 5
        )
        print(f"  {number:5}{own[1]:7}{own[0]:11.1f}{least[0]:12.1f}{peer[0]:17.1f}{remarks}")
    totals = [sum(each for each, _ in column) for column in (ours, bares, peers)]
    print("  total       {:11.1f}{:12.1f}{:17.1f}".format(*totals))


def load(clients: int = 8, seconds: int = 60) -> None:
    """Any error ends the run."""

    def client(address: str, end: float) -> int:
        with closing(HTTPConnection(address)) as connection:
            for count, query in enumerate(cycle(QUERIES)):
                if time.monotonic() > end:
                    return count
                asked(connection, query)
        return 0

    with university() as (_, address), ThreadPoolExecutor(clients) as pool:
        counts = pool.map(client, [address] * clients, [time.monotonic() + seconds] * clients)
        print(f"  {clients} clients had {sum(counts):,} answers in {seconds} s, with no error")


def posts() -> None:
    """Each event gives a new prediction on the example plant."""
    with tempfile.TemporaryDirectory() as folder:
        build_example(Path(folder))
        with serving(FAULTLORE, "-w", folder, "serve", "--port", "0") as address:
            connection, times = HTTPConnection(address), []
            for minute in range(10, 25):
                event = {"asset": "K-101", "event": "Packing vent flow high"}
                body = dumps([event | {"time": f"2025-06-30T06:{minute}:00Z"}])
                started = time.perf_counter()
                answer = posted(connection, "/api/events", body, "application/json")
                times.append(time.perf_counter() - started)
                if len(loads(answer)["predictions"]) != 1:
                    raise RuntimeError(answer)
    print(f"  median {median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    for part in (lubm, load, posts):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            print(part.__name__)
            part()
