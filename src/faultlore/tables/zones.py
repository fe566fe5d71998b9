"""Time zones: those that cells abbreviate, and the one that `--timezone` names."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.errors import InputError

__all__ = ["in_utc", "seconds_ahead"]

_WINTER_AND_SUMMER = datetime(2024, 1, 1), datetime(2024, 7, 1)


def seconds_ahead(word: str, known: Sequence[str], zone: str | None) -> float:
    """How far an abbreviation is ahead of UTC, or NaN; of several meanings, the one in `zone`."""
    meanings = {_offset(own) for own in known if own.partition(" ")[0] == word.casefold()}
    if len(meanings) > 1:
        used = {day.replace(tzinfo=_zone(zone)).utcoffset() for day in _WINTER_AND_SUMMER}
        meanings &= {own.total_seconds() for own in used if zone and own is not None}
        if len(meanings) != 1:
            raise InputError(
                f'"{word}" stands for several time zones; name the one that uses it with '
                "--timezone, such as America/Chicago or Asia/Shanghai"
            )
    return meanings.pop() if meanings else np.nan


def in_utc(local: NDArray[np.float64], zone: str | None) -> NDArray[np.float64]:
    """Seconds since 1970 on the zone's clocks, as seconds in UTC."""
    if not zone:
        return local
    times = pa.array(np.nan_to_num(local).astype(np.int64), pa.timestamp("s"))
    # The hour that comes twice in autumn is read as its first.
    utc = pc.assume_timezone(times, _zone(zone).key, ambiguous="earliest", nonexistent="latest")
    return np.where(np.isnan(local), np.nan, np.asarray(utc.cast(pa.int64())))


def _zone(name: str | None) -> ZoneInfo:
    try:
        return ZoneInfo(name or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"{name!r} is no time zone; name one such as Europe/Berlin") from None


def _offset(entry: str) -> float:
    try:
        ahead = datetime.strptime(entry.partition(" ")[2], "%z").utcoffset()
    except ValueError:
        raise InputError(f'write the ontology\'s zoneOffset "{entry}" like "CET +01:00"') from None
    return ahead.total_seconds() if ahead else 0
