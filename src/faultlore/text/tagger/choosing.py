"""Gives each text to the tagger of its language."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from tqdm import tqdm

from faultlore.text.annotated import Annotated
from faultlore.text.language import is_latin, languages
from faultlore.text.models import Model
from faultlore.text.tagger.schema import Schema
from faultlore.text.tagger.tagging import Tagging

__all__ = ["ByLanguage", "model_for"]

_AT_ONCE = 256
_OF_A_SCRIPT = {True: "en", False: "zh"}


def model_for(texts: Sequence[str], models: Mapping[str, Model]) -> list[Model]:
    """Each text's model; without one for its language, the English or the Chinese one by script."""
    by_script = [_OF_A_SCRIPT[is_latin(text)] for text in texts]
    found = languages(texts) if texts and models.keys() - _OF_A_SCRIPT.values() else by_script
    return [
        models.get(language) or models.get(script) or models["en"]
        for language, script in zip(found, by_script, strict=True)
    ]


class ByLanguage:
    """A model loads when a text first needs it; a long run shows its progress."""

    def __init__(
        self, models: Mapping[str, Model], schema: Schema, cache: Path | None = None
    ) -> None:
        self._models = models
        self._taggings = {model: Tagging(model, schema, cache=cache) for model in models.values()}
        self.untrained = {kind.term for one in self._taggings.values() for kind in one.untrained}
        """The classes that some model cannot find."""

    def __call__(self, texts: Sequence[str]) -> list[tuple[Annotated, Model]]:
        """Each text's record, and the model that read it."""
        models = model_for(texts, self._models)
        groups = defaultdict(list)
        for text, model in dict(zip(texts, models, strict=True)).items():
            groups[model].append(text)
        found: dict[str, Annotated] = {}
        total = sum(map(len, groups.values()))
        with tqdm(
            total=total, desc="Reading", unit=" texts", delay=2, leave=False, disable=None
        ) as bar:
            for model, own in groups.items():
                for start in range(0, len(own), _AT_ONCE):
                    some = own[start : start + _AT_ONCE]
                    found |= zip(some, self._taggings[model](some), strict=True)
                    bar.update(len(some))
        return [(found[text], model) for text, model in zip(texts, models, strict=True)]
