"""The period of each cell of a table, from its column, its row and the table as a whole."""

import re

from index.meaning.periods import Calendar, When, end_date, read_when
from index.meaning.sections import Line, names_period
from index.report import Statement

FEWEST_MOVEMENTS = 3  # rows under the last balance; fewer are memo lines for the same date
FEWEST_SCHEDULED_YEARS = 4  # as columns; with fewer, a dated total is one year of a comparison
DAYS_PER_MONTH = 30.44
_BALANCE = re.compile(
    r"(?:\w+ ){0,2}?(?:balances?|outstanding|(?:non-?|un)vested|exercisable|solde|situation|equity|amount|value)\b"
    r".{0,40}\d{4}|(?:as )?(?:at|of|on|au) .{0,24}\d{4}|.{0,80} (?:at|as of) \w+\.? \w+ ?,? \d{4}$"
    r"|[a-z ]{3,30}[-–—] ?(?:[a-z]+\.? \d\d? ?,|\d\d? [a-z]+) \d{4}$",
    re.IGNORECASE,
)
_FOR_YEAR = re.compile(
    r"\b(?:fiscal(?: year)?|FY|for|during|year) ?\d{4}$|\b(?:year|months|quarter) ended .{0,14}\d{4}$|^\d{4} [a-z]"
)
_PREVIOUS = re.compile(r"(?:previous|prior|last) (?:year|period)$|précédent$|\bn-1$", re.IGNORECASE)
_CHANGE = re.compile(r"change|varian|increase|decrease|growth|∆|Δ|\bvs\b|versus", re.IGNORECASE)
_COMPARED = re.compile(r"(?:fiscal )?(\d{4}) (?:compared (?:to|with)|vs\.?|versus) (?:fiscal )?(\d{4})", re.IGNORECASE)
_SHARE_OF = re.compile(r"(?:%|percent(?:age)?) of\b", re.IGNORECASE)


def cell_when(column: When, row: When, table: When, statement: Statement | None) -> When:
    if column.year and not (row.year and row.month and not column.month and abs(row.year - column.year) <= 1):
        when = column.over(row._replace(year=None) if row.quarter or row.months else When())
    else:
        when = column.over(row) if column.quarter or column.months else row.over(column)
    if when.year and when.year != table.year and when.month is None and not column.year and not row.flow:
        table = When()  # a schedule by year, under the date on which it was drawn up
    when = when.over(table)
    if statement == "balance":
        return when._replace(months=0, flow=False)
    if statement in ("income", "cash_flow", "comprehensive_income") and not when.months:
        return when._replace(months=None, flow=True)
    return when


def dated_quarter(column: When, row: When, table: When, calendar: Calendar) -> When | None:
    """ "Quarter ended September 30" over "Fiscal 2024" may be in calendar 2023."""
    is_quarter = (column.months or table.months) == 3 and row.months in (None, 12)
    if not (is_quarter and column.month and row.year and calendar.known) or column.year or row.month:
        return None
    dated = (column._replace(year=row.year + shift, months=3, flow=True) for shift in (0, -1, 1))
    return next((when for when in dated if (end := end_date(when)) and calendar.place(end)[0] == row.year), None)


def column_whens(columns: list[str], table: When, calendar: Calendar) -> list[When]:
    """What a column's header leaves to its neighbours: "previous year", "change", or the quarter of a bare year."""
    whens = [read_when(column, True) for column in columns]
    years = sorted({when.year for when in whens if when.year})
    current = next((when for when in (*whens, table) if when.year), When())
    completed: list[When] = []
    totals = [column for column in columns if "total" in column.lower()]
    for column, when in zip(columns, whens, strict=True):
        if _CHANGE.search(column):  # belongs to the later of the two periods
            named = [int(year) for year in re.findall(r"\b(?:19|20)\d\d\b", column)]
            if len(named) > 1:
                when = when._replace(year=max(named))
            elif not named:
                when = when.over(_later_compared(len(completed), columns, whens))
        elif totals == [column] and len(years) >= FEWEST_SCHEDULED_YEARS and when == When(years[-1]):
            when = When()  # a schedule's total is of no one year
        elif not when.year and completed and _SHARE_OF.search(column):
            when = when.over(completed[-1])
        elif not any(when) and not table.year and len(set(filter(any, whens))) == 1 and whens[0].month:
            when = whens[0]  # a total at a date, and its parts beside it
        elif _PREVIOUS.search(column) and current.year and when.year in (None, current.year):
            when = when.over(current)._replace(year=current.year - 1)
        elif len(years) == 2 and not calendar.annual and when == When(when.year) and not any(table[1:5]):
            when = when._replace(quarter=calendar.quarter)
        completed.append(when)
    return completed


def _later_compared(at: int, columns: list[str], whens: list[When]) -> When:
    """A change is between the two periods before it, or, where changes and periods alternate, those either side."""
    dated = [n for n, when in enumerate(whens) if when.year and not _CHANGE.search(columns[n])]
    before, after = ([whens[n] for n in dated if (n < at) == side] for side in (True, False))
    first_change = next(n for n, column in enumerate(columns) if _CHANGE.search(column))
    leading = list(dict.fromkeys(whens[n] for n in dated if n < first_change))
    pair = before[-1:] + after[:1] if len(leading) == 1 else list(dict.fromkeys(before))[-2:]
    if len(pair) < 2 or len(leading) > 2 or whens[at].months not in (None, pair[0].months):
        return When()
    return max(pair, key=lambda when: (when.year, when.month or 0, when.quarter or 0))


def row_whens(lines: list[Line], statement: Statement | None) -> list[When]:
    """The period that each row has from its label, its section, or the balances between which it stands."""
    whens = []
    balances = []
    for at, line in enumerate(lines):
        when = When()
        for name in line.sections:
            if names_period(name) or _BALANCE.match(name) or read_when(name).flow:
                when = read_when(name).over(when)
            elif compared := _COMPARED.fullmatch(name):
                when = When(max(map(int, compared.groups())), flow=True)
        if _BALANCE.match(line.label) and read_when(line.label).year and " due " not in line.label:
            when = read_when(line.label)._replace(months=0, flow=False)
            balances.append(at)
        elif names_period(line.label):
            own = read_when(line.label)
            when = own.over(when)
            if own.day and not own.flow and own.months is None and not line.sections:
                balances.append(at)
        elif _FOR_YEAR.search(line.label) and not when.year:
            when = read_when(line.label)._replace(flow=True)
        whens.append(when)
    for opening, closing in zip(balances, balances[1:], strict=False):
        start, end = end_date(whens[opening]), end_date(whens[closing])
        months = round((end - start).days / DAYS_PER_MONTH) if start and end else 12
        if months > 0:
            months = 3 * round(months / 3) or months
            for at in range(opening + 1, closing):
                whens[at] = whens[closing]._replace(months=months, flow=True)
    if statement == "equity" and balances and all(whens[at].month == whens[balances[0]].month for at in balances):
        # The statement may be cut between pages in the middle of a year.
        first, last = (whens[at]._replace(months=12, flow=True) for at in (balances[0], balances[-1]))
        whens[: balances[0]] = [when if when.year else first for when in whens[: balances[0]]]
        if len(balances) > 1 and last.year and len(whens) - balances[-1] > FEWEST_MOVEMENTS:
            following = last._replace(year=last.year + 1)
            whens[balances[-1] + 1 :] = [when if when.year else following for when in whens[balances[-1] + 1 :]]
    return whens
