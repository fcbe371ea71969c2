"""A table's cells as facts."""

import re
from dataclasses import dataclass

from index.meaning.blocks import Grid
from index.meaning.figures import PERCENT_MARKS, Figure, parse_figure, scaled
from index.meaning.periods import Calendar, When, end_date, read_when
from index.meaning.scales import Stated
from index.meaning.sections import SECTION_JOINER, TOTAL, Line, lines_of, marker_of, names_period, tidy_label
from index.meaning.units import PER_SHARE_DECIMALS, Hints, Surroundings, hints_of, measure
from index.report import Fact, Labels, Location, Statement

_BALANCE = re.compile(
    r"(?:\w+ ){0,2}?(?:balances?|outstanding|(?:non-?|un)vested|exercisable|solde|situation|equity|amount|value)\b"
    r".{0,40}\d{4}|(?:as )?(?:at|of|on|au) .{0,24}\d{4}|.{0,80} (?:at|as of) \w+\.? \w+ ?,? \d{4}$",
    re.IGNORECASE,
)
_IN_PERCENT = re.compile(r"\bin percent|\(percent|\(%\)|as a percent(?:age)? of|percentages? of (?:total|net)|percentage point impact", re.IGNORECASE)
_CHANGE = re.compile(r"change|varian|increase|decrease|growth|∆|Δ|\bvs\b|versus", re.IGNORECASE)
_AWARDS = re.compile(r"\b(?:shares?|stock|options?|awards?|warrants?|rsus?|issued capital)\b", re.IGNORECASE)
_PREVIOUS = re.compile(r"(?:previous|prior|last) (?:year|period)$|précédent$|\bn-1$", re.IGNORECASE)
_FOR_YEAR = re.compile(r"\b(?:fiscal(?: year)?|FY|for|during|year) ?\d{4}$|\b(?:year|months|quarter) ended .{0,14}\d{4}$|^\d{4} [a-z]")
DAYS_PER_MONTH = 30.44


@dataclass(frozen=True, slots=True)
class Setting:
    """What the rest of the report says about a table."""

    calendar: Calendar
    currency: str
    decimal_comma: bool = False
    stated: Stated = Stated()
    caption: When = When()
    statement: Statement | None = None
    title: str = ""


def cell_facts(grid: Grid, block: int, setting: Setting) -> list[Fact]:
    lines = lines_of(grid.rows)
    figures = [[parse_figure(cell.text, setting.decimal_comma) for cell in line.row.cells] for line in lines]
    columns = [tidy_label(column) for column in grid.columns]
    column_hints = [hints_of(column, True) for column in columns]
    column_whens = [read_when(column, True) for column in columns]
    table_when = _table_when(grid, setting)
    signs = [figure.currency for row in figures for figure in row if figure and figure.currency]
    money = bool(signs or setting.stated.currency or setting.statement)
    about = _about(setting.title, grid.stub)
    decimals = [figure.decimals for row in figures for figure in row if figure and not figure.mark and not figure.nil]
    coarse = (setting.stated.money or 1) > 1 and 3 * sum(count < PER_SHARE_DECIMALS for count in decimals) > len(decimals)
    in_percent = not signs and (bool(_IN_PERCENT.search(setting.title)) or bool(hints_of(grid.stub).percent and not setting.stated.money))
    column_whens = _complete_years(columns, column_whens, table_when, setting.calendar)
    percent_above: dict[int, bool] = {}
    percent_below = _under_percent_totals(lines, figures)
    facts = []
    for line, row_figures, row_when in zip(lines, figures, _row_whens(lines), strict=True):
        section, marker = SECTION_JOINER.join(line.sections), marker_of(line.row)
        row_hints, section_hints = hints_of(line.label), _section_hints(line.sections)
        signed = any(figure and figure.currency for figure in row_figures)
        for cell, figure in zip(line.row.cells, row_figures, strict=True):
            if figure is None:
                continue
            at = cell.column
            _follow_percent(percent_above, at, figure, line, row_figures)
            around = Surroundings(
                row_hints, column_hints[at], section_hints, setting.stated, setting.currency, money,
                in_percent or percent_above.get(at, False) or (line.number, at) in percent_below, coarse, about, signed,
            )  # fmt: skip
            unit, scale = measure(figure, around)
            period = setting.calendar.period(_cell_when(column_whens[at], row_when, table_when, setting.statement))
            labels, location = Labels(line.label, columns[at], section, marker), Location(grid.page, cell.bbox)
            value = scaled(figure.number, scale)
            place = (line.number, at)
            facts.append(
                Fact("cell", value, cell.text, scale, unit, period, labels, location, block, place, ocr=grid.ocr)
            )
    return facts


