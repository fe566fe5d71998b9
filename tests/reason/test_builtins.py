"""Each built-in, against the value that XPath gives."""

import re

import pytest

from faultlore.rdf.terms import SWRLB
from faultlore.reason.builtins import BUILTINS
from faultlore.reason.values import identity


def typed(kind):
    return lambda text: f'"{text}"^^xsd:{kind}'


double, moment, date, time = map(typed, ("double", "dateTime", "date", "time"))
span, months, uri = map(typed, ("dayTimeDuration", "yearMonthDuration", "anyURI"))
NOON, LEAP_DAY = moment("2024-01-31T12:00:00Z"), date("2024-02-29")

RESULTS = [
    ("add", "1, 2, 3", "6"),
    ("add", "0.1, 0.2", "0.3"),
    ("add", f"1, {double('0.5')}", double("1.5")),
    ("add", "9007199254740992, 1", "9007199254740993"),
    ("add", '1, "2"', None),
    ("subtract", "1, 2.5", "-1.5"),
    ("multiply", "1.1, 1.1", "1.21"),
    ("divide", "7, 2", "3.5"),
    ("divide", "7, 0", None),
    ("divide", f"{double('7')}, 0", double("INF")),
    ("integerDivide", "-7, 2", "-3"),
    ("mod", "-7, 2", "-1"),
    ("pow", "2, 10", "1024"),
    ("pow", "2, -1", "0.5"),
    ("unaryPlus", "-3", "-3"),
    ("unaryMinus", "-3", "3"),
    ("abs", "-2.5", "2.5"),
    ("ceiling", "-2.5", "-2"),
    ("floor", "-2.5", "-3"),
    ("round", "-2.5", "-2"),
    ("roundHalfToEven", "2.5", "2"),
    ("roundHalfToEven", "35612.25, -2", "35600"),
    ("sin", "0", double("0")),
    ("cos", "0", double("1")),
    ("tan", "0", double("0")),
    ("booleanNot", "true", "false"),
    ("stringConcat", '"P-", 101', '"P-101"'),
    ("substring", '"12345", 1.5, 2.6', '"234"'),
    ("stringLength", '"轴承"', "2"),
    ("normalizeSpace", '" a   b "', '"a b"'),
    ("upperCase", '"Stoß"', '"STOSS"'),
    ("lowerCase", '"Pump"', '"pump"'),
    ("translate", '"--aaa--", "abc-", "ABC"', '"AAA"'),
    ("substringBefore", '"tattoo", "attoo"', '"t"'),
    ("substringAfter", '"tattoo", "tat"', '"too"'),
    ("replace", '"abracadabra", "a(.)", "a$1$1"', '"abbraccaddabbra"'),
    ("tokenize", '"a, b", ", "', '"a", "b"'),
    ("resolveURI", '"b", "http://example.org/a"', uri("http://example.org/b")),
    ("anyURI", '"http", "example.org", 81, "/a", "", ""', uri("http://example.org:81/a")),
    ("yearMonthDuration", "1, 14", months("P2Y2M")),
    ("dayTimeDuration", "0, 25, 0, 0", span("P1DT1H")),
    ("dateTime", '2024, 1, 31, 12, 0, 0, "Z"', NOON),
    ("date", "2024, 2, 29", LEAP_DAY),
    ("date", "2023, 2, 29", None),
    ("time", "6, 5, 0", time("06:05:00")),
    ("addYearMonthDurations", f"{months('P11M')}, {months('P2M')}", months("P1Y1M")),
    ("subtractYearMonthDurations", f"{months('P1M')}, {months('P1Y')}", months("-P11M")),
    ("multiplyYearMonthDuration", f"{months('P2Y11M')}, 2.3", months("P6Y9M")),
    ("divideYearMonthDurations", f"{months('P2Y11M')}, 1.5", months("P1Y11M")),
    ("addDayTimeDurations", f"{span('PT23H')}, {span('PT2H')}", span("P1DT1H")),
    ("subtractDayTimeDurations", f"{span('P1D')}, {span('PT1S')}", span("PT23H59M59S")),
    ("multiplyDayTimeDurations", f"{span('PT2H10M')}, 2.1", span("PT4H33M")),
    ("divideDayTimeDuration", f"{span('PT3H')}, 2", span("PT1H30M")),
    ("subtractDates", f"{date('2024-03-01')}, {date('2024-02-28')}", span("P2D")),
    ("subtractTimes", f"{time('11:12:00Z')}, {time('04:00:00-05:00')}", span("PT2H12M")),
    ("addYearMonthDurationToDateTime", f"{NOON}, {months('P1M')}", moment("2024-02-29T12:00:00Z")),
    ("addDayTimeDurationToDateTime", f"{NOON}, {span('PT12H')}", moment("2024-02-01T00:00:00Z")),
    (
        "subtractYearMonthDurationFromDateTime",
        f"{NOON}, {months('P2M')}",
        moment("2023-11-30T12:00:00Z"),
    ),
    (
        "subtractDayTimeDurationFromDateTime",
        f"{NOON}, {span('P31D')}",
        moment("2023-12-31T12:00:00Z"),
    ),
    ("addYearMonthDurationToDate", f"{LEAP_DAY}, {months('P1Y')}", date("2025-02-28")),
    ("addDayTimeDurationToDate", f"{LEAP_DAY}, {span('PT30H')}", date("2024-03-01")),
    ("subtractYearMonthDurationFromDate", f"{LEAP_DAY}, {months('P1Y')}", date("2023-02-28")),
    ("subtractDayTimeDurationFromDate", f"{LEAP_DAY}, {span('PT1H')}", date("2024-02-28")),
    ("addDayTimeDurationToTime", f"{time('23:00:00')}, {span('PT2H')}", time("01:00:00")),
    ("subtractDayTimeDurationFromTime", f"{time('01:00:00')}, {span('PT2H')}", time("23:00:00")),
    (
        "subtractDateTimesYieldingDayTimeDuration",
        f"{NOON}, {moment('2024-01-31T12:00:00+02:00')}",
        span("PT2H"),
    ),
    (
        "subtractDateTimesYieldingYearMonthDuration",
        f"{NOON}, {moment('2022-12-01T00:00:00Z')}",
        months("P1Y1M"),
    ),
]
# Arguments for which it holds, and arguments for which it does not.
TESTS = [
    ("equal", f"1, {double('1')}", '1, "1"'),
    ("notEqual", f"{double('NaN')}, {double('NaN')}", "1, 1.0"),
    ("lessThan", "9, 10", '"9", "10"'),
    ("lessThanOrEqual", f"{span('PT24H')}, {span('P1D')}", f"{span('PT25H')}, {span('P1D')}"),
    ("greaterThan", f"{NOON}, {moment('2024-01-31T13:00:00+02:00')}", f"{NOON}, {LEAP_DAY}"),
    ("greaterThanOrEqual", "2.0, 2", "9007199254740992, 9007199254740993"),
    ("stringEqualIgnoreCase", '"Seal", "SEAL"', '"Seal", "Seals"'),
    ("contains", '"oil leak", "leak"', '"oil leak", "Leak"'),
    ("containsIgnoreCase", '"oil leak", "Leak"', '"oil leak", "seal"'),
    ("startsWith", '"P-101", "P-"', '"P-101", "101"'),
    ("endsWith", '"P-101", "101"', '"P-101", "P-"'),
    ("matches", '"P-101", "^p-[0-9]+$", "i"', '"P-101", "^p"'),
]


