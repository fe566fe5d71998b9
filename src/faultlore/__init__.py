"""One OWL knowledge graph from what a plant writes down.

Each name loads its module on first use, so that importing the package costs nothing.
"""

from importlib import import_module

_MODULES = {
    "InputError": "errors",
    "demo": "cli.demo:build_example",
    "run": "cli.pipelines:run_pipeline",
    "serve": "server",
    "to_frame": "workspace.frames",
    **dict.fromkeys(("Workspace", "explain_files", "reason_files"), "workspace"),
    **dict.fromkeys(("audit", "evaluate", "extract", "rules", "train"), "workspace.standalone"),
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, own_name = _MODULES[name].partition(":")
    return getattr(import_module(f"{__name__}.{module}"), own_name or name)


def __dir__() -> list[str]:
    return list(__all__)