def _follow_percent(above: dict[int, bool], at: int, figure: Figure, line: Line, row: list[Figure | None]) -> None:
    """Reports print a percent sign on the first figure of a run only, as they do a currency sign."""
    if figure.currency:
        above[at] = False
    elif figure.mark in PERCENT_MARKS:
        # A whole row of percentages amid amounts is a margin; it says nothing of the rows below.
        mixed = any(other and not other.mark and not other.nil for other in row)
        above[at] = above.get(at, True) or line.opens or (mixed and not hints_of(line.label).rate)
    elif figure.nil:
        return
    elif at not in above or abs(figure.number) >= 1000:
        above[at] = False
    elif line.opens and not any(other and other.mark for other in row) and hints_of(line.sections[-1]).stated.money:
        above[at] = False


def _under_percent_totals(lines: list[Line], figures: list[list[Figure | None]]) -> set[tuple[int, int]]:
    """Some tables print the sign on a section's total alone. The figures that add up to it are percentages too."""
    places = set()
    runs: dict[int, list[tuple[int, float]]] = {}
    for line, row in zip(lines, figures, strict=True):
        if line.opens:
            runs.clear()
        for cell, figure in zip(line.row.cells, row, strict=True):
            run = runs.setdefault(cell.column, [])
            if figure and not figure.mark and not figure.currency:
                run.append((line.number, figure.number))
                continue
            if figure and figure.mark == "%" and len(run) > 1 and TOTAL.match(line.label):
                if abs(sum(number for _, number in run) - figure.number) <= 1.5 / 10**figure.decimals:
                    places |= {(number, cell.column) for number, _ in run}
            run.clear()
    return places


def _complete_years(columns: list[str], whens: list[When], table: When, calendar: Calendar) -> list[When]:
    """What a column's header leaves to its neighbours: "previous year", "change", or the quarter of a bare year."""
    years = sorted({when.year for when in whens if when.year})
    current = next((when for when in (*whens, table) if when.year), When())
    completed = []
    for column, when in zip(columns, whens, strict=True):
        if _CHANGE.search(column):  # belongs to the later of the two periods
            named = [int(year) for year in re.findall(r"\b(?:19|20)\d\d\b", column)]
            if len(named) > 1:
                when = when._replace(year=max(named))
            elif not named:
                when = when.over(_later_compared(len(completed), columns, whens))
        elif _PREVIOUS.search(column) and current.year and when.year in (None, current.year):
            when = when.over(current)._replace(year=current.year - 1)
        elif len(years) == 2 and not calendar.annual and when == When(when.year) and not any(table[1:5]):
            when = when._replace(quarter=calendar.quarter)
        completed.append(when)
    return completed


def _about(title: str, stub: str) -> Hints:
    return hints_of(title)._replace(shares=bool(_AWARDS.search(title)), count=hints_of(stub).count)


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


def _section_hints(sections: tuple[str, ...]) -> Hints:
    """The innermost sub-heading that says anything, with the scale of any."""
    silent = hints_of("")
    chosen, stated = silent, Stated()
    for name in sections:
        hints = hints_of(name)
        stated = hints.stated.over(stated)
        if hints.percent or hints.per_share or hints.shares or hints.count or hints.stated.money:
            chosen = hints
    return chosen if chosen.stated == stated else chosen._replace(stated=stated)


def _table_when(grid: Grid, setting: Setting) -> When:
    return read_when(grid.stub).over(setting.caption)


def _cell_when(column: When, row: When, table: When, statement: Statement | None) -> When:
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


def _row_whens(lines: list[Line]) -> list[When]:
    """The period that each row has from its label, its section, or the balances between which it stands."""
    whens = []
    balances = []
    for at, line in enumerate(lines):
        when = When()
        for name in line.sections:
            if names_period(name) or _BALANCE.match(name) or read_when(name).flow:
                when = read_when(name).over(when)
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
    return whens
