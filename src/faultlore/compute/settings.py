"""The choice of engine, and what it may use."""

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from faultlore.errors import InputError

if TYPE_CHECKING:
    from faultlore.compute.database import Database

__all__ = ["ENGINES", "Compute"]

ENGINES = ("duckdb", "spark")
_MASTER = r"local(\[(\*|\d+)(,\d+)?\])?|yarn|(spark|k8s)://\S+"
_LEAST_MEMORY = 10**9


@dataclass(frozen=True)
class Compute:
    """`scratch` takes temporary tables; on a cluster, every machine must see it at that path."""

    engine: str = "duckdb"
    master: str = "local[*]"
    memory_limit: str = ""
    scratch: str = ""

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise InputError(f"the engine must be {' or '.join(ENGINES)}, not {self.engine!r}")
        if not re.fullmatch(_MASTER, self.master):
            raise InputError(
                f"a master is such as spark://HOST:7077 or local[4], not {self.master!r}"
            )
        if self.memory_limit and self.memory < _LEAST_MEMORY:
            raise InputError(f"the memory limit must be at least 1GB, not {self.memory_limit}")

    @property
    def memory(self) -> int:
        """The limit in bytes; 0 if there is none."""
        size = re.fullmatch(r"(\d+(?:\.\d+)?) *([KMGT])(I?)B?", self.memory_limit.strip().upper())
        if self.memory_limit and not size:
            raise InputError(f"a memory limit is a size such as 2GB, not {self.memory_limit!r}")
        if not size:
            return 0
        return int(float(size[1]) * (1024 if size[3] else 1000) ** ("KMGT".index(size[2]) + 1))

    @property
    def is_local(self) -> bool:
        """Whether all the work is done on this machine."""
        return self.engine != "spark" or self.master.startswith("local")

    @property
    def holds_graphs(self) -> bool:
        """Whether a whole graph may be read into this process."""
        return self.engine == "duckdb" and not self.memory_limit

    def choosing(self, **choices: str | None) -> "Compute":
        """With those of the fields that are given; a master alone means Spark."""
        given = {name: str(value) for name, value in choices.items() if value is not None}
        return replace(self, **({"engine": "spark"} if "master" in given else {}) | given)

    def beside(self, folder: Path) -> "Compute":
        """With this folder for scratch, unless one is named."""
        return replace(self, scratch=self.scratch or str(folder))

    def folder(self) -> "tempfile.TemporaryDirectory[str]":
        """A temporary folder that all workers see."""
        parent = self.scratch or (None if self.is_local else ".")
        if parent:
            parent = str(Path(parent).resolve())
            if Path(parent).is_file():
                raise InputError("is a file; --scratch needs a folder", parent)
            Path(parent).mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(
            prefix="faultlore-", dir=parent, ignore_cleanup_errors=True
        )

    def database(self) -> "Database":
        """An empty database on the engine."""
        if self.engine == "spark":
            from faultlore.compute.spark import SparkDatabase

            return SparkDatabase(self)
        from faultlore.compute.duck import DuckDatabase

        return DuckDatabase(self)
