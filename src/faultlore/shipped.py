"""Where the files that ship with the package are."""

from pathlib import Path

__all__ = ["MODELS", "SHIPPED"]

_PACKAGE = Path(__file__).parent

# A wheel carries ontologies/, shapes/ and the rest inside the package; a checkout, at its root.
SHIPPED = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parents[1]
MODELS = _PACKAGE / "models"
