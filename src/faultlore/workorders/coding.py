"""Chooses an observation's code by the ontology's names, the coder and the ontology's cue words."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from faultlore.workorders.coder import Coded, Coder
from faultlore.workorders.settings import Settings

__all__ = ["Coding"]


class Coding:
    """Works on normal words."""

    def __init__(self, settings: Settings, cache: Path | None = None) -> None:
        self._settings, self._cache = settings, cache
        self._named = {
            self._normal(name): mode.code for mode in settings.modes for name in mode.names
        }
        self._narrower = [mode for mode in settings.modes if mode.narrows]

    def __call__(
        self, observations: Sequence[str], among: Collection[str] | None = None
    ) -> dict[str, Coded]:
        """Each observation's code, of all or of those given."""
        named = {
            text: Coded(self._named[text], 1.0)
            for text in observations
            if text in self._named and (among is None or self._named[text] in among)
        }
        rest = sorted(set(observations) - named.keys())
        return named | dict(zip(rest, self._coder(rest, among) if rest else (), strict=True))

    def narrowed(self, code: str, text: str) -> str:
        """The narrower code that a word of the order's text selects, or else the same."""
        return next(
            (
                mode.code
                for mode in self._narrower
                if mode.narrows == code and any(f" {cue} " in f" {text} " for cue in mode.cues)
            ),
            code,
        )

    @cached_property
    def _coder(self) -> Coder:
        modes = self._settings.modes
        examples = [(self._normal(text), mode.code) for mode in modes for text in mode.examples]
        examples += self._named.items()
        codes = [mode.code for mode in modes]
        return Coder(self._settings.coder.folder, codes, examples, self._cache)

    def _normal(self, text: str) -> str:
        return self._settings.normaliser(text).text.lower()
