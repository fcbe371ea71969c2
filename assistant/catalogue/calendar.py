"""Resolves the periods that a question names against a company's fiscal calendar.

An answer must use one reading of every period named. So a period that can be meant in several ways has them all.
"""

import math
import re
from dataclasses import replace
from datetime import MAXYEAR, date, timedelta

from assistant.catalogue.catalogue import Catalogue
from assistant.language.periods import NamedPeriod
from assistant.language.question import Question
from assistant.when import When
from index.meaning.periods import DAYS_PER_QUARTER
from index.report import RATIO

Readings = tuple[When, ...]  # the plainest first

SUPPOSING = frozenset("if suppose supposing assume assuming say imagine".split())
SAME = frozenset("same corresponding comparable equivalent".split())
WORKING_OUT = re.compile(r"\b(?:less|minus|subtract\w*|back(?:ing|ed)? (?:\w+ )?(?:out|into))\b(?! than)| - (?:q|h)\b")
LEFT_OVER = frozenset("implied imply implies left leave leaves remainder".split())
FRAGMENT = 6  # words; a longer question may have left the period in focus behind
MONTHS_TO_FILE = 2  # a report is signed, and its cover dated, about this long after its period ends
MONTHS_FORESEEN = 5  # and it tells of payments that are fixed for a little longer
SAME_CLOSE_DAYS = 10  # a year of 52 or 53 weeks ends this near the end of a month


def resolve(question: Question, catalogue: Catalogue, focus: When) -> tuple[Readings, ...]:
    """What a period leaves open comes from another in the question ("Q1 and Q2 2023"), else from `focus`."""
    periods, in_focus = question.periods.periods, focus
    if catalogue.latest.months == 12 and any(question.terms) and all(period.year for period in periods):
        focus = When(focus.year)  # a new item with a bare year means all of that year, whatever came before
    dated = [period for period in periods if period.year and not period.month]
    year = dated[-1].year if dated else None
    lengths = [period for period in periods if period.quarter or period.months]
    shape = _readings(lengths[0], catalogue, focus, year)[0] if lengths else focus
    each: list[list[When]] = []
    for period in periods:
        follows = period.quarters_back and each and periods[len(each) - 1].year  # "Q2 2023 on the three months before"
        readings = _readings(period, catalogue, each[-1][0] if follows else shape if period.year else focus, year)
        readings = _as_worded(readings, period, question, catalogue, has_year=bool(period.year or year))
        is_supposed = readings[0].ordinal > catalogue.latest.ordinal and _supposes(question)
        each.append([*readings, in_focus, catalogue.latest] if period.in_passing or is_supposed else readings)
    if len({readings[0].months for readings in each}) > 1 and WORKING_OUT.search(" ".join(question.words)):
        # "Nine months, as the year less Q4" is answered by either side.
        each = [[*readings, *(other[0] for other in each)] for readings in each]
    return tuple(tuple(dict.fromkeys(readings)) for readings in each)


def _supposes(question: Question) -> bool:
    """A what-if about a year to come starts from a year that is reported."""
    return not SUPPOSING.isdisjoint(question.words) or any(number.unit == RATIO for number in question.amounts)


def _as_worded(
    readings: list[When], period: NamedPeriod, question: Question, catalogue: Catalogue, has_year: bool
) -> list[When]:
    """With the readings that the rest of the question allows."""
    first, latest = readings[0], catalogue.latest
    if period.is_an_undated_start:
        closed = first.opening()
        return [When(closed.year) if closed.quarter == 4 else closed, *readings]
    if period.year and not period.has_length and not period.month:
        part = readings[-1]
        if part.months < 12 and not SAME.isdisjoint(question.words):
            # In "the same period of 2021" the year may be the calendar's.
            ahead = 0 if period.fiscal else latest.year - _last_day(catalogue).year
            return [part, part.years_back(-ahead), first]
        return [*readings, When(period.year, 4, 3)] if question.periods.by_quarter else readings
    is_relative = period.years_back or period.quarters_back
    if first.months < 12 and not (has_year or period.month or is_relative):
        newest = _readings(period, catalogue, latest, None)[0]
        if period.current:
            readings = [newest, *readings]
        elif any(question.terms) or len(question.words) > FRAGMENT:
            readings = [*readings, newest]
        readings = [*readings, newest.years_back()] if first.ordinal > latest.ordinal else readings
    if first.months < 12 and not LEFT_OVER.isdisjoint(question.words):
        # What is left for a period comes from a longer one.
        longer = first.to_date() if first.to_date() != first else first.quarters_back(-1).to_date()
        readings = [*readings, longer, When(first.year)]
    return readings


