"""Spark beside DuckDB, on a standalone cluster of a master and two workers."""

import gc
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession

from faultlore.compute.spark import SparkDatabase
from faultlore.rdf.triples import rows
from faultlore.shipped import SHIPPED
from faultlore.workspace import Workspace

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Java is not installed")

PLANT = SHIPPED / "examples/plant/data"
# These JVMs are short-lived and share two cores, so deep compilation would never pay.
QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        port, self.page = free_port(), free_port()
        self.url = f"spark://127.0.0.1:{port}"
        self.start("master.Master", "--port", port, "--webui-port", self.page)
        self.wait_for(0)
        for number in range(2):
            resources = ["--cores", 1, "--memory", "1g", "--work-dir", folder / f"work{number}"]
            self.start("worker.Worker", self.url, "--webui-port", 0, *resources)
        self.wait_for(2)

    def start(self, name, *arguments):
        program = Path(pyspark.__file__).parent / "bin/spark-class"
        command = [program, f"org.apache.spark.deploy.{name}", "--host", "127.0.0.1", *arguments]
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            self.processes.append(
                subprocess.Popen(map(str, command), stdout=log, stderr=log, start_new_session=True)
            )

    def wait_for(self, workers):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            with suppress(OSError, ValueError):
                state = json.load(direct.open(f"http://127.0.0.1:{self.page}/json/"))
                if state["aliveworkers"] == workers:
                    return
            time.sleep(0.2)
        pytest.fail(f"the cluster never had {workers} workers; see {self.folder}")

    def end(self, process):
        """A worker, with its executor and that one's Python."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", str(Path(pyspark.__file__).parent))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("JAVA_TOOL_OPTIONS", QUICK)
        running = Cluster(tmp_path_factory.mktemp("cluster"))
        yield running
        if active := SparkSession.getActiveSession():
            active.stop()
        for process in running.processes:
            running.end(process)


def test_conformance_cases(cluster, closure, entailments, contradictions):
    expected = closure(entailments, contradictions)
    assert expected[0]["inferred"] > 80
    assert len({rule for rule, _ in expected[0]["violations"]}) >= 4
    assert closure(entailments, contradictions, "--master", cluster.url) == expected
    gc.collect()
    assert [path.name for path in Path().iterdir()] == ["out.nt"]


def test_workers_extract_the_same_graph(cluster, faultlore):
    graphs = []
    for name, options in {"here": [], "there": ["--master", cluster.url]}.items():
        faultlore("init", name)
        for kind, file in {"work-orders": "work-orders", "fault-logs": "service-notes"}.items():
            ran = faultlore("-w", name, "add", kind, PLANT / f"{file}.csv", *options)
            assert ran.status == 0, ran.err
        graphs.append(set(rows(Workspace(name).snapshot().data)))
    assert len(graphs[0]) > 1000
    assert graphs[0] == graphs[1]
    assert len(list(Path("there/.faultlore/stages").glob("source-*/*/triples-*"))) == 4
    assert not Path("there/.faultlore/cache/tags").exists()


def test_mined_chronicles_predict_the_same(cluster, site):
    site.json("add", "events", PLANT / "alarms.csv")
    site.json("add", "failures", PLANT / "trips.csv")
    assert len(site.json("mine", "--horizon", "24h")["rules"]) >= 2
    expected = site.json("predict", "--since", "2020-01-01")
    inferred = set(rows(Workspace().reason().inferred))
    shutil.rmtree(".faultlore/stages/reason")
    Path("faultlore.toml").write_text(f'engine = "spark"\nmaster = "{cluster.url}"')
    assert site.json("predict", "--since", "2020-01-01") == expected
    assert len(expected["predictions"]) > 20
    assert set(rows(Workspace().reason().inferred)) == inferred
    assert list(Path(".faultlore/stages/reason").glob("*/triples-*"))


def test_lubm_with_a_worker_ended_and_little_sent_to_the_driver(
    cluster, closure, data, monkeypatch
):
    files = [data / "owl/lubm/univ-bench.owl", *sorted(data.glob("owl/lubm/data/*.owl"))]
    expected = closure(*files)
    sizes = []
    ending = threading.Timer(0.2, cluster.end, [cluster.processes[-1]])

    def counting(method):
        def counted(*arguments):
            sizes.append(len(result := method(*arguments)))
            if len(sizes) == 25:
                ending.start()
            return result

        return counted

    for name in ("run", "arrow"):
        monkeypatch.setattr(SparkDatabase, name, counting(getattr(SparkDatabase, name)))
    assert closure(*files, "--engine", "spark", "--master", cluster.url) == expected
    assert len(sizes) > 35
    cluster.wait_for(1)
    assert expected[0]["asserted"] > 100_000 > 100 * max(sizes)


@pytest.mark.parametrize(
    ("master", "cause"),
    [
        (f"spark://127.0.0.1:{free_port()}", "no Spark master answers at"),
        ("spark://127.0.0.1", "spark://HOST:7077"),
        ("bogus", "spark://HOST:7077"),
    ],
    ids=["nothing listens", "no port", "no address"],
)
def test_a_wrong_master_is_named(faultlore, master, cause):
    ran = faultlore("reason", PLANT / "assets.ttl", "--master", master)
    assert ran.status == 2
    assert cause in ran.err
