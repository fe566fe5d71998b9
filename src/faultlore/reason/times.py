"""XML Schema's dates, times and durations."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

__all__ = ["DAY", "Duration", "Moment", "digits", "parse_duration", "parse_moment"]

DAY = 86400
_EPOCH = date(1970, 1, 1).toordinal()
_DAYS_IN_400_YEARS = 146097

_DATE = r"(?P<year>-?(?:[1-9]\d{4,}|\d{4}))-(?P<month>\d\d)-(?P<day>\d\d)"
_TIME = r"(?P<hour>[01]\d|2[0-3]|24(?=:00:00(?!\.0*[1-9]))):(?P<minute>[0-5]\d)"
_TIME += r":(?P<second>[0-5]\d(?:\.\d+)?)"
_ZONE = r"(?P<zone>Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00))?"
_MOMENTS = {"dateTime": f"{_DATE}T{_TIME}{_ZONE}", "date": _DATE + _ZONE, "time": _TIME + _ZONE}
_DURATION = (
    r"(-)?P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?"
    r"(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?"
)


def digits(number: Decimal) -> str:
    """A decimal with no exponent and no zeros at the end of its fraction."""
    text = f"{number:f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text) if number else "0"


@dataclass(frozen=True)
class Duration:
    """A `duration`, `yearMonthDuration` or `dayTimeDuration`."""

    kind: str
    months: int = 0
    seconds: Decimal = Decimal(0)

    @property
    def parts(self) -> tuple[int, int, int, int, int, Decimal]:
        """Years, months, days, hours, minutes and seconds, each with the duration's sign."""
        sign = -1 if self.months < 0 or self.seconds < 0 else 1
        years, months = divmod(abs(self.months), 12)
        minutes, seconds = divmod(abs(self.seconds), 60)
        hours, minute = divmod(int(minutes), 60)
        days, hour = divmod(hours, 24)
        return sign * years, sign * months, sign * days, sign * hour, sign * minute, sign * seconds

    def __str__(self) -> str:
        amounts: tuple[int | Decimal, ...] = self.parts
        parts = [
            f"{digits(abs(Decimal(amount)))}{unit}" if amount else ""
            for amount, unit in zip(amounts, "YMDHMS", strict=True)
        ]
        text = "".join(parts[:3]) + ("T" + "".join(parts[3:])).rstrip("T")
        sign = "-" if self.months < 0 or self.seconds < 0 else ""
        return f"{sign}P{text or ('0M' if self.kind == 'yearMonthDuration' else 'T0S')}"


@dataclass(frozen=True)
class Moment:
    """A `dateTime`, `date` or `time`: seconds on the local clock, and the zone's offset."""

    kind: str
    clock: Decimal
    zone: int | None

    @classmethod
    def of(
        cls, kind: str, day: tuple[int, int, int], seconds: Decimal, zone: int | None
    ) -> "Moment":
        """The moment some seconds into a day; ValueError if there is no such day."""
        cycles, year = divmod(day[0] - 1, 400)
        days = date(year + 1, *day[1:]).toordinal() + cycles * _DAYS_IN_400_YEARS - _EPOCH
        return cls(kind, Decimal(0), zone).after(days * DAY + seconds)

    @property
    def instant(self) -> Decimal:
        """Seconds since 1970 in UTC, which is also the zone of a moment that names none."""
        return self.clock - (self.zone or 0)

    @property
    def parts(self) -> tuple[int, int, int, int, int, Decimal]:
        """Year, month, day, hour, minute and second."""
        days, seconds = _split_days(self.clock)
        cycles, ordinal = divmod(days + _EPOCH - 1, _DAYS_IN_400_YEARS)
        day = date.fromordinal(ordinal + 1)
        hour, minute = divmod(int(seconds) // 60, 60)
        return day.year + 400 * cycles, day.month, day.day, hour, minute, seconds % 60

    @property
    def zone_text(self) -> str:
        """`Z`, `+01:00` or nothing."""
        if not self.zone:
            return "" if self.zone is None else "Z"
        hours, minutes = divmod(abs(self.zone) // 60, 60)
        return f"{'-' if self.zone < 0 else '+'}{hours:02}:{minutes:02}"

    def after(self, seconds: Decimal, months: int = 0) -> "Moment":
        """A later moment of the same kind; a day past a month's end becomes its last."""
        if months:
            year, month, day = self.parts[:3]
            year, month = divmod(year * 12 + month - 1 + months, 12)
            day = min(day, calendar.monthrange(2000 + year % 400, month + 1)[1])
            seconds += _split_days(self.clock)[1]
            return self.of(self.kind, (year, month + 1, day), seconds, self.zone)
        clock = self.clock + seconds
        within_day = _split_days(clock)[1]
        kept = {"dateTime": clock, "date": clock - within_day, "time": within_day}
        return replace(self, clock=kept[self.kind])

    def __str__(self) -> str:
        year, month, day, hour, minute, second = self.parts
        on = f"{'-' if year < 0 else ''}{abs(year):04}-{month:02}-{day:02}"
        at = f"{hour:02}:{minute:02}:{'0' if second < 10 else ''}{digits(second)}"
        return {"dateTime": f"{on}T{at}", "date": on, "time": at}[self.kind] + self.zone_text


def _split_days(clock: Decimal) -> tuple[int, Decimal]:
    days = clock.__floor__() // DAY
    return days, clock - days * DAY


def parse_moment(kind: str, text: str) -> Moment:
    """The moment that a lexical form stands for; ValueError if none."""
    match = re.fullmatch(_MOMENTS[kind], text, re.ASCII)
    if not match:
        raise ValueError(text)
    part = match.groupdict().get
    day = int(part("year", 1970)), int(part("month", 1)), int(part("day", 1))
    seconds = int(part("hour", 0)) * 3600 + int(part("minute", 0)) * 60 + Decimal(part("second", 0))
    zone = match["zone"]
    if zone in (None, "Z"):
        return Moment.of(kind, day, seconds, None if zone is None else 0)
    return Moment.of(kind, day, seconds, int(zone[:3]) * 3600 + int(zone[0] + zone[4:]) * 60)


def parse_duration(kind: str, text: str) -> Duration:
    """The duration that a lexical form stands for; ValueError if none."""
    match = re.fullmatch(_DURATION, text, re.ASCII)
    barred = {"duration": (), "yearMonthDuration": (4, 5, 6, 7), "dayTimeDuration": (2, 3)}
    if not match or any(match[group] for group in barred[kind]):
        raise ValueError(text)
    years, months, days, hours, minutes = (int(part or 0) for part in match.groups()[1:6])
    seconds = days * DAY + hours * 3600 + minutes * 60 + Decimal(match[7] or 0)
    sign = -1 if match[1] else 1
    return Duration(kind, sign * (years * 12 + months), sign * seconds)
