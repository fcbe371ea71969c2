"""Finds the periods that a question names. Relative ones ("the year before") are left to the model."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from assistant.language.words import Words

MONTHS = {name.lower(): n for names in (calendar.month_name, calendar.month_abbr) for n, name in enumerate(names) if n}
MONTHS["sept"] = 9
COUNTS = {word: n for n, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)}
ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "final": 4}
WEEKS_TO_MONTHS = {13: 3, 14: 3, 26: 6, 27: 6, 39: 9, 40: 9, 52: 12, 53: 12}

# These run over a question's words joined by single spaces, so "FY21" is seen as "fy 21".
COUNT = rf"(?:\d\d?|{'|'.join(COUNTS)})"
ORDINAL = rf"(?:{'|'.join(ORDINALS)}|[1-4] (?:st|nd|rd|th))"
MONTH = rf"(?:{'|'.join(MONTHS)})"
DAY = r"[0-3]?\d(?: st| nd| rd| th)?"
YEAR = r"(?:19[89]\d|20[0-5]\d)"
FISCAL = r"(?:fye?|cy|ye|eoy|f|fiscal(?: year)?|financial year)"
NOT_AN_AMOUNT = (
    r"(?! (?:%|percent|million|billion|thousand|mm?|bn?|k|x|bps|years?|yrs?|months?|weeks?|days?|cents?)\b| %)"
)
PIECES = re.compile(
    r"(?<!\S)(?:"
    + "|".join(
        [
            rf"(?P<label>(?<=due ){YEAR}|{YEAR}(?= (?:s|senior|notes|bonds|debentures|convertible)(?!\S)))",
            rf"(?P<ago>(?!1 |one ){COUNT} years (?:ago|earlier|before(?: that)?|back|prior))",
            r"(?P<following>following year|year after(?: that)?)",
            rf"(?P<iso>{YEAR} - \d\d - \d\d)",
            r"(?P<slashed>\d\d? / \d\d? / (?:\d\d){1,2})",
            rf"(?P<date>(?:{DAY} {MONTH}|{MONTH} (?:\. )?{DAY})(?: ,)?(?: {YEAR})?)",
            rf"(?P<month>(?!may (?!\d|q)){MONTH}(?: (?:of )?{YEAR})?)",
            rf"(?P<quarter>q [1-4]|[1-4] q|{ORDINAL} (?:- )?(?:fiscal )?quarter|quarter [1-4])",
            rf"(?P<glued>q [1-4](?:\d\d|{YEAR}))",
            r"(?P<half>h [12]|[12] h|(?:first|second|[12] (?:st|nd)) (?:- )?half|half (?:- )?year)",
            rf"(?P<length>(?:first )?{COUNT} (?:- )?(?:months?|weeks?)|(?<!\$ )[69] (?:m|mo|mos))",
            r"(?P<to_date>ytd|year (?:- )?to (?:- )?date|so far this year)",
            r"(?P<trailing>ttm|ltm|trailing twelve months|last twelve months|(?:trailing|last) 12 months)",
            rf"(?P<fiscal>(?:{FISCAL} (?:['’-] )?|['’] )(?:{YEAR}|\d\d))",
            rf"(?P<year>(?<![$€£] ){YEAR}{NOT_AN_AMOUNT}|{YEAR}(?= year))",
            rf"(?P<short>(?<![$€£*x] )(?<!by )(?<!times )(?<!plus )(?<!minus )(?<!top )\d\d{NOT_AN_AMOUNT})",
            rf"(?P<whole>year(?= to (?:{DAY} )?{MONTH}\b)"
            r"|(?:full|whole|entire) (?:- )?(?:fiscal )?year|(?:fiscal )?year (?:- )?end(?:ed|ing)?|fye?|ye"
            rf"|end of (?:the |last )?(?:fiscal )?year|(?:whole|all)(?= of (?:{FISCAL}|{YEAR})\b)"
            r"|for the (?:fiscal )?year(?! before| prior| earlier| after| -| ago| to))",
            r"(?P<quarterly>(?:the|this|that|latest|current) quarter(?! before| prior| after| last| a year)"
            r"|quarter (?:- )?end(?:ed|ing)?|quarter)",
        ]
    )
    + r")(?!\S)"
)
JOINERS = re.compile(r"(?: (?:of|in|for|the|ended|ending|end|period|on|at|as|to|through|fiscal|year|,|-|/|'|’|\())* ")
RANGE = re.compile(r" (?:to|through|thru|until|till|-|–|- >|→) (?:the )?")
SPAN_COUNT = re.compile(
    rf"(?<!\S)(?<!fy )({COUNT}) (?:- )?(?:fiscal |full )?(years?|yrs?|y|quarters)(?!\S)"
    r"(?! - end| end| ago| earlier| before| back| prior)"
)
DOCUMENT = re.compile(r" (?:form )?(?:10 (?:- )?[kq]|annual report|report|filing|earnings release|ar)(?!\S)")
# "21" is a year only near the years that the reports cover.
SHORT_YEARS_BEFORE, SHORT_YEARS_AFTER = 8, 2


@dataclass(frozen=True, slots=True)
class NamedPeriod:
    """What the words say; whatever they leave open is None."""

    positions: range
    year: int | None = None
    quarter: int | None = None
    months: int | None = None
    month: int | None = None  # of a calendar date; `year` is then the calendar year
    day: int | None = None
    years_back: int = 0  # from the period in focus
    to_date: bool = False
    trailing: bool = False
    vague: bool = False  # a word such as "quarter", which alone may belong to "the quarter before"


@dataclass(frozen=True, slots=True)
class NamedPeriods:
    periods: tuple[NamedPeriod, ...] = ()
    is_range: bool = False  # "2019 to 2021" rather than "2019 and 2021"
    since: bool = False
    count: int | None = None  # the 3 of "3-year average"
    count_positions: range = range(0)
    by_quarter: bool = False


def find_periods(words: Words, latest_year: int) -> NamedPeriods:
    text = " ".join(words)
    periods: list[NamedPeriod] = []
    for piece in _pieces(text, latest_year):
        gap = f" {' '.join(words[periods[-1].positions.stop : piece.positions.start])} " if periods else ""
        joined = _join(periods[-1], piece) if gap and JOINERS.fullmatch(gap.replace("  ", " ")) else None
        periods[-1:] = [joined] if joined else [*periods[-1:], piece]
    periods = [
        p for p in periods if not p.vague and "not" not in words[max(0, p.positions.start - 1) : p.positions.start]
    ]
    if len(periods) == 2 and periods[0].trailing and not periods[0].year and periods[1].year:
        periods = [replace(periods[1], months=12)]  # "LTM sales to June 2023" is one period
    periods = [p for p in periods if not DOCUMENT.match(" ".join(("", *words[p.positions.stop :])))] or periods
    gaps = [words[a.positions.stop : b.positions.start] for a, b in zip(periods, periods[1:], strict=False)]
    is_range = any(RANGE.fullmatch(f" {' '.join(gap)} ") for gap in gaps) or (bool(gaps) and "between" in words)
    count = SPAN_COUNT.search(text)
    return NamedPeriods(
        tuple(periods),
        is_range,
        "since" in words,
        _count(count[1]) if count else None,
        _positions(text, count) if count else range(0),
        not {"quarter", "quarters", "quarterly"}.isdisjoint(words),
    )


def _count(word: str) -> int:
    return COUNTS.get(word) or int(word)


def _positions(text: str, found: re.Match[str]) -> range:
    return range(text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1)


def _full_year(year: int) -> int:
    return year if year > 99 else year + (1900 if year > 79 else 2000)


def _pieces(text: str, latest_year: int) -> Iterator[NamedPeriod]:
    """A year that is part of a label, as in "2030 notes", is matched only to be passed over."""
    for found in PIECES.finditer(text):
        at, words = _positions(text, found), found[0].split()
        numbers = [int(w) for w in words if w.isdigit()] or [n for w in words if (n := (COUNTS | ORDINALS).get(w))]
        match found.lastgroup:
            case "ago":
                yield NamedPeriod(at, years_back=numbers[0])
            case "following":
                yield NamedPeriod(at, years_back=-1)
            case "iso":
                yield NamedPeriod(at, numbers[0], month=numbers[1], day=numbers[2])
            case "slashed":
                month, day = numbers[:2] if numbers[0] <= 12 else numbers[1::-1]
                yield NamedPeriod(at, _full_year(numbers[2]), month=month, day=day)
            case "date" | "month":
                year, date = (next((n for n in numbers if (n > 99) == big), None) for big in (True, False))
                yield NamedPeriod(at, year, month=next(MONTHS[w] for w in words if w in MONTHS), day=date)
            case "quarter":
                yield NamedPeriod(at, quarter=numbers[0], months=3)
            case "glued":
                yield NamedPeriod(at, _full_year(int(words[1][1:])), int(words[1][0]), 3)
            case "half":
                yield NamedPeriod(at, quarter=2 * (numbers or [1])[0], months=6)
            case "length":
                months = WEEKS_TO_MONTHS.get(numbers[-1]) if words[-1].startswith("week") else numbers[-1]
                if months in (3, 6, 9, 12) and not text[: found.start()].endswith(("next ", "than ", "within ")):
                    yield NamedPeriod(at, months=months)
            case "to_date":
                yield NamedPeriod(at, to_date=True)
            case "trailing":
                yield NamedPeriod(at, months=12, trailing=True)
            case "fiscal" | "year":
                yield NamedPeriod(at, _full_year(numbers[0]))
            case "short" if -SHORT_YEARS_BEFORE <= _full_year(numbers[0]) - latest_year <= SHORT_YEARS_AFTER:
                yield NamedPeriod(at, _full_year(numbers[0]))
            case "whole":
                yield NamedPeriod(at, months=12)
            case "quarterly":
                yield NamedPeriod(at, months=3, vague=found[0] == "quarter")


def _join(first: NamedPeriod, second: NamedPeriod) -> NamedPeriod | None:
    """ "Q2" and "FY24" are one period; "FY23" and "FY24" are two."""
    merged = replace(first, positions=range(first.positions.start, second.positions.stop), vague=False)
    for name in ("year", "quarter", "months", "month", "day", "years_back", "to_date", "trailing"):
        ours, theirs = getattr(first, name), getattr(second, name)
        if ours and theirs and (ours != theirs or name == "year"):
            return None
        merged = replace(merged, **{name: ours or theirs})
    return merged
