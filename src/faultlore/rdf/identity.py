"""Names for individuals that stay the same from run to run."""

import hashlib
import unicodedata
from functools import lru_cache

from faultlore.rdf.terms import BASE

__all__ = ["concept_of", "digest", "individual", "item_term", "normal_form"]


def digest(*parts: object) -> str:
    """A hash of the parts' reprs."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def individual(kind: str, *key: object) -> str:
    """The term for the individual of this kind that the key identifies."""
    return f"<{BASE}data/{kind}/{digest(*key)}>"


@lru_cache(maxsize=1 << 16)
def concept_of(text: str) -> str:
    """The shared concept that a text names."""
    return individual("concept", normal_form(text))


def item_term(*path: str) -> str:
    """An asset or a component, by its names from whole to part; all sources share it."""
    return individual("item", *map(normal_form, path))


def normal_form(text: str) -> str:
    """The text without differences of case, spacing, character width or a final stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")
