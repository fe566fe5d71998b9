"""Sentence vectors from a pretrained encoder, with or without an adapter that we trained."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultlore.errors import InputError
from faultlore.files import file_digest
from faultlore.text.bert import Bert, Vectors
from faultlore.text.cache import cached
from faultlore.text.downloads import encoder_file

__all__ = ["ENGLISH", "MULTILINGUAL", "Encoder", "Vectors", "unit_length"]

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_LONGEST = 128  # word pieces; the sentence encoders were trained on no more
_PIECES_IN_A_BATCH = 768


class Encoder:
    """Mean-pooled vectors of unit length. Nothing is loaded until a text misses the cache.

    `base` is a Hugging Face name or a folder; `adapter` is a safetensors file that holds what
    `faultlore.text.adapters.adapter_weights` gave, and may hold other tensors too.
    """

    def __init__(self, base: str = ENGLISH, adapter: Path | None = None) -> None:
        self.base = base
        self.adapter = adapter

    @cached_property
    def identity(self) -> str:
        """Changes whenever the vectors would."""
        own = sorted(Path(self.base).glob("*.safetensors"))
        return "+".join([self.base, *(file_digest(f) for f in (*own, self.adapter) if f)])

    def encode(self, texts: Sequence[str], cache_dir: Path | None = None) -> Vectors:
        """One row for each text."""
        return cached(texts, self.identity, self._compute, cache_dir)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's word pieces, with the opening and closing marks."""
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]

    def vocabulary(self) -> dict[str, int]:
        """The number of each word piece."""
        return dict(self._tokenizer.get_vocab())

    def torch_model(self) -> Any:
        """The base encoder as a transformers model, for training."""
        from transformers import AutoModel
        from transformers.utils import logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        self._config()
        return self._load("model.safetensors", lambda file: AutoModel.from_pretrained(file.parent))

    def _compute(self, texts: Sequence[str]) -> Vectors:
        from threadpoolctl import threadpool_info, threadpool_limits

        forward, pieces = self._forward, self.pieces(texts)
        batches = _without_padding(pieces)
        # One batch a core is faster than all cores on each product of such small matrices.
        cores = min((pool["num_threads"] for pool in threadpool_info()), default=1)
        with threadpool_limits(1), ThreadPoolExecutor(cores) as workers:
            parts = workers.map(lambda rows: forward(np.array([pieces[n] for n in rows])), batches)
            vectors = np.concatenate(list(parts))
        return unit_length(vectors[np.argsort(np.concatenate(batches))])

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = self._load("tokenizer.json", lambda file: Tokenizer.from_file(str(file)))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_LONGEST)
        return tokenizer

    @cached_property
    def _forward(self) -> Callable[[NDArray[np.int64]], Vectors]:
        from safetensors.numpy import load_file

        config = self._config()
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise InputError(f"the encoder must be a BERT model, such as {ENGLISH}", self.base)
        weights = {
            _plain_name(name): tensor.astype(np.float32, copy=False)
            for name, tensor in self._load("model.safetensors", load_file).items()
        }
        changes = load_file(self.adapter) if self.adapter else {}
        for layer in (name.removesuffix(".lora_up") for name in changes if "lora_up" in name):
            up, down = (changes[f"{layer}.lora_{way}"].astype(np.float32) for way in ("up", "down"))
            weights[f"{layer}.weight"] += up @ down
        return Bert(config, weights)

    def _load(self, name: str, load: Callable[[Path], Any]) -> Any:
        file = encoder_file(self.base, name)
        try:
            return load(file)
        except MemoryError:
            raise
        except Exception as error:  # tokenizers raises no narrower kind
            cause = f"this file of the encoder is damaged ({error}); delete it and get it again"
            raise InputError(cause, file) from error

    def _config(self) -> Any:
        return self._load("config.json", lambda file: json.loads(file.read_bytes()))


def unit_length(vectors: Vectors) -> Vectors:
    """The rows scaled so that their products are cosines."""
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    return scaled


def _plain_name(name: str) -> str:
    """A weight's name as the bare model has it; the original BERT files use these others."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _without_padding(pieces: list[list[int]]) -> list[list[int]]:
    """Batches of positions, each of texts of one length."""
    by_length = defaultdict(list)
    for position, row in enumerate(pieces):
        by_length[len(row)].append(position)
    return [
        positions[start : start + _PIECES_IN_A_BATCH // length]
        for length, positions in by_length.items()
        for start in range(0, len(positions), _PIECES_IN_A_BATCH // length)
    ]
