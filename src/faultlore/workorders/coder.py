"""Gives an observation such as "won't start" its failure-mode code."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from faultlore.errors import InputError
from faultlore.files import together, write_file
from faultlore.text.encoder import Encoder, Vectors, unit_length

__all__ = ["Coded", "Coder", "train_coder"]

_SETTINGS, _WEIGHTS = "coder.json", "coder.safetensors"
# Chosen by leaving one out at a time from the corpus's training and development rows.
_SHARPNESS, _CORPUS_RIDGE, _EXAMPLE_RIDGE = 1.5, 0.05, 0.5
_SPELLING_WEIGHT, _SPELLING_SIZE = 0.3, 4096
_AT_ONCE = 4096


class Coded(NamedTuple):
    """A code, and how likely it is to be right."""

    code: str
    confidence: float


@together()
def train_coder(labelled: Sequence[tuple[str, str]], encoder: str, folder: Path) -> None:
    """Writes a model: each observation's vectors for meaning and for spelling, and its code."""
    texts, codes = zip(*labelled, strict=True)
    vectors = Encoder(encoder).encode(texts).astype(np.float16)
    folder.mkdir(parents=True, exist_ok=True)
    spellings = np.packbits(_spellings(texts) > 0, axis=1)
    write_file(folder / _WEIGHTS, save({"vectors": vectors, "spellings": spellings}))
    write_file(
        folder / _SETTINGS, json.dumps({"encoder": encoder, "codes": codes}).encode() + b"\n"
    )


class Coder:
    """Kernel ridge regression on a model's vectors and on the ontology's examples.

    It is solved on loading, so a new example, or a new code, counts without training.
    """

    def __init__(
        self,
        folder: Path,
        known: Collection[str],
        examples: Sequence[tuple[str, str]],
        cache: Path | None = None,
    ) -> None:
        try:
            settings = json.loads((folder / _SETTINGS).read_bytes())
            self._encoder, codes = Encoder(settings["encoder"]), np.array(settings["codes"])
            saved = load_file(folder / _WEIGHTS)
            vectors = saved["vectors"].astype(np.float32)
            spellings = unit_length(np.unpackbits(saved["spellings"], axis=1).astype(np.float32))
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            cause = f"this is not a coder ({error}). Name a folder that `faultlore train` wrote"
            raise InputError(cause, folder) from error
        self._cache = cache
        is_known = np.isin(codes, list(known))
        vectors, spellings, codes = vectors[is_known], spellings[is_known], codes[is_known]
        ridge = np.repeat([_CORPUS_RIDGE, _EXAMPLE_RIDGE], [len(codes), len(examples)])
        if examples:
            texts, more = zip(*examples, strict=True)
            vectors = np.concatenate([vectors, self._encoder.encode(texts, cache)])
            spellings = np.concatenate([spellings, _spellings(texts)])
            codes = np.concatenate([codes, more])
        self._codes = np.unique(codes)
        self._centre = vectors.mean(axis=0)
        self._vectors = unit_length(vectors - self._centre)
        self._spellings = spellings
        targets = codes[:, None] == self._codes
        self._weights = np.linalg.solve(
            self._likeness(vectors, spellings) + np.diag(ridge), targets
        )

    def __call__(self, texts: Sequence[str], among: Collection[str] | None = None) -> list[Coded]:
        """The likeliest code of each observation, of all or of those given."""
        coded: list[Coded] = []
        for start in range(0, len(texts), _AT_ONCE):
            some = texts[start : start + _AT_ONCE]
            vectors = self._encoder.encode(some, self._cache)
            scores = self._likeness(vectors, _spellings(some)) @ self._weights
            if among is not None:
                scores[:, ~np.isin(self._codes, list(among))] = -np.inf
            best, sure = self._codes[scores.argmax(axis=1)], scores.max(axis=1).clip(0, 1).round(2)
            coded += map(Coded, best.tolist(), sure.tolist())
        return coded

    def _likeness(self, vectors: Vectors, spellings: Vectors) -> Vectors:
        cosines = unit_length(vectors - self._centre) @ self._vectors.T
        likeness: Vectors = np.exp(_SHARPNESS * (cosines - 1))
        likeness += _SPELLING_WEIGHT * spellings @ self._spellings.T
        return likeness


def _spellings(texts: Sequence[str]) -> Vectors:
    """Hashed runs of two to four letters, which outlast a misspelling."""
    found = np.zeros((len(texts), _SPELLING_SIZE), np.float32)
    for row, text in enumerate(texts):
        runs = (text[at : at + size] for size in (2, 3, 4) for at in range(len(text) - size + 1))
        found[row, [crc32(run.encode()) % _SPELLING_SIZE for run in runs]] = 1
    return unit_length(found)
