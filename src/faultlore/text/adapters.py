"""Low-rank adapters (LoRA): a fine-tuned encoder in a few megabytes."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

__all__ = ["adapter_weights", "add_adapters", "merge_adapters"]


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        bound = frozen.in_features**-0.5
        self.lora_down = nn.Parameter(torch.empty(rank, frozen.in_features).uniform_(-bound, bound))
        self.lora_up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        changed: Tensor = self.frozen(states) + states @ self.lora_down.T @ self.lora_up.T
        return changed


def add_adapters(encoder: nn.Module, rank: int, first_layer: int = 0) -> None:
    """Freeze a BERT model, and give each linear map from `first_layer` up a trainable change."""
    encoder.requires_grad_(False)
    for layer in list(encoder.get_submodule("encoder.layer").children())[first_layer:]:
        for name, module in list(layer.named_modules()):
            if isinstance(module, nn.Linear):
                layer.set_submodule(name, _Adapted(module, rank))


def adapter_weights(encoder: nn.Module) -> dict[str, Tensor]:
    """The adapters alone, at half precision, ready for safetensors."""
    return {
        name: weight.detach().half().cpu()
        for name, weight in encoder.named_parameters()
        if ".lora_" in name
    }


def merge_adapters(encoder: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Fold saved adapters into a plain BERT model, which then runs at its usual speed."""
    with torch.no_grad():
        for name, module in encoder.named_modules():
            if isinstance(module, nn.Linear) and f"{name}.lora_up" in weights:
                up, down = (weights[f"{name}.lora_{way}"].float() for way in ("up", "down"))
                module.weight += (up @ down).to(module.weight.device)
