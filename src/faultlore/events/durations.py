"""Lengths and points of time as people write them."""

import re
from datetime import UTC, datetime, timedelta

from faultlore.errors import InputError

__all__ = ["iso", "read_duration", "read_time", "worded"]

_UNITS = {"w": 604_800, "d": 86_400, "h": 3600, "min": 60, "s": 1}
_LONGEST = 10**9
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def read_duration(text: str) -> int:
    """The seconds in such as 24h, 90min or 1.5d."""
    found = re.fullmatch(
        r"\s*(\d+(?:\.\d+)?)\s*(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*",
        text.lower(),
    )
    if not found:
        raise InputError(f"{text!r} is not a length of time; write it as 30s, 15min, 24h, 7d or 2w")
    seconds = float(found[1]) * _UNITS.get(found[2][0], _UNITS["min"])
    if seconds > _LONGEST:
        raise InputError(f"{text!r} is longer than 30 years")
    return round(seconds)


def read_time(text: str) -> int:
    """The seconds since 1970 of an ISO 8601 time; one with no zone is in UTC."""
    try:
        time = datetime.fromisoformat(text)
        utc = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InputError(
            f"{text!r} is not a time; write it as 2015-09-14 or 2015-09-14T06:00"
        ) from None
    return int(utc.timestamp())


def iso(seconds: int) -> str:
    """A time in ISO 8601, in UTC."""
    return (_EPOCH + timedelta(seconds=int(seconds))).strftime("%Y-%m-%dT%H:%M:%SZ")


def worded(seconds: float, digits: int = 3) -> str:
    """A length of time to a few digits, in a unit that suits it."""
    unit = next(
        (
            unit
            for unit in ("d", "h", "min")
            if seconds >= 2 * _UNITS[unit] or seconds == _UNITS[unit] < _UNITS["d"]
        ),
        "s",
    )
    return f"{float(f'{seconds / _UNITS[unit]:.{digits}g}'):g} {unit}"
