"""Resolves the periods that a question names against a company's fiscal calendar."""

from datetime import MAXYEAR, date, timedelta

from assistant.catalogue.catalogue import Catalogue
from assistant.language.periods import NamedPeriod
from assistant.language.question import Question
from assistant.when import When
from index.meaning.periods import DAYS_PER_QUARTER

Readings = tuple[When, ...]  # the plainest first


def resolve(question: Question, catalogue: Catalogue, focus: When) -> tuple[Readings, ...]:
    """What a period leaves open comes from another in the question ("Q1 and Q2 2023"), else from `focus`."""
    periods = question.periods.periods
    if catalogue.latest.months == 12 and any(question.terms) and all(period.year for period in periods):
        focus = When(focus.year)  # a new item with a bare year means all of that year, whatever came before
    dated = [period for period in periods if period.year and not period.month]
    year = dated[-1].year if dated else None
    lengths = [period for period in periods if period.quarter or period.months]
    shape = _readings(lengths[0], catalogue, focus, year)[0] if lengths else focus
    return tuple(
        tuple(dict.fromkeys(_readings(period, catalogue, shape if period.year else focus, year))) for period in periods
    )


def _readings(period: NamedPeriod, catalogue: Catalogue, focus: When, other_year: int | None) -> list[When]:
    if period.years_back:
        return [focus.years_back(period.years_back)]
    if period.month:
        return _ending_on(period, catalogue)
    latest = catalogue.latest
    if period.trailing:
        return [When(period.year or latest.year, period.quarter or latest.quarter)]
    if period.months == 12 and not period.year and not period.quarter:
        finished = focus.year if focus.ordinal + 4 - focus.quarter <= latest.ordinal else focus.year - 1
        return [When(finished), When(focus.year), When(latest.year), *([When(other_year)] if other_year else [])]
    year = period.year or other_year or focus.year
    quarter = period.quarter or (focus.quarter if focus.months < 12 else latest.quarter)
    if period.to_date:
        return [When(year, quarter, 3 * quarter)]
    if period.months == 3 or period.quarter:
        return [When(year, quarter, period.months or 3)]
    if period.months:
        return [When(year, period.months // 3, period.months)]
    return [When(year), When(year, focus.quarter, focus.months)]


def _ending_on(period: NamedPeriod, catalogue: Catalogue) -> list[When]:
    assert period.month
    profile = catalogue.reports[0].profile.period
    latest = catalogue.latest
    anchor = profile.end if profile and profile.end else date(max(latest.year, 1900), 3 * latest.quarter, 28)
    year = min(period.year or anchor.year - (period.month > anchor.month), MAXYEAR - 1)  # a day may run into the next
    asked = date(year, min(period.month, 12), 1) + timedelta((period.day or 28) - 1)
    known = catalogue.period_ends.get(asked)
    year, quarter, _ = known or latest.quarters_back(round((anchor - asked).days / DAYS_PER_QUARTER))
    if period.months or period.to_date:
        return [When(year, quarter, period.months or 3 * quarter)]
    to_date, last_quarter = When(year, quarter, 3 * quarter), When(year, quarter, 3)
    readings = [to_date, last_quarter] if quarter == 4 else [last_quarter, to_date]
    # "In June 2021" may date an event in that year, fiscal or calendar.
    return readings if period.day else [*readings, When(year), When(asked.year)]
