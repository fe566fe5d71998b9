"""Arrow values made from buffers, since `pa.array` and `pa.scalar` import pandas (0.35 s)."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

__all__ = ["integers", "joined", "slices", "strings", "text", "to_bytes", "to_numpy"]


def integers(values: NDArray[Any]) -> pa.Array:
    """An int32 array."""
    buffer = pa.py_buffer(np.ascontiguousarray(values, np.int32))
    return pa.Array.from_buffers(pa.int32(), len(values), [None, buffer])


def slices(data: bytes, offsets: NDArray[Any]) -> pa.Array:
    """The strings that lie between consecutive offsets, without copying or checking them."""
    buffers = [None, integers(offsets).buffers()[1], pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def strings(values: Iterable[str]) -> pa.Array:
    """A string array."""
    encoded = [value.encode() for value in values]
    return slices(b"".join(encoded), np.cumsum([0, *map(len, encoded)]))


def text(value: str) -> pa.Scalar:
    """A string scalar."""
    return strings([value])[0]


def joined(*parts: str | pa.Array) -> pa.Array:
    """Arrays and constants concatenated row by row."""
    values = [text(part) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*values, text(""))


def to_bytes(values: pa.Array) -> memoryview:
    """All the strings of an array, one after another."""
    offsets = np.frombuffer(values.buffers()[1], np.int32)
    return memoryview(values.buffers()[2])[
        offsets[values.offset] : offsets[values.offset + len(values)]
    ]


def to_numpy(values: pa.Array) -> NDArray[Any]:
    """Numbers or booleans, none of them null, as NumPy has them."""
    if values.type == pa.bool_():
        return np.from_dlpack(values.cast(pa.uint8())).view(bool)
    return np.from_dlpack(values)
