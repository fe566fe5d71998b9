"""Learning from example phrases on the spot, without training the encoder."""

import numpy as np
from numpy.typing import NDArray

from faultlore.text.encoder import Vectors

__all__ = ["fitted", "pulled_to_examples"]

_STEPS, _RATE, _MOMENTUM, _DECAY = 300, 20.0, 0.9, 2e-4

# Cosines at which an example starts to count for a text, and at which it decides alone.
_NEAR, _SAME = 0.72, 0.88


def fitted(vectors: Vectors, examples: Vectors, labels: NDArray[np.bool_]) -> Vectors:
    """Class probabilities from a softmax regression on the examples, every class weighing alike."""
    centre = examples.mean(axis=0)
    inputs = examples - centre
    shares = labels / np.maximum(labels.sum(axis=0), 1) / labels.shape[1]
    weights = velocity = np.zeros((inputs.shape[1], labels.shape[1]))
    for _ in range(_STEPS):
        errors = _softmax(inputs @ weights) * shares.sum(axis=1, keepdims=True) - shares
        velocity = _MOMENTUM * velocity - _RATE * (inputs.T @ errors + _DECAY * weights)
        weights = weights + velocity
    return _softmax((vectors - centre) @ weights)


def pulled_to_examples(
    probabilities: Vectors, vectors: Vectors, examples: Vectors, labels: NDArray[np.bool_]
) -> Vectors:
    """The probabilities, moved to the labels of the nearest example as far as it is near."""
    cosines = vectors @ examples.T
    pull = np.clip((cosines.max(axis=1, keepdims=True) - _NEAR) / (_SAME - _NEAR), 0, 1)
    return np.asarray(
        (1 - pull) * probabilities + pull * labels[cosines.argmax(axis=1)], np.float32
    )


def _softmax(scores: NDArray[np.float64]) -> Vectors:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)
