"""Dates and periods as printed, and their place in a company's fiscal calendar."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from index.report import Period

_MONTH_NAMES = (
    "january jan janvier", "february feb février", "march mar mars", "april apr avril", "may mai", "june jun juin",
    "july jul juillet", "august aug août", "september sept sep septembre", "october oct octobre",
    "november nov novembre", "december dec décembre déc",
)  # fmt: skip
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![a-zé])"
_YEAR = r"(?:19[5-9]\d|20\d\d)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_NTH = r"(?: ?(?:st|nd|rd|th))?"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_ORDINAL = "|".join(_ORDINALS)
_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "thirteen": 13, "fourteen": 14, "sixteen": 16,
           "twenty-four": 24, "twenty-six": 26, "thirty-six": 36, "thirty-nine": 39, "fifty-two": 52,
           "fifty-three": 53}  # fmt: skip
_COUNT = rf"(?:{'|'.join(_COUNTS)}|\d\d?)"
# Matched against lower-case text. A footnote digit may be glued to a year.
DATE = re.compile(
    r"(?<![\w$£€.,])(?:"
    rf"(?P<day1>{_DAY}){_NTH}[ -]?(?P<month1>{MONTH})(?: ?[.,]? ?-?(?P<year1>{_YEAR})|-(?P<short1>\d\d)\b)?"
    rf"|(?P<month2>{MONTH})(?: ?\.)? ?(?P<day2>{_DAY}){_NTH}(?: ?,? ?(?P<year2>{_YEAR})|(?![\d%]|[.,]\d))"
    rf"|(?P<month3>{MONTH})(?:(?: ?[.,])?[ -](?P<year3>{_YEAR})|-(?P<short3>\d\d)\b)"
    rf"|(?P<iso>{_YEAR})-(?P<month4>0\d|1[012])-(?P<day4>{_DAY})\b"
    rf"|(?P<first>{_DAY})(?P<by>[./-])(?P<second>{_DAY})(?P=by)(?P<year5>{_YEAR}|\d\d\b)"
    rf"|(?:q(?P<q1>[1-4])|(?P<q2>[1-4])q|h(?P<h1>[12])|(?P<h2>[12])h)(?:[ '’-]*(?:fy ?)?(?P<year6>{_YEAR}|\d\d\b)|\b)"
    rf"|fy ?['’]?(?P<year7>{_YEAR}|\d\d\b)(?![-/]\d)"
    rf"|(?:fy ?)?(?P<year8>{_YEAR})(?: ?[-–/] ?(?P<to>{_YEAR}|\d\d\b)|(?:[1-9]\b)?(?![\d%]|[.,]\d{{3}}\b|\.\d))"
    r")"
)
LENGTH = re.compile(
    rf"\b(?:(?:(?P<other>{_COUNT})-? and (?:the )?)?(?P<count>{_COUNT})[ -](?:fiscal )?(?P<unit>month|week|mois)s?"
    rf"|(?P<ordinal>{_ORDINAL})[ -](?:fiscal )?(?P<part>quarter|qtr|half)"
    r"|(?P<ytd>year[ -]to[ -]date|ytd)|(?P<half>half[ -]year|semestre)|(?P<quarter>quarters?|qtr|trimestre)"
    r"|(?P<year>years?[ -]end(?:ed|ing)|(?:full|fiscal|total|the)[ -]years?(?![ -]end\b)|exercice|^(?:year"
    r"|annual)\b))\b"
)
_INSTANT = re.compile(r"\b(?:as (?:of|at|on)|at|balances?)\b")
_ENDED = re.compile(r"\b(?:ended|ending|during)\b")
_BARE_ORDINAL = re.compile(rf"(?:^|\d |quarters? )({_ORDINAL})(?: \d{{4}})?$")
WEEKS_PER_MONTH = 52 / 12
DAYS_PER_QUARTER = 365.25 / 4
YEAR_END_DRIFT = timedelta(days=10)  # a year of 52 or 53 weeks ends up to a week either side of its usual date
QUARTER_DRIFT = 0.3  # of a quarter: twelve-week quarters end up to 25 days early


class When(NamedTuple):
    """As much of a period as one piece of text gives."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int | None = None
    quarter: int | None = None
    flow: bool = False  # it covers a span, of a length not given

    def over(self, wider: "When") -> "When":
        """With its gaps filled from text that covers more of the table."""
        # A date that belongs to another year or quarter says nothing of this one.
        unrelated = bool(self.quarter) or (None not in (self.year, wider.year) and self.year != wider.year)
        dated = self if self.month or unrelated else wider
        months = self.months
        if months is None and not (wider.months == 0 and (self.flow or (unrelated and not self.month))):
            months = wider.months
        quarter = self.quarter or (wider.quarter if months == wider.months else None)
        return When(self.year or wider.year, dated.month, dated.day, months, quarter, self.flow or wider.flow)