@pytest.fixture
def concluded(infer, ex):
    """What a rule concludes; the arguments come from the data, so that SQL gets its turn."""

    def run(call, arguments, value):
        values = re.findall(r'"[^"]*"[^,]*|[^, ]+', arguments)
        data = "".join(f":it :arg{n} {each} ." for n, each in enumerate(values))
        atoms = " ^ ".join(f":arg{n}(?x, ?v{n})" for n in range(len(values)))
        names = ", ".join(f"?v{n}" for n in range(len(values)))
        found = infer(data, f"r: {atoms} ^ swrlb:{call}{names}) -> :result(?x, {value})")
        return {identity(o) for _, p, o in found if p == ex.result}

    return run


@pytest.mark.parametrize(("name", "arguments", "expected"), RESULTS)
def test_result(concluded, facts, name, arguments, expected):
    wanted = facts(f":it :result {expected} ." if expected else "")
    assert concluded(f"{name}(?r, ", arguments, "?r") == {identity(o) for _, _, o in wanted}


@pytest.mark.parametrize(("name", "true", "false"), TESTS)
def test_truth(concluded, name, true, false):
    assert concluded(f"{name}(", true, "1")
    assert not concluded(f"{name}(", false, "1")


def test_every_built_in_has_a_case():
    named = {SWRLB[name].rstrip("s>") for name, _, _ in RESULTS + TESTS}
    assert {n.rstrip("s>") for n in BUILTINS if n.startswith(f"<{SWRLB.iri}")} == named


def test_a_date_comes_apart(infer, facts):
    rule = "r: :on(?x, ?d) ^ swrlb:date(?d, ?y, ?m, ?day, ?zone) -> :month(?x, ?m)"
    assert infer(f":it :on {LEAP_DAY} .", rule) == facts(":it :month 2 .")
