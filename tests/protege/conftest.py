import os
import shutil
import subprocess
from pathlib import Path

import pytest

from faultlore.shipped import SHIPPED

JARS = Path("/usr/share/java")
NAMES = """
    owlapi-api owlapi-apibinding owlapi-impl owlapi-parsers owlapi-rio owlapi-oboformat
    guava caffeine hppcrt atinject-jsr330-api slf4j-api slf4j-nop xz
    commons-io commons-codec commons-lang3 commons-logging commons-rdf-api commons-text
    jsonld-java jackson-annotations jackson-core jackson-databind
    httpclient httpclient-cache httpcore
    rdf4j-model rdf4j-model-api rdf4j-model-vocabulary rdf4j-util
    rdf4j-rio-api rdf4j-rio-datatypes rdf4j-rio-jsonld rdf4j-rio-languages
"""
SYNTAXES = ["rdfxml", "turtle", "owlxml", "functional", "manchester", "jsonld"]


class OwlApi:
    """Talks to OwlApi.java, whose commands are this object's methods."""

    class RefusedError(Exception):
        """The OWL API threw an exception."""

    def __init__(self, process):
        self._process = process

    def __getattr__(self, command):
        def ask(*arguments):
            print(command, *arguments, sep="\t", file=self._process.stdin, flush=True)
            answer = []
            while (line := self._process.stdout.readline()).startswith("- "):
                answer.append(line[2:].rstrip("\n"))
            if line != "ok\n":
                raise self.RefusedError(line or "Java stopped")
            return answer

        return ask


@pytest.fixture(scope="session")
def owl_api():
    """The library that Protégé loads and saves with; CI must have it."""
    if not (shutil.which("javac") and (JARS / "owlapi-api.jar").exists()):
        (pytest.fail if "CI" in os.environ else pytest.skip)("needs a JDK and libowlapi-java")
    classpath = os.pathsep.join(str(JARS / f"{name}.jar") for name in NAMES.split())
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xss16m", "-cp", classpath]
    command = ["java", *options, "-Dfile.encoding=UTF-8", Path(__file__).with_name("OwlApi.java")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:
        yield OwlApi(process)


@pytest.fixture(params=SYNTAXES)
def syntax(request):
    """Each syntax that Protégé saves."""
    return request.param


@pytest.fixture
def shipped_copy(tmp_path):
    """The shipped ontologies and rules, to edit."""
    for folder in ("ontologies", "rules"):
        shutil.copytree(SHIPPED / folder, tmp_path / folder)
    return tmp_path
