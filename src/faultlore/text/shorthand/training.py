"""Learns and scores a lexicon."""

from collections.abc import Sequence
from pathlib import Path

from faultlore.text.encoder import Encoder
from faultlore.text.scores import Score, ratio
from faultlore.text.shorthand.lexicon import Lexicon, read_pairs
from faultlore.text.shorthand.normaliser import Normaliser

__all__ = ["error_reduction", "train_lexicon"]


def train_lexicon(files: Sequence[Path], folder: Path) -> Lexicon:
    """Counts the corpora; the encoder's whole words stand in for a dictionary."""
    sentences = [sentence for file in files for sentence in read_pairs(file)]
    dictionary = {word for word in Encoder().vocabulary() if word.isalpha() and word.isascii()}
    lexicon = Lexicon.fit(sentences, dictionary)
    lexicon.save(folder)
    return lexicon


def error_reduction(normaliser: Normaliser, files: Sequence[Path]) -> dict[str, Score]:
    """Of the tokens that need a change, the share put right, less the good ones spoilt."""
    sentences = [sentence for file in files for sentence in read_pairs(file)]
    forms = [normaliser.forms([token for token, _ in sentence]) for sentence in sentences]
    scores = {}
    for name, fold in (("error reduction", str), ("error reduction, case aside", str.lower)):
        before, after = [], []
        for sentence, found in zip(sentences, forms, strict=True):
            before.append(sum(fold(token) != fold(form) for token, form in sentence))
            after.append(sum(fold(a) != fold(b) for a, (_, b) in zip(found, sentence, strict=True)))
        scores[name] = ratio([old - new for old, new in zip(before, after, strict=True)], before)
    return scores
