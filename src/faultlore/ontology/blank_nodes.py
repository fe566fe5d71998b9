"""Gives blank nodes ids that depend only on a file's bytes."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from faultlore.rdf.arrays import integers, joined
from faultlore.rdf.triples import SCHEMA, Triples

__all__ = ["rename_blank_nodes"]


def rename_blank_nodes(triples: Triples, path: Path) -> Triples:
    """Number the blank nodes in order of appearance, after the digest of the file they are from."""
    chunks = [*triples["s"].chunks, *triples["o"].chunks]
    masks = {
        at: mask
        for at, chunk in enumerate(chunks)
        if (mask := pc.starts_with(chunk, "_:")).true_count
    }
    if not masks:
        return triples
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    blanks = pa.chunked_array([chunks[at].filter(mask) for at, mask in masks.items()])
    encoded = pc.dictionary_encode(blanks).chunks
    numbers = integers(np.arange(len(encoded[-1].dictionary))).cast(pa.string())
    names = joined(f"_:b{digest}n", numbers)
    for (at, mask), part in zip(masks.items(), encoded, strict=True):
        chunks[at] = pc.replace_with_mask(chunks[at], mask, names.take(part.indices))
    split = triples["s"].num_chunks
    subjects, objects = pa.chunked_array(chunks[:split]), pa.chunked_array(chunks[split:])
    return pa.table([subjects, triples["p"], objects], schema=SCHEMA)
