"""Reaches a Spark cluster, and words its failures."""

import os
import re
import shutil
import socket
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from faultlore.compute.settings import Compute
from faultlore.errors import InputError

__all__ = ["NOT_SHARED", "explained", "session"]

NOT_SHARED = "every worker must see the workspace and the --scratch folder at the same paths"

_SECONDS_TO_CONNECT, _SECONDS_FOR_A_WORKER = 10, 120
_LOOPBACK = r"local.*|spark://(localhost|127\.0\.0\.1):\d+"
_NAME = "faultlore"


def session(compute: Compute) -> Any:
    """A session of its own, on the caller's Spark if there is one, or else on the master."""
    try:
        from pyspark.sql import SparkSession
    except ImportError:
        raise InputError(
            "--engine spark needs the extra `spark`: pip install '.[spark]' in faultlore's folder"
        ) from None
    # We hand Spark only Arrow.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    active = SparkSession.getActiveSession()
    if active and (running := str(active.sparkContext.master)) != compute.master:
        if active.sparkContext.appName == _NAME:
            active.stop()
            active = None
        elif not (compute.master == Compute.master and running.startswith("local")):
            raise InputError(
                f"this process already runs Spark on {running}; name that as the master"
            )
    with explained(compute):
        return (active or _started(SparkSession.builder, compute)).newSession()


@contextmanager
def explained(compute: Compute) -> Iterator[None]:
    """Turn a failure inside Spark into one line."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException, ConnectionError) as error:
        text = str(error)
        causes = re.findall(r"^(?:Caused by: |: )?[\w.]+(?:Error|Exception): (.+)", text, re.M)
        cause = (causes or text.strip().splitlines() or [type(error).__name__])[-1][:400]
        for sign, remedy in {
            "ModuleNotFoundError": "each worker's PYSPARK_PYTHON needs faultlore",
            "FileNotFound": NOT_SHARED,
            "OutOfMemory": "raise --memory-limit",
        }.items():
            cause += f"; {remedy}" * (sign in text)
        raise InputError(f"Spark at {compute.master} failed: {cause}") from error


def _started(builder: Any, compute: Compute) -> Any:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=Path(home, "bin") if home else None):
        raise InputError("--engine spark needs Java 17 or later, in JAVA_HOME or else on the PATH")
    is_standalone = compute.master.startswith("spark://")
    if is_standalone:
        _check_listening(compute.master)
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    logging = Path(__file__).with_name("log4j2.properties").as_uri()
    settings = {
        "spark.driver.extraJavaOptions": f"-Dlog4j2.configurationFile={logging}",
        "spark.ui.showConsoleProgress": "false",
        "spark.locality.wait": "0",
        "spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
        # Without the checksum files that Hadoop would write beside each table.
        "spark.hadoop.fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    }
    if re.fullmatch(_LOOPBACK, compute.master):
        # Spark would listen on every interface, with no password.
        settings |= dict.fromkeys(("spark.driver.bindAddress", "spark.driver.host"), "127.0.0.1")
        settings["spark.ui.enabled"] = "false"
    if compute.memory:
        holder = "driver" if compute.is_local else "executor"
        settings[f"spark.{holder}.memory"] = f"{compute.memory >> 20}m"
    elif compute.is_local:
        settings["spark.driver.memory"] = "4g"
    spark = builder.master(compute.master).appName(_NAME).config(map=settings).getOrCreate()
    if is_standalone:
        _wait_for_a_worker(spark, compute.master)
    return spark


def _check_listening(master: str) -> None:
    """Spark itself tries for a minute, and then gives no cause."""
    cause: Exception | None = None
    for address in master.removeprefix("spark://").split(","):
        try:
            parts = urlsplit(f"//{address}")
            if parts.port is None:
                raise ValueError("write it as spark://HOST:7077")
            socket.create_connection((parts.hostname, parts.port), _SECONDS_TO_CONNECT).close()
        except (OSError, ValueError) as error:
            cause = error
        else:
            return
    raise InputError(f"no Spark master answers at {master}: {cause}")


def _wait_for_a_worker(spark: Any, master: str) -> None:
    """A job would wait for ever. The driver is listed among the executors."""
    deadline = time.monotonic() + _SECONDS_FOR_A_WORKER
    while len(spark.sparkContext.statusTracker().getExecutorInfos()) < 2:
        if time.monotonic() > deadline:
            spark.stop()
            raise InputError(
                f"no worker of {master} took the job in {_SECONDS_FOR_A_WORKER} s; "
                "see that one is free and has as much memory as --memory-limit"
            )
        time.sleep(0.1)
