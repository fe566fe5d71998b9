"""Facts that are already RDF, as a kind of source."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from faultlore.ontology import distinct, read
from faultlore.rdf.triples import Triples
from faultlore.workspace.kinds.base import Reading
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import Config

__all__ = ["KIND"]


class _Rdf:
    options: tuple[str, ...] = ()

    def defaults(self, config: Config) -> dict[str, Any]:
        return {}

    def settings(self, knowledge: Knowledge, options: Mapping[str, Any]) -> None:
        return None

    def read(self, path: Path, settings: None, options: Mapping[str, Any]) -> Reading[Triples]:
        document = read(path)
        triples = distinct(document.triples)
        imports = ", ".join(document.imports)
        note = f"not followed; add them too, or put them in ontologies/: {imports}"
        return Reading(
            triples,
            records=triples,
            key="subject, property and value",
            unit="triples",
            facts={"imports": note} if imports else {},
        )

    def populate(self, content: Triples, source: str, settings: None, cache: Path) -> Triples:
        return content


KIND = _Rdf()