def _readings(period: NamedPeriod, catalogue: Catalogue, focus: When, other_year: int | None) -> list[When]:
    if period.years_back or period.quarters_back:
        return _earlier(period, catalogue, focus, other_year)
    if period.month:
        return _dated(period, catalogue)
    latest = catalogue.latest
    if period.trailing:
        return [When(period.year or latest.year, period.quarter or latest.quarter)]
    if period.months == 12 and not period.year and not period.quarter:
        finished = focus.year if focus.ordinal + 4 - focus.quarter <= latest.ordinal else focus.year - 1
        years = [When(finished), When(focus.year), When(latest.year), *([When(other_year)] if other_year else [])]
        return [*years, focus] if focus.months == 12 else years
    year = period.year or other_year or focus.year
    quarter = period.quarter or (focus.quarter if focus.months < 12 else latest.quarter)
    if period.to_date:
        return [When(year, quarter, 3 * quarter)]
    if period.months == 3 or period.quarter:
        return [When(year, quarter, period.months or 3)]
    if period.months:
        alike = [When(year, focus.quarter, focus.months)] if focus.months == period.months < 12 else []
        return [When(year, period.months // 3, period.months), *alike]
    return [When(year), When(year, focus.quarter, focus.months)]


def _earlier(period: NamedPeriod, catalogue: Catalogue, focus: When, other_year: int | None) -> list[When]:
    if back := period.quarters_back:
        end = focus.quarters_back(back)
        closing = When(end.year) if end.quarter == 4 else end
        as_long = When(end.year, end.quarter, 3 * abs(back))
        return [as_long, closing] if focus.months == as_long.months else [closing, as_long]
    if not period.has_length:
        return [focus.years_back(period.years_back)]
    unmoved = _readings(replace(period, years_back=0), catalogue, focus, other_year)[0]
    if period.months == 12 and not period.quarter and not period.trailing:
        before = When((other_year or focus.year) - period.years_back)
        return [unmoved, before] if period.maybe_not_back else [before]
    before = unmoved.years_back(period.years_back)
    return [before, unmoved] if period.maybe_not_back else [before]


def _last_day(catalogue: Catalogue) -> date:
    profile, latest = catalogue.reports[0].profile.period, catalogue.latest
    return profile.end if profile and profile.end else date(max(latest.year, 1900), 3 * latest.quarter, 28)


def _dated(period: NamedPeriod, catalogue: Catalogue) -> list[When]:
    assert period.month
    if period.day_or_year:
        on_the_day = replace(period, year=None, day_or_year=False)
        by_day, by_year = (
            _dated(on_the_day, catalogue),
            _dated(replace(on_the_day, year=period.year, day=None), catalogue),
        )
        closes_a_period = any((end.month, end.day) == (period.month, period.day) for end in _closing_days(catalogue))
        return [*by_day, *by_year] if closes_a_period else [*by_year, by_day[0]]
    if period.year:
        years = (period.year, period.year - 1, period.year + 1) if period.fiscal else (period.year,)
        ways = [_ending_in(year, period, catalogue) for year in years]
        return next((readings for readings in ways if readings[0].year == period.year), ways[0])
    last = _last_day(catalogue)
    year = last.year - (period.month > last.month)
    past, months_after = _ending_in(year, period, catalogue), (period.month - last.month) % 12
    if period.has_length or not 0 < months_after <= MONTHS_FORESEEN:
        return past
    coming = sorted(_ending_in(year + 1, period, catalogue), key=lambda when: when.ordinal <= catalogue.latest.ordinal)
    return [*coming, *past] if months_after <= MONTHS_TO_FILE and not period.day else [*past, *coming]


def _closing_days(catalogue: Catalogue) -> list[date]:
    """Those of the reports' own periods and of the balances before them, and not of any dated event."""
    last = _last_day(catalogue)
    return [
        end for end, when in catalogue.period_ends.items() if end == last or (when.quarter == 4 and when.months > 3)
    ]


def _ending_in(calendar_year: int, period: NamedPeriod, catalogue: Catalogue) -> list[When]:
    assert period.month
    first_day = date(min(max(calendar_year, 1), MAXYEAR - 1), min(period.month, 12), 1)  # a day may run into the next
    asked, latest = first_day + timedelta((period.day or 28) - 1), catalogue.latest
    days_back = (_last_day(catalogue) - asked).days
    known = catalogue.period_ends.get(asked)
    year, quarter, _ = known or latest.quarters_back(round(days_back / DAYS_PER_QUARTER))
    if period.months or period.to_date:
        return [When(year, quarter, period.months or 3 * quarter)]
    to_date, last_quarter = When(year, quarter, 3 * quarter), When(year, quarter, 3)
    readings = [to_date, last_quarter] if quarter == 4 else [last_quarter, to_date]
    if period.day:
        return readings
    # "In June 2021" may date an event in that quarter or that year, fiscal or calendar.
    around = latest.quarters_back(math.floor((days_back + SAME_CLOSE_DAYS) / DAYS_PER_QUARTER))
    return [*readings, around, When(year), When(asked.year)]
