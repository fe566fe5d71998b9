"""The package works when installed away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def pip(*arguments):
    # The dependencies and the build backend are this environment's, so nothing is downloaded.
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", *arguments, *options], check=True)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo(way, tmp_path):
    if way == "wheel":
        build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
        subprocess.run(build, check=True, capture_output=True)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy is not a git checkout")
    target = tmp_path / "installed"
    pip("install", "--target", target, package)

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(target)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    shipped = run(sys.executable, "-c", "from faultlore.shipped import SHIPPED; print(SHIPPED)")
    assert shipped.startswith(str(target))
    assert "The RPN is not S × O × D" in run(target / "bin" / "faultlore", "demo")
    assert (tmp_path / "demo" / "report.html").is_file()
