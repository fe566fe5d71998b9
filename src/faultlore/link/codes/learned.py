"""The paper's four embeddings: Word2Vec and SBERT, each plain and under a network."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, logsigmoid

from faultlore.text.encoder import Encoder, Vectors

__all__ = ["learned_embedding"]

_SBERT = "sentence-transformers/all-mpnet-base-v2"
_WORD_SIZE, _WINDOW, _NEGATIVES, _WORD_EPOCHS = 100, 5, 5, 20
_LONGEST = 12  # words
_EMBEDDING_SIZE, _EPOCHS, _PATIENCE, _BATCH = 10, 200, 20, 32


def learned_embedding(
    name: str, taught: Sequence[str], functions: Sequence[str], texts: Sequence[str]
) -> Vectors:
    """Vectors of `texts`, from models that have seen only the taught texts and their functions."""
    torch.manual_seed(0)
    if name.startswith("sbert"):
        distinct = {text: n for n, text in enumerate(dict.fromkeys([*taught, *texts]))}
        inputs = _sentence_vectors(list(distinct))[[distinct[text] for text in (*taught, *texts)]]
        network = _dense(inputs.shape[1])
    else:
        inputs = _word_vectors(taught, [*taught, *texts])
        network = _Recurrent()
    wanted = inputs[len(taught) :]
    if name == "word2vec":
        wanted = wanted.sum(dim=1) / wanted.any(dim=2).sum(dim=1, keepdim=True).clamp(min=1)
    elif name != "sbert":
        _fit(network, inputs[: len(taught)], functions)
        wanted = network(wanted)
    return wanted.detach().numpy()


def _sentence_vectors(texts: list[str]) -> Tensor:
    encoder = Encoder(_SBERT)
    model, means = encoder.torch_model(), []
    for start in range(0, len(texts), 64):
        rows = [torch.tensor(row) for row in encoder.pieces(texts[start : start + 64])]
        pieces = nn.utils.rnn.pad_sequence(rows, True, model.config.pad_token_id)
        mask = pieces != model.config.pad_token_id
        with torch.no_grad():
            means.append((model(pieces, mask).last_hidden_state * mask[..., None]).sum(dim=1))
    return nn.functional.normalize(torch.cat(means))


def _word_vectors(corpus: Sequence[str], texts: Sequence[str]) -> Tensor:
    """Skip-gram with negative sampling; a row of vectors for each text, zero where unknown."""
    split = [text.lower().split() for text in corpus]
    numbers = {word: n for n, word in enumerate(sorted({w for one in split for w in one}), 1)}
    pairs = torch.tensor(
        [
            (numbers[word], numbers[other])
            for one in split
            for at, word in enumerate(one)
            for other in one[max(0, at - _WINDOW) : at] + one[at + 1 : at + 1 + _WINDOW]
        ]
        or [(0, 0)]
    )
    words, contexts = (nn.Embedding(len(numbers) + 1, _WORD_SIZE, padding_idx=0) for _ in range(2))
    optimiser = torch.optim.Adam([words.weight, contexts.weight], 0.01)
    for table in (words, contexts):
        table.weight.data /= _WORD_SIZE
    noise = pairs[:, 1].bincount() ** 0.75
    signs = torch.tensor([1, *[-1] * _NEGATIVES])
    for _ in range(_WORD_EPOCHS):
        for batch in torch.split(pairs[torch.randperm(len(pairs))], 2048):
            negatives = noise.multinomial(len(batch) * _NEGATIVES, True).view(len(batch), -1)
            others = contexts(torch.cat([batch[:, 1:], negatives], dim=1))
            _step(optimiser, -logsigmoid(signs * (others * words(batch[:, :1])).sum(dim=2)).mean())
    rows = [[numbers.get(word, 0) for word in text.lower().split()] for text in texts]
    return words.weight.detach()[torch.tensor([(row + [0] * _LONGEST)[:_LONGEST] for row in rows])]


def _dense(size: int) -> nn.Module:
    sizes = zip((size, 128, 64, 32), (128, 64, 32, _EMBEDDING_SIZE), strict=True)
    return nn.Sequential(*(part for pair in sizes for part in (nn.Linear(*pair), nn.Tanh())))


class _Recurrent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.LSTM(_WORD_SIZE, 64, batch_first=True, bidirectional=True)
        self.second = nn.LSTM(128, 32, batch_first=True, bidirectional=True)
        self.dense = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, _EMBEDDING_SIZE))

    def forward(self, words: Tensor) -> Tensor:
        _, (ends, _) = self.second(self.first(words)[0])
        embedded: Tensor = self.dense(torch.cat(list(ends), dim=1))
        return embedded


def _fit(network: nn.Module, inputs: Tensor, functions: Sequence[str]) -> None:
    """Teaches the network to tell functions, and stops early on a fifth of the texts."""
    names, numbers = np.unique(functions, return_inverse=True)
    targets = torch.from_numpy(numbers)
    classifier = nn.Sequential(network, nn.Linear(_EMBEDDING_SIZE, len(names)))
    optimiser = torch.optim.Adam(classifier.parameters(), 0.001)
    held, taught = torch.randperm(len(inputs)).tensor_split([max(1, len(inputs) // 5)])
    best, best_epoch, kept = np.inf, 0, classifier.state_dict()
    for epoch in range(_EPOCHS if len(taught) else 0):
        for batch in torch.split(taught[torch.randperm(len(taught))], _BATCH):
            _step(optimiser, cross_entropy(classifier(inputs[batch]), targets[batch]))
        if (loss := cross_entropy(classifier(inputs[held]), targets[held]).item()) < best:
            best, best_epoch = loss, epoch
            kept = {name: weight.clone() for name, weight in classifier.state_dict().items()}
        elif epoch - best_epoch >= _PATIENCE:
            break
    classifier.load_state_dict(kept)


def _step(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    optimiser.step()
