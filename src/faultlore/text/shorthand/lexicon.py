"""What a corpus of raw and normal forms teaches about each token."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path

from faultlore.errors import InputError
from faultlore.files import write_file
from faultlore.text.files import read_text

__all__ = ["Lexicon", "Sentence", "contexts", "pattern", "read_pairs", "shape"]

Sentence = list[tuple[str, str]]
"""Each raw token with its normal form."""

_Counts = dict[str, int]
_FILE = "lexicon.json"
_MASK = re.compile(r"<\w+>")
_SHAPE_SUPPORT, _SHAPE_SHARE = 3, 0.6
_REACH = 5
_COMMON = 10  # sightings, from which the words beyond a token's neighbours tell something


def pattern(token: str) -> str:
    """The token with every digit alike."""
    return re.sub(r"\d", "0", token)


def shape(token: str) -> str:
    """The token with every digit alike and every letter alike."""
    return re.sub("[a-z]", "a", pattern(token))


def contexts(tokens: Sequence[str], position: int) -> tuple[str, ...]:
    """The token's two neighbours as features, then for a word the next few words beyond them."""
    before = pattern(tokens[position - 1]) if position else ""
    after = pattern(tokens[position + 1]) if position + 1 < len(tokens) else ""
    beyond = tokens[position + 2 : position + 2 + _REACH] if tokens[position].isalpha() else ()
    return f"<{_neighbour(before)}", f">{_neighbour(after)}", *filter(str.isalpha, beyond)


@dataclass(frozen=True)
class Lexicon:
    """Counts of normal forms, from the most particular evidence to the most general."""

    phrases: dict[str, str]
    """The one form of two tokens, such as "air con"."""
    forms: dict[str, _Counts]
    """By lower-case token, and by its pattern."""
    in_context: dict[str, dict[str, _Counts]]
    """By pattern and neighbour, for patterns with several forms."""
    shapes: dict[str, str]
    """The masks, such as <id>, that tokens of a shape become."""
    words: _Counts
    """How often each word occurs in normal text; the rest of the dictionary counts 0."""

    @classmethod
    def fit(cls, sentences: Sequence[Sentence], dictionary: set[str]) -> "Lexicon":
        """Counts a corpus; words of the dictionary are never taken for misspellings."""
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        shapes: dict[str, Counter[str]] = defaultdict(Counter)
        near: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        words = Counter(
            word for one in sentences for _, form in one for word in form.split() if word.isalpha()
        )
        words.update(dict.fromkeys(dictionary, 0))
        for token, form, features in _observations(sentences, dictionary):
            forms[token][form] += 1
            if pattern(token) != token:
                forms[f"{pattern(token)} "][form] += 1
                shapes[shape(token)][form] += 1
            for feature in features:
                near[pattern(token)][feature][form] += 1
        for token in dictionary & forms.keys():
            if forms[token].total() == 1 and (
                len(token) > 4 or not next(iter(forms[token])).startswith(token)
            ):
                del forms[token]  # one sighting does not outweigh the dictionary
        masks = {key: mask for key, counts in shapes.items() if (mask := _usual_mask(counts))}
        # Tags that their shape already explains would only list the corpus's machines.
        kept = {
            key: dict(counts)
            for key, counts in sorted(forms.items())
            if key.isdigit() or set(counts) != {masks.get(shape(key.strip()))}
        }
        ambiguous = {pattern(key.strip()) for key, counts in kept.items() if len(counts) > 1}
        in_context = {
            key: {
                feature: dict(counts)
                for feature, counts in near[key].items()
                if not feature.isalpha() or _is_contested(forms[key])
            }
            for key in sorted(ambiguous)
        }
        return cls(_phrases(sentences), kept, in_context, masks, dict(sorted(words.items())))

    def knowing(self, words: Iterable[str]) -> "Lexicon":
        """With more words, which are left alone and to which misspellings are mended."""
        more = {word: max(self.words.get(word, 0), 1) for word in words if word.isalpha()}
        return replace(self, words=self.words | more)

    def save(self, folder: Path) -> None:
        """Writes the model."""
        folder.mkdir(parents=True, exist_ok=True)
        text = json.dumps(asdict(self), separators=(",", ":"))
        write_file(folder / _FILE, f"{text}\n".encode())

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        """The inverse of `save`."""
        try:
            return cls(**json.loads(read_text(folder / _FILE)))
        except (ValueError, TypeError) as error:
            raise InputError("this is not a lexicon that `train` wrote", folder / _FILE) from error


def read_pairs(file: Path) -> list[Sentence]:
    """MaintNorm's format: a token, a tab and its normal form; a blank line between texts."""
    sentences: list[Sentence] = [[]]
    for number, line in enumerate(read_text(file).splitlines(), 1):
        token, tab, form = line.partition("\t")
        if not line.strip():
            sentences.append([])
        elif tab:
            sentences[-1].append((token, form))
        else:
            raise InputError("expected a token, a tab and its normal form", file, f"line {number}")
    if not any(sentences):
        raise InputError("there are no tokens here", file)
    return [sentence for sentence in sentences if sentence]


def _phrases(sentences: Sequence[Sentence]) -> dict[str, str]:
    """Pairs of tokens that mostly become one form, which the corpus writes on the first."""
    seen: Counter[str] = Counter()
    joined: dict[str, Counter[str]] = defaultdict(Counter)
    for (first, form), (second, rest) in (pair for one in sentences for pair in pairwise(one)):
        phrase = f"{first} {second}".lower()
        seen[phrase] += 1
        if form and not rest and _takes_in(form, second):
            joined[phrase][form] += 1
    return {
        phrase: counts.most_common(1)[0][0]
        for phrase, counts in sorted(joined.items())
        if 2 * counts.total() >= seen[phrase]
    }


def _takes_in(form: str, token: str) -> bool:
    return token[0].isalpha() and token[0].lower() in form[1:].lower() and "<" not in form


def _observations(
    sentences: Sequence[Sentence], dictionary: set[str]
) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    pairs = [(token.lower(), form) for sentence in sentences for token, form in sentence]
    masked = Counter(token for token, form in pairs if _MASK.fullmatch(form))
    written = {token for token, form in pairs if not _MASK.fullmatch(form)}
    names = {token for token, count in masked.items() if count >= _SHAPE_SUPPORT} - written
    for sentence in sentences:
        tokens = [token.lower() for token, _ in sentence]
        for position, (token, (_, form)) in enumerate(zip(tokens, sentence, strict=True)):
            following = sentence[position + 1 : position + 2]
            is_joined = any(not rest and _takes_in(form, raw) for raw, rest in following)
            # One site's habits must not make a real word vanish at another.
            is_masked = _MASK.fullmatch(form) and token in dictionary and len(token) > 2
            is_lost = token.isalpha() and (not form or is_masked) and token not in names
            if not (is_joined or is_lost):
                yield token, form, contexts(tokens, position)


def _is_contested(counts: Counter[str]) -> bool:
    return sum(count >= _COMMON for count in counts.values()) > 1


def _neighbour(token: str) -> str:
    return "a0" if re.fullmatch("[a-z]{1,3}00+", token) else token.strip(".,")


def _usual_mask(counts: Counter[str]) -> str | None:
    form, count = counts.most_common(1)[0]
    is_usual = count >= max(_SHAPE_SUPPORT, _SHAPE_SHARE * counts.total())
    return form if is_usual and _MASK.fullmatch(form) else None
