"""Keeps a tagger in a folder, small enough to ship: the heads, and the encoder's adapters."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file
from safetensors.torch import save as serialised
from torch import Tensor

from faultlore.errors import InputError
from faultlore.files import replacing, together
from faultlore.text.tagger.labels import NOT_A_TAGGER, SETTINGS, read_labels
from faultlore.text.tagger.model import Tagger
from faultlore.text.tagger.network import Architecture

__all__ = ["learned", "load", "read_saved", "save"]

_WEIGHTS = "tagger.safetensors"
_ENCODER = "encoder."


def learned(tagger: Tagger) -> dict[str, Tensor]:
    """The weights that training changes, by name; they share the network's memory."""
    weights = tagger.network.state_dict().items()
    return {name: w for name, w in weights if ".lora_" in name or not name.startswith(_ENCODER)}


@together()
def save(tagger: Tagger, folder: Path) -> None:
    """Writes the model; the base encoder is named, not copied."""
    settings = {"architecture": asdict(tagger.architecture), "labels": asdict(tagger.labels)}
    with replacing(folder / _WEIGHTS) as file:
        file.write_bytes(serialised({n: w.cpu().half() for n, w in learned(tagger).items()}))
    with replacing(folder / SETTINGS) as file:
        file.write_text(json.dumps(settings) + "\n", encoding="utf-8")


def read_saved(folder: Path) -> tuple[Architecture, dict[str, Tensor]]:
    """A saved tagger's sizes and weights."""
    try:
        architecture = json.loads((folder / SETTINGS).read_bytes())["architecture"]
        return Architecture(**architecture), load_file(folder / _WEIGHTS)
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise InputError(NOT_A_TAGGER.format(error), folder) from error


def load(folder: Path) -> Tagger:
    """A saved tagger, ready to read."""
    architecture, weights = read_saved(folder)
    adapters = {name.removeprefix(_ENCODER): weight for name, weight in weights.items()}
    try:
        tagger = Tagger(read_labels(folder), architecture, adapters)
        for name, weight in learned(tagger).items():
            weight.copy_(weights[name])
    except (KeyError, RuntimeError) as error:
        raise InputError(NOT_A_TAGGER.format(error), folder) from error
    return tagger
