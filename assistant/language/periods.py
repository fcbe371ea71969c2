"""Finds the periods that a question names. A bare relative one ("the year before") is left to the model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import pairwise

from assistant.language import period_wordings as wordings
from assistant.language.period_wordings import MONTHS, ORDINALS, SEASONS, WEEKS_TO_MONTHS
from assistant.language.spoken import COUNTS, SPREADING
from assistant.language.words import Words, positions_of

# "21" is a year only near the years that the reports cover. Far back, it also needs a word such as "in" before it.
SHORT_YEARS_BEFORE, SHORT_YEARS_AFTER, UNPROMPTED_YEARS_BEFORE = 8, 2, 4
NEAR_WORDS = 40  # characters before a period in which the words that introduce it lie


@dataclass(frozen=True, slots=True)
class NamedPeriod:
    """What the words say; whatever they leave open is None."""

    positions: range
    year: int | None = None
    quarter: int | None = None
    months: int | None = None
    month: int | None = None  # of a calendar date; `year` is then the calendar year, unless it is `fiscal`
    day: int | None = None
    years_back: int = 0  # from the period in focus
    quarters_back: int = 0
    to_date: bool = False
    trailing: bool = False
    fiscal: bool = False
    current: bool = False  # "this quarter", which may be the latest one whatever is in focus
    opening: bool = False  # "the start of 2021"
    day_or_year: bool = False  # "Dec 21"
    maybe_not_back: bool = False  # "last year" may be the year that the latest report is on
    in_passing: bool = False  # it may date something other than the figure, as in "under the 2019 plan"
    vague: bool = False  # a word such as "quarter", which alone may belong to "the quarter before"

    @property
    def is_an_undated_start(self) -> bool:
        """As in "the start of 2024", whose first reading is the close of the period before."""
        return self.opening and not self.month

    @property
    def has_length(self) -> bool:
        return bool(self.quarter or self.months or self.to_date)


@dataclass(frozen=True, slots=True)
class NamedPeriods:
    periods: tuple[NamedPeriod, ...] = ()
    is_range: bool = False  # "2019 to 2021" rather than "2019 and 2021"
    since: bool = False
    count: int | None = None  # the 3 of "3-year average"
    count_positions: range = range(0)
    by_quarter: bool = False
    counts_years: bool = False


def find_periods(words: Words, latest_year: int) -> NamedPeriods:
    text = " ".join(words)
    joined: list[NamedPeriod] = []
    for piece in _pieces(text, latest_year):
        one = _join(joined[-1], piece, words[joined[-1].positions.stop : piece.positions.start]) if joined else None
        joined[-1:] = [one] if one else [*joined[-1:], piece]
    periods = [p for p in joined if not p.vague and not _lead(p, words).endswith("not ")]
    if any(p.month and p.year for p in periods):  # the date says which holiday quarter
        periods = [p for p in periods if p.year or words[p.positions.start] not in SEASONS]
    if len(periods) == 2 and periods[0].trailing and not periods[0].year and periods[1].year:
        periods = [replace(periods[1], months=12)]  # "LTM sales to June 2023" is one period
    if len(periods) == 1 and any(p.vague and p.years_back for p in joined) and not wordings.COMPARING.search(text):
        periods = [_of_the_year_before(periods[0])]
    periods = [p for p in periods if not wordings.DOCUMENT.match(_rest(p, words))] or periods
    periods = [_in_context(p, words, latest_year, len(periods)) for p in periods if not _dates_a_bond(p, words)]
    gaps = [words[a.positions.stop : b.positions.start] for a, b in pairwise(periods)]
    is_range = any(wordings.RANGE.fullmatch(f" {' '.join(gap)} ") for gap in gaps) or (
        bool(gaps) and "between" in words
    )
    count = wordings.SPAN_COUNT.search(text) if not SPREADING.search(text) else None
    counts_years = bool(count and count[2] and count[2] != "quarters")
    # "The second quarter over three years" is not quarter by quarter.
    settled = {at for period in periods for at in period.positions} if counts_years else set()
    return NamedPeriods(
        tuple(periods),
        is_range,
        "since" in words or any(p.years_back > 1 and _lead(p, words).endswith("the ") for p in periods),
        _count(count[1] or count[3]) if count else None,
        positions_of(count) if count else range(0),
        any(word in ("quarter", "quarters", "quarterly") and at not in settled for at, word in enumerate(words)),
        counts_years,
    )


def _lead(period: NamedPeriod, words: Words) -> str:
    return " ".join((*words[: period.positions.start], ""))[-NEAR_WORDS:]


def _rest(period: NamedPeriod, words: Words) -> str:
    return " ".join(("", *words[period.positions.stop :]))


def _of_the_year_before(period: NamedPeriod) -> NamedPeriod:
    """As in "the year-to-date figure last year"."""
    is_open = period.has_length and not (period.year or period.month or period.years_back or period.current)
    return replace(period, years_back=1, maybe_not_back=True) if is_open else period


def _dates_a_bond(period: NamedPeriod, words: Words) -> bool:
    """The year in which a bond matures says which coupon is meant, and not when."""
    return "coupon" in words and bool(period.year and wordings.FALLING_DUE.search(_lead(period, words)))


def _in_context(period: NamedPeriod, words: Words, latest_year: int, count: int) -> NamedPeriod:
    if not period.year:
        return period
    lead = _lead(period, words)
    in_passing = (
        (count > 1 and wordings.SINCE_OPENING.search(lead) and "if" in words)
        or (lead.endswith("the ") and wordings.A_SCHEME.match(_rest(period, words)))
        or (lead.endswith("by ") and period.year > latest_year + 1)
        or (wordings.REPLACING.search(lead) and len(" ".join(words[at] for at in period.positions)) == 2)
    )
    return replace(period, opening=bool(wordings.OPENING.search(lead)), in_passing=bool(in_passing))


def _count(word: str) -> int:
    return COUNTS.get(word) or int(word)


def _full_year(year: int) -> int:
    return year if year > 99 else year + (1900 if year > 79 else 2000)


def _pieces(text: str, latest_year: int) -> Iterator[NamedPeriod]:
    for found in wordings.PIECES.finditer(text):
        at, words = positions_of(found), found[0].split()
        numbers = [int(w) for w in words if w.isdigit()] or [n for w in words if (n := (COUNTS | ORDINALS).get(w))]
        lead = text[max(0, found.start() - NEAR_WORDS) : found.start()]
        match found.lastgroup:
            case "ago":
                yield NamedPeriod(at, years_back=numbers[0])
            case "months_away" if numbers[0] == 12:
                yield NamedPeriod(at, years_back=-1 if "later" in words else 1)
            case "months_away":
                yield NamedPeriod(at, quarters_back=numbers[0] // (-3 if "later" in words else 3))
            case "following":
                yield NamedPeriod(at, years_back=-1)
            case "earlier_close":
                yield NamedPeriod(at, months=12, years_back=1, maybe_not_back="last" in words)
            case "year_before":
                yield NamedPeriod(at, years_back=1, maybe_not_back="last" in words, vague=True)
            case "iso":
                yield NamedPeriod(at, numbers[0], month=numbers[1], day=numbers[2])
            case "slashed":
                month, day = numbers[:2] if numbers[0] <= 12 else numbers[1::-1]
                yield NamedPeriod(at, _full_year(numbers[2]), month=month, day=day)
            case "date" | "month":
                yield _date(at, words, numbers, latest_year)
            case "season":
                yield NamedPeriod(at, months=3, month=SEASONS[words[0]])
            case "closing":
                yield NamedPeriod(at, quarter=4, months=6 if {"half", "six", "6"} & {*words} else 3)
            case "quarter":
                yield NamedPeriod(at, quarter=numbers[0], months=3)
            case "glued":
                yield NamedPeriod(at, _full_year(int(words[1][1:])), int(words[1][0]), 3)
            case "half":
                yield NamedPeriod(at, quarter=2 * (numbers or [1])[0], months=6)
            case "this_half":
                yield NamedPeriod(at, months=6, current=words[0] in ("this", "latest", "current"))
            case "first_quarters":
                yield NamedPeriod(at, months=3 * numbers[-1])
            case "length":
                months = WEEKS_TO_MONTHS.get(numbers[-1]) if words[-1].startswith("week") else numbers[-1]
                if months in (3, 6, 9, 12) and not wordings.NOT_YET.search(lead):
                    yield NamedPeriod(at, quarter=1 if (words[0], months) == ("first", 3) else None, months=months)
            case "to_date":
                yield NamedPeriod(at, to_date=True)
            case "trailing":
                yield NamedPeriod(at, months=12, trailing=True)
            case "fiscal" | "year":
                yield NamedPeriod(at, _full_year(numbers[0]), fiscal=words[0][0] == "f")
            case "short":
                reach = SHORT_YEARS_BEFORE if wordings.YEAR_CUE.search(lead) else UNPROMPTED_YEARS_BEFORE
                if -reach <= _full_year(numbers[0]) - latest_year <= SHORT_YEARS_AFTER:
                    yield NamedPeriod(at, _full_year(numbers[0]))
            case "whole":
                yield NamedPeriod(at, months=12)
            case "quarterly":
                is_current = words[0] in ("this", "latest", "current", "most")
                yield NamedPeriod(at, months=3, current=is_current, vague=found[0] == "quarter")


def _date(at: range, words: list[str], numbers: list[int], latest_year: int) -> NamedPeriod:
    year, day = (next((n for n in numbers if (n > 99) == big), None) for big in (True, False))
    date = NamedPeriod(at, year, month=next(MONTHS[word] for word in words if word in MONTHS), day=day)
    ends_on_two_digits = not year and words[0] in MONTHS and re.search(r" \d\d(?: ,)?$", " ".join(words))
    if day and ends_on_two_digits and -SHORT_YEARS_BEFORE <= _full_year(day) - latest_year <= 1:
        return replace(date, year=_full_year(day), day_or_year=True)
    return date


def _join(first: NamedPeriod, second: NamedPeriod, gap: Words) -> NamedPeriod | None:
    """ "Q2" and "FY24" are one period; "FY23" and "FY24" are two."""
    if not wordings.JOINERS.fullmatch(" ".join(("", *gap, ""))) and gap != ("a",):
        return None
    if first.years_back or second.years_back or first.quarters_back or second.quarters_back:
        other = second if first.years_back else first
        is_open = other.has_length and not (other.year or other.month or other.vague or other.current)
        if not is_open or first.quarters_back or second.quarters_back or not wordings.CLOSE_JOINERS.issuperset(gap):
            return None
    elif gap == ("a",):
        return None
    if first.day_or_year and second.year and not second.month and not gap:
        first = replace(first, year=None, day_or_year=False)
    merged = replace(first, positions=range(first.positions.start, second.positions.stop), vague=False)
    for name in (field.name for field in fields(NamedPeriod) if field.name not in ("positions", "vague")):
        ours, theirs = getattr(first, name), getattr(second, name)
        if ours and theirs and (ours != theirs or name in ("year", "years_back")):
            return None
        merged = replace(merged, **{name: ours or theirs})
    return merged