def read_date(found: re.Match[str]) -> When:
    if printed := found["year8"]:
        year = int(printed)
        if not found["to"]:
            return When(year)
        # "2018-19" is one fiscal year, named for its end; "2020-2024" is no single period.
        return When(year + 1) if int(found["to"]) % 100 == (year + 1) % 100 and len(found["to"]) == 2 else When()
    if found["year7"]:
        return When(_whole_year(found["year7"]))
    if found["iso"]:
        return When(int(found["iso"]), int(found["month4"]) or None, int(found["day4"]))
    if found["by"]:
        day, month = int(found["first"]), int(found["second"])
        if month > 12 or (found["by"] == "/" and day <= 12):
            day, month = month, day
        return When(_whole_year(found["year5"]), month, day) if month <= 12 else When()
    if quarter := found["q1"] or found["q2"]:
        return When(_whole_year(found["year6"]), months=3, quarter=int(quarter))
    if half := found["h1"] or found["h2"]:
        return When(_whole_year(found["year6"]), months=6, quarter=2 * int(half))
    printed = found["year1"] or found["year2"] or found["year3"] or found["short1"] or found["short3"]
    days = found["day1"] or found["day2"]
    month = MONTHS[found["month1"] or found["month2"] or found["month3"]]
    return When(_whole_year(printed), month, int(days) if days else None)


def _whole_year(printed: str | None) -> int | None:
    if not printed:
        return None
    year = int(printed)
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def read_length(found: re.Match[str]) -> When:
    if found["count"]:
        count = _COUNTS.get(found["count"]) or int(found["count"])
        months = 3 * int(count / WEEKS_PER_MONTH / 3 + 0.5) if found["unit"] == "week" else count
        return When(months=months if 0 < months <= 18 and not found["other"] else None, flow=True)
    if found["ordinal"]:
        nth = _ORDINALS[found["ordinal"]]
        return When(months=6, quarter=min(4, 2 * nth)) if found["part"] == "half" else When(months=3, quarter=nth)
    return When(months=6 if found["half"] else 3 if found["quarter"] else 12 if found["year"] else None, flow=True)


def weeks_in(length: re.Match[str]) -> int:
    if length["unit"] == "week":
        return _COUNTS.get(length["count"]) or int(length["count"])
    return round((read_length(length).months or 0) * WEEKS_PER_MONTH)


@lru_cache(maxsize=1 << 14)
def read_when(text: str, first: bool = False) -> When:
    """What a header or title says. Where it names several periods, the first or else only what they share."""
    text = text.lower()
    dates = [read_date(found) for found in DATE.finditer(text)]
    lengths = [read_length(found) for found in LENGTH.finditer(text)]
    if ordinal := _BARE_ORDINAL.search(text):
        lengths.append(When(months=3, quarter=_ORDINALS[ordinal[1]]))
    if (first or " and " not in text) and len({when.months for when in lengths + dates if when.months}) > 1:
        lengths = [when for when in lengths if when.months != 12]  # "Fiscal Year 2020" over "First Quarter"
    values = [list(dict.fromkeys(filter(None, part))) for part in list(zip(*dates, *lengths, When(), strict=True))[:5]]
    year, month, day, months, quarter = (v[0] if len(v) == 1 or (v and first) else None for v in values)
    flow = bool(lengths or _ENDED.search(text))
    if not flow and months is None and _INSTANT.search(text) and dates:
        months = 0
    return When(year, month, day, months, quarter, flow)


def words_beside_period(text: str) -> list[str]:
    """The words of a label that are no part of a date or a length of time."""
    return re.findall(r"[^\W\d]{2,}", LENGTH.sub(" ", DATE.sub(" ", text.lower())))


def end_date(when: When) -> date | None:
    if not (when.year and when.month):
        return None
    last = monthrange(when.year, when.month)[1]
    return date(when.year, when.month, min(when.day or last, last))


@dataclass(frozen=True, slots=True)
class Calendar:
    """When a company's year ends, and what it calls it."""

    month: int = 12
    day: int = 31
    lag: int = 0  # 1 where the year that ends in January 2023 is called fiscal 2022
    annual: bool = True  # whether the report is on a whole year, so that a bare year means all of it
    quarter: int | None = None  # the one reported on
    known: bool = False  # whether the report says when its year ends

    def year_end(self, year: int) -> date:
        return date(year, self.month, min(self.day, monthrange(year, self.month)[1]))

    def place(self, end: date) -> tuple[int, int]:
        """The fiscal year and quarter in which a day falls."""
        year = next(y for y in range(end.year - 1, end.year + 2) if end <= self.year_end(y) + YEAR_END_DRIFT)
        quarters = (end - self.year_end(year - 1)).days / DAYS_PER_QUARTER
        nearest = round(quarters)
        return year - self.lag, max(
            1, min(4, nearest if abs(quarters - nearest) < QUARTER_DRIFT else int(quarters) + 1)
        )

    def period(self, when: When) -> Period | None:
        return _period(self, when)


@lru_cache(maxsize=1 << 12)
def _period(calendar: Calendar, when: When) -> Period | None:
    if when.year is None:
        return None
    months, end = when.months, end_date(when)
    if end is None:
        if months is None and when.flow and calendar.annual:
            months = 12
        quarter = when.quarter or {6: 2, 9: 3, 12: 4}.get(months or 0)
        if quarter is None and calendar.annual and not months:
            quarter = 4
        elif quarter is None and months == 3 and not calendar.annual:
            quarter = calendar.quarter
        return Period(when.year, when.year, months, quarter)
    if months is None and not when.flow:
        months = 0
    if not calendar.known and months in (None, 0, 12):
        return Period(when.year, when.year, months, 4 if months == 12 or end.month == 12 else None, end)
    fiscal_year, quarter = calendar.place(end)
    if when.quarter and quarter == 4 != when.quarter and months == 3:  # the date is the year's, over a quarter's column
        return Period(when.year, fiscal_year, months, when.quarter)
    if months is None:
        months = 3 * quarter  # "period ended" and "year to date" run from the start of the year
    return Period(when.year, fiscal_year, months, quarter, end)
