"""Which language short texts are in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from faultlore.text.bert import Vectors
from faultlore.text.cache import cached

__all__ = ["is_latin", "languages"]

# Without the dialects and small languages, which a few terse words would match by chance.
_CODES = """en de fr es zh ar bg bn ca cs da el et fa fi he hi hr hu id it ja ko lt lv nl no pl pt
ro ru sk sl sr sv ta th tr uk vi"""
_CANDIDATES = _CODES.split()
_PRIOR = np.array([12, 2, 2, 2, 2] + [1] * (len(_CANDIDATES) - 5))
_SAMPLE = 300
_LATIN_WORD = re.compile(r"[a-zÀ-ɏ]+", re.IGNORECASE)
_OTHER_LETTER = re.compile(r"[^\W\d_\u0000-\u036f\u1e00-\u214f\uff21-\uff5a]")
_GREEK_SYMBOL = re.compile(r"(?<![Ͱ-Ͽ])[Ͱ-Ͽ](?![Ͱ-Ͽ])")


def languages(texts: Sequence[str], cache_dir: Path | None = None) -> list[str]:
    """An ISO 639-1 code for each text of one document.

    A cell is too short to judge alone, so all texts in Latin letters are judged together, and so
    are all the others.
    """
    latin = list(map(is_latin, texts))
    groups = defaultdict(set)
    for script, text in zip(latin, texts, strict=True):
        groups[script].add(text.lower()[:200])
    samples = [_sample(sorted(group)) for group in groups.values()]
    likelihoods = cached(samples, " ".join(_CANDIDATES), _identify, cache_dir)
    found = {
        script: _CANDIDATES[np.argmax(row * _PRIOR)]
        for script, row in zip(groups, likelihoods, strict=True)
    }
    return [found[script] for script in latin]


def is_latin(text: str) -> bool:
    """Whether the text is mostly in Latin letters."""
    if text.isascii():
        return True
    return (
        len(_OTHER_LETTER.findall(_GREEK_SYMBOL.sub("", text)))
        <= len(_LATIN_WORD.findall(text)) / 2
    )


def _sample(texts: list[str]) -> str:
    return ". ".join(texts[:: len(texts) // _SAMPLE + 1])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_CANDIDATES)
    return identifier


def _identify(samples: Sequence[str]) -> Vectors:
    rankings = [dict(_identifier().rank(sample)) for sample in samples]
    return np.array([[ranking[code] for code in _CANDIDATES] for ranking in rankings], np.float32)
