"""BERT's forward pass in NumPy.

Importing torch and transformers takes longer than encoding a whole worksheet, so the encoder runs
BERT models through this instead. The tests hold it to the output of transformers.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["Bert", "Vectors"]

Vectors = NDArray[np.float32]

# Φ(x) = (1 + tanh(x · p(x²))) / 2 to within 2e-6; NumPy has no erf.
_GELU_POLYNOMIAL = (1.140554e-06, -3.09422e-05, -0.0001230729, 0.03646601, 0.797829)
_GELU_LIMIT = 25.0


class Bert:
    """Turns rows of word pieces, all of one length, into the mean of their last hidden states."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Vectors]) -> None:
        self._weights = weights
        self._layers = config["num_hidden_layers"]
        self._heads = config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]

    def __call__(self, pieces: NDArray[np.int64]) -> Vectors:
        rows, length = pieces.shape
        states = self._weights["embeddings.word_embeddings.weight"][pieces]
        states += self._weights["embeddings.position_embeddings.weight"][:length]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalise(states.reshape(rows * length, -1), "embeddings")
        for layer in (f"encoder.layer.{n}" for n in range(self._layers)):
            attended = self._attend(states, rows, f"{layer}.attention.self")
            states += self._linear(attended, f"{layer}.attention.output.dense")
            states = self._normalise(states, f"{layer}.attention.output")
            widened = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states += self._linear(widened, f"{layer}.output.dense")
            states = self._normalise(states, f"{layer}.output")
        pooled: Vectors = states.reshape(rows, length, -1).mean(axis=1)
        return pooled

    def _linear(self, states: Vectors, name: str) -> Vectors:
        result = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalise(self, states: Vectors, name: str) -> Vectors:
        states -= states.mean(axis=1, keepdims=True)
        variance = np.einsum("ij,ij->i", states, states) / states.shape[1]
        states /= np.sqrt(variance + self._epsilon)[:, None]
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states

    def _attend(self, states: Vectors, rows: int, name: str) -> Vectors:
        size = states.shape[1] // self._heads
        queries, keys, values = (
            self._linear(states, f"{name}.{part}")
            .reshape(rows, -1, self._heads, size)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = queries @ keys.swapaxes(2, 3) * size**-0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        attended: Vectors = (shares @ values).swapaxes(1, 2).reshape(states.shape)
        return attended


def _gelu(states: Vectors) -> Vectors:
    # A few rows at a time, so that the many passes stay in the processor's cache.
    for start in range(0, len(states), 32):
        block = states[start : start + 32]
        squares = np.minimum(block * block, _GELU_LIMIT)
        gate = squares * _GELU_POLYNOMIAL[0]
        for coefficient in _GELU_POLYNOMIAL[1:-1]:
            gate += coefficient
            gate *= squares
        gate += _GELU_POLYNOMIAL[-1]
        gate *= block
        np.tanh(gate, out=gate)
        gate += 1
        block *= gate
        block *= 0.5
    return states
