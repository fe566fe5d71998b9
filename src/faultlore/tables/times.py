"""Whole columns of times, as logs and spreadsheets write them."""

from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.errors import InputError
from faultlore.tables.cell_words import CellWords
from faultlore.tables.dates import DateOrder, read_dates

__all__ = ["read_numbers", "read_times"]

_NUMBER = r"^[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?$"
_TIME = (
    r"(?i)^(?P<day>.*?)(?:[ T_,]+(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,:]\d+)?)? ?(?P<half>[ap]\.?m\.?)?"
    r" ?(?P<utc>z|utc|gmt)? ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)?$"
)
_DAY = 86_400
_EPOCH_ORDINAL, _EPOCH_SERIAL = 719_163, 25_569
_LAST = 4_102_444_800  # the year 2100


def read_numbers(cells: pa.Array) -> NDArray[np.float64]:
    """Each cell's number, with a point or a comma for its decimals; NaN for any other cell."""
    cells = pc.utf8_normalize(cells, "NFKC")
    numbers = pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, None)
    return np.asarray(pc.replace_substring(numbers, ",", ".").cast(pa.float64()).fill_null(np.nan))


def read_times(
    cells: pa.Array, words: CellWords, order: DateOrder | None, zone: str | None
) -> NDArray[np.float64]:
    """Whole seconds since 1970 in UTC; NaN for a cell that is no time, or a placeholder.

    A time that names no zone is in `zone`, or else in UTC.
    """
    numbers = read_numbers(cells)
    known = numbers[~np.isnan(numbers)]
    is_day = (
        (known >= 19_500_101)
        & (known <= 20_991_231)
        & (known % 100 <= 31)
        & (known % 10_000 < 1232)
    )
    if 2 * len(known) > len(cells) - cells.null_count and not is_day.all():
        return _from_numbers(numbers, known, zone)
    parts = pc.extract_regex(cells.fill_null(""), _TIME)

    def field(name: str) -> Any:
        return pc.struct_field(parts, name).fill_null("")

    def number(name: str) -> NDArray[np.int64]:
        return np.asarray(pc.utf8_lpad(field(name), 1, "0").cast(pa.int64()))

    days = field("day").dictionary_encode()
    texts = days.dictionary.to_pylist()
    # What still holds a colon has a time or a zone that was not understood.
    read = read_dates((text for text in texts if ":" not in text), words, order)
    ordinals = [day.toordinal() if (day := read.get(text)) else np.nan for text in texts]
    hour, half = number("hour"), pc.utf8_lower(field("half"))
    is_late = np.asarray(pc.starts_with(half, "p"))
    hour = np.where(np.asarray(pc.not_equal(half, "")), hour % 12 + 12 * is_late, hour)
    minute, second = number("minute"), number("second")
    seconds = (
        (np.array(ordinals, float)[np.asarray(days.indices)] - _EPOCH_ORDINAL) * _DAY
        + 3600 * hour
        + 60 * minute
        + second
    )
    seconds[(hour > 24) | (minute > 59) | (second > 60)] = np.nan
    is_zoned = np.asarray(
        pc.not_equal(pc.binary_join_element_wise(field("utc"), field("sign"), ""), "")
    )
    if not zone and is_zoned.any() and (~is_zoned & ~np.isnan(seconds)).any():
        raise InputError(
            "some times name their zone and some do not; say where the others are with --timezone"
        )
    ahead = (3600 * number("hours") + 60 * number("minutes")) * np.where(
        np.asarray(pc.equal(field("sign"), "-")), -1, 1
    )
    utc = np.where(is_zoned, seconds - ahead, _in_utc(seconds, zone))
    return np.where(utc >= _DAY, utc, np.nan)  # the start of 1970, in any zone, stands for none


def _from_numbers(
    numbers: NDArray[np.float64], known: NDArray[np.float64], zone: str | None
) -> NDArray[np.float64]:
    """Seconds, or thousandths or less of one, or a spreadsheet's days with their fractions."""
    if (
        known.min() > _EPOCH_SERIAL
        and known.max() < _EPOCH_SERIAL + _LAST / _DAY
        and (known % 1).any()
    ):
        return _in_utc(np.round((numbers - _EPOCH_SERIAL) * _DAY), zone)
    while np.nanmedian(numbers) > _LAST:
        numbers = numbers / 1000
    return np.where((numbers >= 0) & (numbers < _LAST), np.floor(numbers), np.nan)


def _in_utc(local: NDArray[np.float64], zone: str | None) -> NDArray[np.float64]:
    if not zone:
        return local
    try:
        ZoneInfo(zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"{zone!r} is no time zone; name one such as Europe/Berlin") from None
    times = pa.array(np.nan_to_num(local).astype(np.int64), pa.timestamp("s"))
    # The hour that comes twice in autumn is read as its first.
    utc = pc.assume_timezone(times, zone, ambiguous="earliest", nonexistent="latest")
    return np.where(np.isnan(local), np.nan, np.asarray(utc.cast(pa.int64())))
