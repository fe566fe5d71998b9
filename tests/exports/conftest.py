import shutil
from pathlib import Path

import pytest

from faultlore import Workspace, demo


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The example plant, which no test may change."""
    workspace = demo(tmp_path_factory.mktemp("example"))
    assert workspace.query("ASK {}")
    return workspace


@pytest.fixture
def plant(example, faultlore):
    """A copy of the example in the current folder."""
    shutil.copytree(example.root, Path.cwd(), dirs_exist_ok=True)
    return Workspace()
