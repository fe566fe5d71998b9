"""Which trained model to use: a site's own, or the shipped one."""

from dataclasses import dataclass
from pathlib import Path

from faultlore.errors import InputError
from faultlore.files import file_digest
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import digest
from faultlore.rdf.terms import EXTRACTION, RDF
from faultlore.shipped import MODELS

__all__ = ["Model", "taggers"]


@dataclass(frozen=True)
class Model:
    """A model's folder, and a name that changes with its content."""

    folder: Path
    identity: str

    @classmethod
    def at(cls, folder: Path) -> "Model":
        """The model in this folder."""
        if not folder.is_dir():
            raise InputError("there is no such model; name a folder that `train` wrote", folder)
        files = sorted(
            file for file in folder.iterdir() if file.suffix in (".json", ".safetensors")
        )
        return cls(folder, f"{folder.name} {digest(*map(file_digest, files))[:8]}")

    def __repr__(self) -> str:
        return self.identity  # a workspace that is moved stays up to date


def taggers(graph: Graph, root: Path, kind: str, chosen: Path | None = None) -> dict[str, Model]:
    """The tagger of each language for a kind of source; `chosen` stands in for all."""
    folders = {f.name.removeprefix(f"{kind}-"): f for f in sorted(MODELS.glob(f"{kind}-??"))}
    for choice in graph.subjects(RDF.type, EXTRACTION.TaggerChoice):
        folder = graph.text(choice, EXTRACTION.folder)
        if folder and graph.text(choice, EXTRACTION.sourceKind) == kind:
            folders[graph.text(choice, EXTRACTION.language) or "en"] = root / folder
    return {
        language: Model.at(chosen or folder)
        for language, folder in (folders or {"en": root}).items()
    }
