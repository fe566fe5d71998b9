"""One OWL knowledge graph from what a plant writes down.

Each name loads its module on first use, so that importing the package costs nothing.
"""

from importlib import import_module

_MODULES = {
    "InputError": "errors",
    "serve": "server",
    "to_frame": "workspace.frames",
    **dict.fromkeys(("Workspace", "explain_files", "reason_files"), "workspace"),
    **dict.fromkeys(
        ("audit", "demo", "evaluate", "extract", "rules", "train"), "workspace.standalone"
    ),
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
