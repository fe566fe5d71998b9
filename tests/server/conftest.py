import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest

from faultlore.cli.demo import build_example


@pytest.fixture
def serve(tmp_path):
    """Starts a server on loopback in the test's folder; gives a client, with `.process`."""
    with ExitStack() as stack:

        def start(*options, **environment):
            command = [sys.executable, "-m", "faultlore", "serve", "--port", "0", *options]
            server = subprocess.Popen(
                command, cwd=tmp_path, env=os.environ | environment, stderr=subprocess.PIPE
            )
            stack.enter_context(server)
            stack.callback(server.kill)
            line = server.stderr.readline().decode()
            url = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert url, line
            client = httpx.Client(base_url=url[0], trust_env=False, timeout=120)
            client.process = server
            stack.callback(client.close)
            return client

        yield start


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The example plant, which no test may change."""
    workspace = build_example(tmp_path_factory.mktemp("example"))
    assert workspace.query("ASK {}")
    return workspace


@pytest.fixture
def plant(example, serve, tmp_path):
    """A client of a copy of the example."""
    shutil.copytree(example.root, tmp_path, dirs_exist_ok=True)
    return serve()
