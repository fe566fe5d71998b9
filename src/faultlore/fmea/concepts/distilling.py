"""More lessons than the corpus has: variations of its cells, labelled by a larger model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import torch

from faultlore.errors import InputError
from faultlore.fmea.concepts.corpus import Document
from faultlore.fmea.concepts.lessons import NO_COLUMN, Lesson, from_documents
from faultlore.fmea.concepts.model import ENCODER, WEIGHTS, ModelFolder
from faultlore.fmea.concepts.networks import Adapted
from faultlore.fmea.concepts.scheme import Scheme
from faultlore.text.cache import cached

__all__ = ["distilled"]

_NEIGHBOURS = 12


def distilled(
    documents: Sequence[Document], schemes: Sequence[Scheme], folder: Path, count: int, seed: int
) -> list[Lesson]:
    """About `count` variations of each cell, with the answers of the model in the folder."""
    teacher = ModelFolder.at(folder).load()
    if teacher.description.architecture != ENCODER:
        raise InputError(f"a teacher must have the architecture '{ENCODER}'", folder)
    network = Adapted.saved(teacher.description.encoder, folder / WEIGHTS)
    spoken = [each for each in documents if each.language in teacher.description.languages]
    lessons = []
    for scheme in schemes:
        if tuple(teacher.classes_of(scheme.term)) != scheme.classes:
            raise InputError(f"the teacher has other classes for '{scheme.name}'", folder)
        cells = [lesson.text.split() for lesson in from_documents(spoken, scheme)]
        near = _neighbours({word for cell in cells for word in cell}, network)
        random = Random(seed)
        made = (_varied(cell, cells, near, random) for _ in range(count) for cell in cells)
        if texts := list(dict.fromkeys(made)):
            vectors = cached(texts, teacher.identity, lambda t: network.vectors(t).numpy(), folder)
            scores = torch.from_numpy(teacher.scores(scheme.term, vectors))
            answers = torch.cat([scores[:, :-3].sigmoid(), scores[:, -3:].softmax(dim=1)], dim=1)
            lessons += [
                Lesson(text, scheme.term, frozenset(), False, NO_COLUMN, tuple(answer))
                for text, answer in zip(texts, answers.tolist(), strict=True)
            ]
    return lessons


def _neighbours(words: set[str], network: Adapted) -> dict[str, list[str]]:
    """For those of the words that the encoder knows whole, the words nearest in its embedding."""
    known = {word: n for word, n in sorted(network.base.vocabulary().items()) if word.isalpha()}
    table = network.bert.get_input_embeddings().weight[list(known.values())].float().cpu()
    table = torch.nn.functional.normalize(table - table.mean(dim=0))
    names = list(known)
    asked = [n for n, name in enumerate(names) if name in words and len(name) > 3]
    nearest = (table[asked] @ table.T).topk(_NEIGHBOURS + 1).indices[:, 1:].tolist()
    return {names[n]: [names[m] for m in row] for n, row in zip(asked, nearest, strict=True)}


def _varied(
    cell: list[str], cells: Sequence[list[str]], near: Mapping[str, list[str]], random: Random
) -> str:
    """The cell with words changed for similar ones, joined to part of another, or cut short."""
    words, other = list(cell), random.choice(cells)
    at, cut, way = random.randrange(len(words)), random.randrange(len(other)), random.random()
    if way < 0.25:
        words = words[: max(at, 1)] + other[cut:]
    elif way < 0.45:
        words[at] = other[cut]
    elif way < 0.6:
        words = words[at : at + random.randint(1, 3)]
    share = 0.15 if way < 0.6 else 0.55
    return " ".join(
        random.choice(near[word]) if word in near and random.random() < share else word
        for word in words
    )
