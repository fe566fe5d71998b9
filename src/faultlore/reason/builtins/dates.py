"""The date, time and duration built-ins, as XPath defines them."""

import math
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from faultlore.reason.builtins.base import MANY, Builtin, expect, function
from faultlore.reason.builtins.numbers import exact, whole
from faultlore.reason.times import DAY, Duration, Moment, digits, parse_moment
from faultlore.reason.values import Value

__all__ = ["DATES"]

_MONTHS, _SECONDS = "yearMonthDuration", "dayTimeDuration"
_FIELDS = {"dateTime": slice(0, 6), "date": slice(0, 3), "time": slice(3, 6)}
_FIELDS |= {_MONTHS: slice(0, 2), _SECONDS: slice(2, 6)}


def _amount(kind: str, value: Value) -> Decimal:
    duration = expect(Duration, value)
    if duration.seconds if kind == _MONTHS else duration.months:
        raise TypeError(value)
    return duration.months + duration.seconds


def _duration(kind: str, amount: Decimal) -> Duration:
    if kind == _MONTHS:
        return Duration(kind, months=math.floor(amount + Decimal("0.5")))
    return Duration(kind, seconds=amount)


def _moment(kind: str, value: Value) -> Moment:
    moment = expect(Moment, value)
    if moment.kind != kind:
        raise TypeError(value)
    return moment


def _make_duration(kind: str, *values: Value) -> Duration:
    sizes = (12, 1) if kind == _MONTHS else (DAY, 3600, 60, 1)
    amounts = (size * exact(value) for size, value in zip(sizes, values, strict=True))
    return _duration(kind, sum(amounts, Decimal(0)))


def _duration_parts(kind: str, value: Value) -> list[Value]:
    parts: list[Value] = [*_duration(kind, _amount(kind, value)).parts]
    return parts[_FIELDS[kind]]


def _make_moment(kind: str, *values: Value) -> Moment:
    fields: list[Value] = [1970, 1, 1, 0, 0, 0]
    count = len(fields[_FIELDS[kind]])
    fields[_FIELDS[kind]] = values[:count]
    year, month, day, hour, minute = map(whole, fields[:5])
    second = exact(fields[5])
    on = f"{year:0{4 + (year < 0)}}-{month:02}-{day:02}"
    at = f"{hour:02}:{minute:02}:{'0' if second < 10 else ''}{digits(second)}"
    zone = "".join(expect(str, value) for value in values[count:])
    return parse_moment(kind, {"dateTime": f"{on}T{at}", "date": on, "time": at}[kind] + zone)


def _moment_parts(kind: str, value: Value) -> list[Value]:
    moment = _moment(kind, value)
    parts: list[Value] = [*moment.parts]
    return [*parts[_FIELDS[kind]], moment.zone_text]


def _seconds_between(kind: str, later: Value, earlier: Value) -> Duration:
    return _duration(_SECONDS, _moment(kind, later).instant - _moment(kind, earlier).instant)


def _months_between(later: Value, earlier: Value) -> Duration:
    end, start = _moment("dateTime", later), _moment("dateTime", earlier)
    sign = 1 if end.instant >= start.instant else -1
    months = (end.parts[0] - start.parts[0]) * 12 + end.parts[1] - start.parts[1] + sign
    while sign * (start.after(Decimal(0), months).instant - end.instant) > 0:
        months -= sign
    return Duration(_MONTHS, months)


def _shift(kind: str, unit: str, sign: int, moment: Value, duration: Value) -> Moment:
    by = _duration(unit, sign * _amount(unit, duration))
    return _moment(kind, moment).after(by.seconds, by.months)


def _divide(kind: str, duration: Value, divisor: Value) -> Value:
    if isinstance(divisor, Duration):
        return _amount(kind, duration) / _amount(kind, divisor)
    return _duration(kind, _amount(kind, duration) / exact(divisor))


def _duration_builtins(kind: str, name: str, fields: int) -> dict[str, Builtin]:
    amount: Callable[[Value], Decimal] = partial(_amount, kind)
    make = partial(_duration, kind)
    found = {
        kind: function(
            partial(_make_duration, kind), 1 + fields, 0, partial(_duration_parts, kind)
        ),
        f"add{name}s": function(lambda *all_: make(sum(map(amount, all_), Decimal(0))), 2, MANY),
        f"subtract{name}s": function(lambda a, b: make(amount(a) - amount(b)), 3),
    }
    # The SWRL submission and SWRLTab disagree on the plural of these.
    for ending in ("", "s"):
        found[f"multiply{name}{ending}"] = function(lambda a, b: make(amount(a) * exact(b)), 3)
        found[f"divide{name}{ending}"] = function(partial(_divide, kind), 3)
    for moment in ("dateTime", "date", "time")[: 2 if kind == _MONTHS else 3]:
        target = moment[0].upper() + moment[1:]
        found[f"add{name}To{target}"] = function(partial(_shift, moment, kind, 1), 3)
        found[f"subtract{name}From{target}"] = function(partial(_shift, moment, kind, -1), 3)
    return found


DATES = {
    **_duration_builtins(_MONTHS, "YearMonthDuration", 2),
    **_duration_builtins(_SECONDS, "DayTimeDuration", 4),
    **{
        kind: function(partial(_make_moment, kind), least, least + 1, partial(_moment_parts, kind))
        for kind, least in (("dateTime", 7), ("date", 4), ("time", 4))
    },
    "subtractDates": function(partial(_seconds_between, "date"), 3),
    "subtractTimes": function(partial(_seconds_between, "time"), 3),
    "subtractDateTimesYieldingDayTimeDuration": function(partial(_seconds_between, "dateTime"), 3),
    "subtractDateTimesYieldingYearMonthDuration": function(_months_between, 3),
}
