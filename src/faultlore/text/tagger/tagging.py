"""A saved tagger as the ontology wants it used, with what it said before kept on disk."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from faultlore.errors import InputError
from faultlore.files import replacing
from faultlore.rdf.identity import digest
from faultlore.text.annotated import Annotated, Entity, merged
from faultlore.text.models import Model
from faultlore.text.tagger.labels import read_labels
from faultlore.text.tagger.schema import Schema

if TYPE_CHECKING:
    from faultlore.text.tagger.model import Tagger

__all__ = ["Tagging"]


class Tagging:
    """The ontology's names outrank the model, and a class that it dropped gives way to its parent.

    `spell` writes a name as the texts would have it. The network loads only if a text is new.
    """

    def __init__(
        self,
        model: Model,
        schema: Schema,
        spell: Callable[[str], str] = str,
        cache: Path | None = None,
    ) -> None:
        folder = self._folder = model.folder
        self._cache = cache and cache / "tags" / model.identity.split()[-1]
        learned, wanted = read_labels(folder), schema.labels
        if lost := [root for root in learned.roots if root not in wanted.lineages]:
            raise InputError(f"the ontologies lack its class {lost[0]}; train a new one", folder)
        self._types = {
            name: next(above for above in reversed(lineage) if above in wanted.lineages)
            for name, lineage in learned.lineages.items()
        }
        self._relations = wanted.joins
        self.untrained = [k for k in schema.types if k.name not in self._types and not k.names]
        """The classes that neither the model nor a name can find."""
        self._names = {spell(n).lower(): kind.name for kind in schema.types for n in kind.names}
        choices = "|".join(map(re.escape, sorted(filter(None, self._names), key=len, reverse=True)))
        self._name = choices and re.compile(rf"(?<!\w)({choices})(?:e?s)?(?!\w)", re.IGNORECASE)

    def __call__(self, texts: Sequence[str]) -> list[Annotated]:
        """One record for each text."""
        distinct = list(dict.fromkeys(texts))
        found = {
            t: Annotated.from_json(json.loads(self._kept[t])) for t in distinct if t in self._kept
        }
        if new := [text for text in distinct if text not in found]:
            found |= zip(new, self._tagger.predict(new), strict=True)
            if self._cache:
                records = [json.dumps(found[text].to_json()) for text in new]
                with replacing(self._cache / f"{digest(new)}.parquet") as file:
                    pq.write_table(pa.table({"text": new, "record": records}), file)
        return [self._obeying(found[text]) for text in texts]

    @cached_property
    def _tagger(self) -> "Tagger":
        from faultlore.text.tagger.storage import load

        return load(self._folder)

    @cached_property
    def _kept(self) -> dict[str, str]:
        kept: dict[str, str] = {}
        for file in self._cache.glob("*.parquet") if self._cache else ():
            try:
                kept |= zip(*pq.ParquetFile(file).read().to_pydict().values(), strict=True)
            except pa.ArrowException as error:
                raise InputError(
                    f"{error}; this file is only a cache, so delete it", file
                ) from error
        return kept

    def _obeying(self, record: Annotated) -> Annotated:
        named = [
            Entity(*found.span(), kind)
            for found in (self._name.finditer(record.text) if self._name else ())
            if (kind := self._names.get(found[1].lower()))
        ]

        def obeying(entity: Entity) -> Entity:
            for name in named:
                if name.overlaps(entity) and (name.covers(entity) or not entity.covers(name)):
                    return name
                if entity.covers(name) and entity.end == name.end:  # "slew gbx" is a gbx
                    return replace(entity, type=name.type, confidence=1.0)
            kind = self._types[entity.type]
            return entity if kind == entity.type else replace(entity, type=kind)

        relations = [edge for edge in record.relations if edge.type in self._relations]
        return merged(record.text, [*map(obeying, record.entities), *named], relations)[0]
