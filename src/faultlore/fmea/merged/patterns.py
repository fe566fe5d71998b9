"""Merged cells by mutual information: the six steps of the FMEA consistency paper, section 2."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

__all__ = ["mixes_patterns"]

_Gram = tuple[str, ...]

_TERM = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+")
_LONGEST = 8  # terms in a pattern, which keeps the cost linear in a cell's length


def mixes_patterns(
    texts: Sequence[str], least_mutual_information: float, least_occurrences: int
) -> list[bool]:
    """For each text, whether no one top pattern holds all the patterns that it contains."""
    # 1. Each cell's n-grams; 2. the number of cells that each occurs in.
    cells = [set(_grams(tuple(_TERM.findall(text.lower())))) for text in texts]
    occurrences = Counter(gram for cell in cells for gram in cell)

    # 3. Mutual information; that of a single term is 0.
    def information(gram: _Gram) -> float:
        joint = occurrences[gram] / len(cells)
        apart = math.prod(occurrences[term,] / len(cells) for term in gram)
        return joint * math.log(joint / apart)

    # 4. Patterns are the n-grams that pass both thresholds.
    patterns = {
        gram
        for gram, count in occurrences.items()
        if count >= least_occurrences and information(gram) > least_mutual_information
    }

    # 5. Each pattern that no other contains heads a cluster of those that it contains.
    contained = {gram for pattern in patterns for gram in _grams(pattern) if gram != pattern}
    clusters = defaultdict(set)
    for top in patterns - contained:
        for gram in _grams(top):
            clusters[gram].add(top)

    # 6. A cell is merged when its patterns have no cluster in common.
    matches = ([clusters[pattern] for pattern in cell & patterns] for cell in cells)
    return [bool(tops) and not set.intersection(*tops) for tops in matches]


def _grams(terms: _Gram) -> Iterator[_Gram]:
    for start in range(len(terms)):
        for end in range(start + 1, min(start + _LONGEST, len(terms)) + 1):
            yield terms[start:end]
