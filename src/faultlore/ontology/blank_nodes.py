"""Gives blank nodes ids that depend only on what a file says about them."""

import hashlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from faultlore.rdf.arrays import integers, joined
from faultlore.rdf.triples import SCHEMA, Triples, to_ntriples

__all__ = ["rename_blank_nodes"]


def rename_blank_nodes(triples: Triples) -> Triples:
    """Number the blank nodes in order of appearance, after a digest of the triples that hold them.

    So two files share ids only if they say just the same of their blank nodes, which is harmless.
    """
    in_subject, in_object = (pc.starts_with(triples[column], "_:") for column in "so")
    holds_blank = pc.or_(in_subject, in_object)
    if not pc.any(holds_blank).as_py():
        return triples
    digest = hashlib.sha256(to_ntriples(_numbered(triples.filter(holds_blank), "_:n")))
    return _numbered(triples, f"_:b{digest.hexdigest()[:16]}n")


def _numbered(triples: Triples, prefix: str) -> Triples:
    chunks = [*triples["s"].chunks, *triples["o"].chunks]
    masks = {
        at: mask
        for at, chunk in enumerate(chunks)
        if (mask := pc.starts_with(chunk, "_:")).true_count
    }
    blanks = pa.chunked_array([chunks[at].filter(mask) for at, mask in masks.items()])
    encoded = pc.dictionary_encode(blanks).chunks
    numbers = integers(np.arange(len(encoded[-1].dictionary))).cast(pa.string())
    names = joined(prefix, numbers)
    for (at, mask), part in zip(masks.items(), encoded, strict=True):
        chunks[at] = pc.replace_with_mask(chunks[at], mask, names.take(part.indices))
    split = triples["s"].num_chunks
    subjects, objects = pa.chunked_array(chunks[:split]), pa.chunked_array(chunks[split:])
    return pa.table([subjects, triples["p"], objects], schema=SCHEMA)
