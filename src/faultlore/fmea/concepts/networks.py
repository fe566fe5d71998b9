"""The networks that embed a cell: an adapted sentence encoder, or the paper's recurrent ones."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from faultlore.fmea.concepts.model import Description
from faultlore.text.adapters import adapter_weights, add_adapters, merge_adapters
from faultlore.text.encoder import Encoder, Vectors

__all__ = ["Adapted", "Network", "Recurrent", "device", "recurrent_vectors", "words"]

_WIDTH = 100  # the paper's number of hidden units
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+")


def device() -> torch.device:
    """The GPU, where there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Network(nn.Module):
    """Turns texts into pieces, and rows of pieces into vectors."""

    width: int
    head_scale = 1.0

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """What `forward` takes for each text."""
        raise NotImplementedError

    def learnt(self) -> dict[str, Tensor]:
        """The weights to save."""
        raise NotImplementedError

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """One vector for each text, without learning."""
        self.eval()
        pieces = self.pieces(texts)
        order = torch.tensor([len(row) for row in pieces]).argsort()
        with torch.no_grad():
            parts = [self([pieces[n] for n in batch]) for batch in torch.split(order, 128)]
        return torch.cat(parts)[order.argsort()].cpu()


class Adapted(Network):
    """A pretrained encoder of which only low-rank adapters learn."""

    # Vectors have unit length, so a head needs large weights to be sure of anything.
    head_scale = 16.0

    def __init__(self, base: str, change: Callable[[nn.Module], None]) -> None:
        super().__init__()
        self.base = Encoder(base)
        self.bert = self.base.torch_model()
        self.width = self.bert.config.hidden_size
        change(self.bert)
        self.to(device())
        # bfloat16 halves the time where the processor has it, and is far slower where it has not.
        self._in_bfloat16 = device().type == "cuda" or bool(
            torch.cpu.get_capabilities().get("avx512_bf16")
        )
        for layer in self.bert.modules():
            if self._in_bfloat16 and isinstance(layer, nn.Linear):
                layer.bfloat16()

    @classmethod
    def new(cls, base: str, rank: int) -> Self:
        """With adapters that have learnt nothing."""
        return cls(base, lambda bert: add_adapters(bert, rank))

    @classmethod
    def saved(cls, base: str, weights: Path) -> Self:
        """With saved adapters folded in."""
        return cls(base, lambda bert: merge_adapters(bert, load_file(weights)))

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """What `forward` takes for each text."""
        return self.base.pieces(texts)

    def forward(self, pieces: Sequence[list[int]]) -> Tensor:
        """One vector for each row of pieces."""
        padded = _padded(pieces).to(self.bert.device)
        real = _padded([[1] * len(row) for row in pieces]).to(self.bert.device)
        with torch.autocast(padded.device.type, torch.bfloat16, enabled=self._in_bfloat16):
            states = self.bert(input_ids=padded, attention_mask=real).last_hidden_state
        return nn.functional.normalize((states.float() * real[..., None]).sum(dim=1))

    def learnt(self) -> dict[str, Tensor]:
        """The weights to save."""
        return adapter_weights(self.bert)


class Recurrent(Network):
    """Word embeddings learnt from scratch, read by an LSTM or a GRU in one direction or both."""

    def __init__(self, architecture: str, vocabulary: Sequence[str]) -> None:
        super().__init__()
        both_ways = architecture.startswith("bi")
        layer = nn.LSTM if architecture.endswith("lstm") else nn.GRU
        self.width = _WIDTH * (1 + both_ways)
        self.numbers = {word: number for number, word in enumerate(vocabulary, 1)}
        self.embedding = nn.Embedding(len(vocabulary) + 1, _WIDTH, padding_idx=0)
        self.embedding.weight.data *= 0.1
        self.dropout = nn.Dropout(0.3)
        self.reader = layer(_WIDTH, _WIDTH, batch_first=True, bidirectional=both_ways)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """What `forward` takes for each text; 0 stands for any unknown word."""
        return [[self.numbers.get(word, 0) for word in words(text)] or [0] for text in texts]

    def forward(self, pieces: Sequence[list[int]]) -> Tensor:
        """One vector for each row of pieces."""
        embedded = self.dropout(self.embedding(_padded(pieces).to(self.embedding.weight.device)))
        lengths = [len(row) for row in pieces]
        _, last = self.reader(pack_padded_sequence(embedded, lengths, True, enforce_sorted=False))
        hidden = last[0] if isinstance(last, tuple) else last
        return torch.cat(list(hidden), dim=1)

    def learnt(self) -> dict[str, Tensor]:
        """The weights to save."""
        return {name: weight.detach().cpu().clone() for name, weight in self.state_dict().items()}


def words(text: str) -> list[str]:
    """The paper's cleaning and tokenising: words without punctuation or numbers."""
    return _WORD.findall(text)


def recurrent_vectors(description: Description, weights: Path, texts: Sequence[str]) -> Vectors:
    """The texts' vectors from a saved recurrent model."""
    network = Recurrent(description.architecture, description.vocabulary)
    saved = load_file(weights)
    network.load_state_dict({name: saved[name] for name in network.state_dict()})
    return network.vectors(texts).numpy()


def _padded(rows: Sequence[list[int]]) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
