"""The error that users are meant to read."""

from pathlib import Path

__all__ = ["InputError", "described"]


class InputError(Exception):
    """Bad input or usage; the command line prints it and exits with status 2."""

    def __init__(self, cause: str, file: Path | str | None = None, place: str | None = None):
        super().__init__(cause, file, place)
        self.cause = cause
        self.file = file
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.file, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause


def described(error: BaseException) -> str:
    """An error as users read it: the file, then the cause."""
    if isinstance(error, OSError) and error.strerror:
        error = InputError(error.strerror, error.filename)
    return str(error)
