"""Whole columns of times, as logs and spreadsheets write them."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.errors import InputError
from faultlore.rdf.identity import normal_form
from faultlore.tables.cell_words import CellWords
from faultlore.tables.dates import DateOrder, read_dates
from faultlore.tables.numbers import plain_numbers
from faultlore.tables.zones import in_utc, seconds_ahead

__all__ = ["is_whole_day", "joined_times", "read_times"]

_CLOCK = r"^(\pL+ ?)?\d\d?:\d\d"
_COMPACT = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)[T_ -]?([0-2]\d)([0-5]\d)([0-5]\d)(\D|$)"
_YEAR_LAST = r"^(.*\d) (\d\d?:\d\d.*) ((?:19|20)\d\d)$"
_SAMPLE = 1000
_DAY = 86_400
_SERIAL_OF_1990 = 32_874
_EPOCH_ORDINAL, _EPOCH_SERIAL = 719_163, 25_569
_LAST = 4_102_444_800  # the year 2100


def joined_times(days: pa.Array, times: pa.Array) -> pa.Array:
    """A column of days and one of times as one; days add nothing to times that are whole."""
    if not pc.match_substring_regex(times, _CLOCK).true_count:
        numbers = plain_numbers(times)
        known = numbers[~np.isnan(numbers)]
        if 2 * len(known) <= len(times) - times.null_count or known.max() >= 240_000:
            return times if times.null_count < len(times) else days
        if known.max() < 1:  # a spreadsheet's fractions of a day
            seconds = np.round(np.nan_to_num(numbers) * _DAY).clip(0, _DAY - 1).astype(np.int32)
            times = pa.array(seconds, pa.time32("s"), mask=np.isnan(numbers)).cast(pa.string())
        elif _are_serials(known):
            return times
        elif pc.max(pc.utf8_length(times)).as_py() == len("HHMMSS"):
            padded = pc.utf8_lpad(times, len("HHMMSS"), "0")
            times = pc.replace_substring_regex(padded, r"^(\d\d)(\d\d)(\d\d)$", r"\1:\2:\3")
        else:
            raise InputError(
                f'the time "{times.drop_null()[0]}" may be hours, minutes or seconds; write it as '
                '06:00, or read the days alone with --column "time="'
            )
    days = pc.replace_substring_regex(days, r"[ T]0?0:00(:00(\.0+)?)?$", "")
    return pc.binary_join_element_wise(days, times, " ")


def is_whole_day(cells: pa.Array, in_workbook: bool) -> NDArray[np.bool_]:
    """Which cells give a day and no hour."""
    has_clock = pc.match_substring(cells, ":")
    # A workbook gives a time at midnight as its day.
    if (in_workbook and has_clock.true_count) or not has_clock.false_count:
        return np.zeros(len(cells), bool)
    numbers = plain_numbers(cells)
    if _are_serials(known := numbers[~np.isnan(numbers)]) and not (known % 1).any():
        return ~np.isnan(numbers)
    is_day = pc.match_substring_regex(cells, r"\d[-/. 年]\w+[-/. ,月]+\d|^[12]\d{7}$")
    return np.asarray(pc.and_not(is_day, has_clock).fill_null(False))


def read_times(
    cells: pa.Array, words: CellWords, order: DateOrder | None, zone: str | None
) -> NDArray[np.float64]:
    """Whole seconds since 1970 in UTC; NaN for a cell that is no time, or a placeholder.

    A time that names no zone is in `zone`, or else in UTC.
    """
    for odd, plain in ((_COMPACT, r"\1-\2-\3 \4:\5:\6\7"), (_YEAR_LAST, r"\1 \3 \2")):
        if pc.match_substring_regex(cells[:_SAMPLE], odd).true_count:
            cells = pc.replace_substring_regex(cells, odd, plain)
    numbers = plain_numbers(cells)
    known = numbers[~np.isnan(numbers)]
    is_day = (
        (known >= 19_500_101)
        & (known <= 20_991_231)
        & (known % 100 <= 31)
        & (known % 10_000 < 1232)
    )
    if 2 * len(known) > len(cells) - cells.null_count and not is_day.all():
        return _from_numbers(numbers, known, zone)
    parts = pc.extract_regex(cells.fill_null(""), _pattern(words))

    def field(name: str) -> Any:
        return pc.struct_field(parts, name).fill_null("")

    def number(name: str) -> NDArray[np.int64]:
        return np.asarray(pc.utf8_lpad(field(name), 1, "0").cast(pa.int64()))

    def looked_up(texts: pa.Array, meaning: Callable[[str], float]) -> NDArray[np.float64]:
        encoded = texts.dictionary_encode()
        meanings = np.array([meaning(text) for text in encoded.dictionary.to_pylist()], float)
        return meanings.take(np.asarray(encoded.indices, np.int64))

    def half_day(word: str) -> float:
        return 12 * (normal_form(word) in words.afternoons) if word else np.nan

    days = field("day").dictionary_encode()
    texts = days.dictionary.to_pylist()
    # What still holds a colon has a time or a zone that was not understood.
    read = read_dates((text for text in texts if ":" not in text), words, order)
    ordinals = [day.toordinal() if (day := read.get(text)) else np.nan for text in texts]
    hour = number("hour")
    half = np.fmax(looked_up(field("before"), half_day), looked_up(field("half"), half_day))
    hour = np.where(np.isnan(half) | (hour > 12), hour, hour % 12 + half)
    minute, second = number("minute"), number("second")
    seconds = (
        (np.array(ordinals, float)[np.asarray(days.indices)] - _EPOCH_ORDINAL) * _DAY
        + 3600 * hour
        + 60 * minute
        + second
    )
    seconds[(hour > 24) | (minute > 59) | (second > 60)] = np.nan
    has_offset = np.asarray(pc.not_equal(field("sign"), ""))
    names = pc.if_else(has_offset, "", field("zone"))
    seconds -= looked_up(names, lambda name: seconds_ahead(name, words.zones, zone) if name else 0)
    is_zoned = has_offset | np.asarray(pc.not_equal(names, ""))
    if not zone and is_zoned.any() and (~is_zoned & ~np.isnan(seconds)).any():
        raise InputError(
            "some times name their zone and some do not; say where the others are with --timezone"
        )
    ahead = (3600 * number("hours") + 60 * number("minutes")) * np.where(
        np.asarray(pc.equal(field("sign"), "-")), -1, 1
    )
    utc = np.where(is_zoned, seconds - ahead, in_utc(seconds, zone))
    return np.where(utc >= _DAY, utc, np.nan)  # the start of 1970, in any zone, stands for none


def _pattern(words: CellWords) -> str:
    halves = sorted((*words.mornings, *words.afternoons), key=len, reverse=True)
    half = "|".join(re.escape(word).replace(r"\ ", r"\pZ?") + r"\.?" for word in halves)
    return (
        rf"(?i)^(?P<day>.*?)(?:(?:\pZ*(?P<before>{half})\pZ*|[\pZT_,]+)"
        r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,:]\d+)?)?"
        rf"\pZ?(?P<half>{half})?\pZ?\(?(?P<zone>[a-z]{{1,5}})?\pZ?"
        rf"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: [a-z]{{3,5}})?)?\)?)?$"
    )


def _are_serials(known: NDArray[np.float64]) -> bool:
    """Whether numbers are a spreadsheet's days; whole ones before 1990 are more likely seconds."""
    least = _EPOCH_SERIAL if (known % 1).any() else _SERIAL_OF_1990
    return bool(len(known) and least < known.min() and known.max() < _EPOCH_SERIAL + _LAST / _DAY)


def _from_numbers(
    numbers: NDArray[np.float64], known: NDArray[np.float64], zone: str | None
) -> NDArray[np.float64]:
    """Seconds, or thousandths or less of one, or a spreadsheet's days with their fractions."""
    if _are_serials(known):
        return in_utc(np.round((numbers - _EPOCH_SERIAL) * _DAY), zone)
    while np.nanmedian(numbers) > _LAST:
        numbers = numbers / 1000
    return np.where((numbers >= 0) & (numbers < _LAST), np.floor(numbers), np.nan)
