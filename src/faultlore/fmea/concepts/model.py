"""A trained cell model: a folder with a description, an embedding and a linear head a scheme."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from faultlore.errors import InputError
from faultlore.files import file_digest, write_file
from faultlore.shipped import MODELS
from faultlore.text.cache import cached
from faultlore.text.encoder import Encoder, Vectors

__all__ = [
    "DESCRIPTION",
    "ENCODER",
    "EXTRA_OUTPUTS",
    "WEIGHTS",
    "CellModel",
    "Description",
    "ModelFolder",
    "shipped_models",
]

DESCRIPTION, WEIGHTS = "model.json", "model.safetensors"
ENCODER = "encoder"

# After a head's classes: whether the cell holds several concepts, and the three columns.
EXTRA_OUTPUTS = 4


@dataclass(frozen=True)
class Description:
    """The contents of model.json.

    `classes` names each scheme's outputs; `phrases` holds the ontology's examples that each class
    was trained on, so that those added since can be told apart.
    """

    architecture: str
    languages: Sequence[str]
    classes: Mapping[str, Sequence[str]]
    phrases: Mapping[str, Sequence[str]]
    encoder: str = ""
    vocabulary: Sequence[str] = ()

    def write(self, folder: Path) -> None:
        """Save it as model.json."""
        text = json.dumps(asdict(self), ensure_ascii=False, indent=1)
        write_file(folder / DESCRIPTION, f"{text}\n".encode())


class CellModel:
    """Embeds cells and scores them for the schemes that it was trained on."""

    def __init__(self, folder: Path, identity: str) -> None:
        from safetensors import SafetensorError, safe_open

        self.identity = identity
        self._weights = folder / WEIGHTS
        try:
            self.description = Description(**json.loads((folder / DESCRIPTION).read_bytes()))
            with safe_open(self._weights, "numpy") as tensors:
                self._heads = {
                    scheme: [tensors.get_tensor(f"heads.{n}.{part}") for part in ("weight", "bias")]
                    for n, scheme in enumerate(self.description.classes)
                }
        except (ValueError, TypeError, SafetensorError) as error:
            raise InputError(f"the model is damaged ({error}); train it again", folder) from error
        self._encoder = Encoder(self.description.encoder, self._weights)

    def classes_of(self, scheme: str) -> Sequence[str]:
        """The classes that it learnt for a scheme, if any."""
        return self.description.classes.get(scheme, ())

    def embed(self, texts: Sequence[str], cache_dir: Path | None) -> Vectors:
        """One vector for each spelled-out text."""
        if self.description.architecture == ENCODER:
            return self._encoder.encode(texts, cache_dir)
        return cached(texts, self.identity, self._embed_recurrently, cache_dir)

    def scores(self, scheme: str, vectors: Vectors) -> Vectors:
        """Calibrated log-odds of the scheme's classes, then the extra outputs."""
        weight, bias = self._heads[scheme]
        return np.asarray(vectors @ weight.T + bias, np.float32)

    def _embed_recurrently(self, texts: Sequence[str]) -> Vectors:
        from faultlore.fmea.concepts.networks import recurrent_vectors

        return recurrent_vectors(self.description, self._weights, texts)


@dataclass(frozen=True)
class ModelFolder:
    """Where a model is; only its name and content show in a fingerprint."""

    path: Path = field(repr=False)
    identity: str

    @classmethod
    def at(cls, path: Path) -> "ModelFolder":
        """The model in a folder that `faultlore train fmea` wrote."""
        files = [path / WEIGHTS, path / DESCRIPTION]
        if not all(file.is_file() for file in files):
            raise InputError("no cell model here; `faultlore train fmea -o` writes one", path)
        return cls(path, f"{path.name}@{''.join(file_digest(file)[:6] for file in files)}")

    def load(self) -> CellModel:
        """The model; its encoder loads only when a text misses the cache."""
        return _load(self)


@cache
def _load(folder: ModelFolder) -> CellModel:
    return CellModel(folder.path, folder.identity)


def shipped_models() -> tuple[ModelFolder, ...]:
    """The English model, then the multilingual one."""
    return tuple(ModelFolder.at(MODELS / name) for name in ("fmea-english", "fmea-multilingual"))
