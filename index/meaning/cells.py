"""A table's cells as facts."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from index.meaning.blocks import Grid
from index.meaning.figures import PERCENT_MARKS, Figure, is_year, parse_figure, scaled
from index.meaning.periods import Calendar, When, read_when, words_beside_period
from index.meaning.scales import Stated
from index.meaning.sections import SECTION_JOINER, TOTAL, Line, lines_of, marker_of, tidy_label
from index.meaning.table_periods import cell_when, column_whens, dated_quarter, row_whens
from index.meaning.tie_out import footing_cells
from index.meaning.units import (
    LARGEST_BARE_PERCENT,
    PER_SHARE_DECIMALS,
    Hints,
    Surroundings,
    Traits,
    counts_things,
    hints_of,
    measure,
)
from index.report import NUMBER, Fact, Labels, Location, Statement

Figures = list[list[Figure | None]]  # for each line, its cells; None for a range or the like

_IN_PERCENT = re.compile(
    r"\bin percent|\(percent|\(%\)|as a percent(?:age)? of|percentages? of (?:total|net)|percentage point impact",
    re.IGNORECASE,
)
_OF_YEARS = re.compile(r"matur|\bdue\b|expir|\bsince\b|\byear (?:of|built|opened|acquired)", re.IGNORECASE)
_GROWTH = re.compile(r"% ?change|growth", re.IGNORECASE)
_DRIVER = re.compile(r"impact|effect|pric(?:e|ing)|volume|\bmix\b|currenc|exchange|acquisition", re.IGNORECASE)
_IDENTIFIER = re.compile(r"0\d+")
_AWARDS = re.compile(r"\b(?:shares?|stock|options?|awards?|warrants?|rsus?|issued capital)\b", re.IGNORECASE)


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
    table_when = read_when(grid.stub).over(setting.caption)
    whens = column_whens(columns, table_when, setting.calendar)
    traits = _traits(grid, lines, figures, setting)
    percentages = _percentages(grid, lines, figures, setting)
    signs = [any(figure and figure.currency for figure in row) for row in figures]
    first_signed = lines[signs.index(True)].number if any(signs) and not setting.statement else 0
    of_years = {at for at, column in enumerate(columns) if _OF_YEARS.search(column) and not _has_amounts(grid, at)}
    facts = []
    for line, row, signed, row_when in zip(lines, figures, signs, row_whens(lines, setting.statement), strict=True):
        section, marker = SECTION_JOINER.join(line.sections), marker_of(line.row)
        row_hints, section_hints = hints_of(line.label), _section_hints(line.sections)
        for (at, printed, bbox), figure in zip(line.row.cells, row, strict=True):
            if figure is None or _IDENTIFIER.fullmatch(printed):
                continue
            place = (line.number, at)
            hints = row_hints, column_hints[at], section_hints
            around = Surroundings(*hints, traits, percentages.get(place, 0.0), line.number < first_signed, signed)
            unit, scale = (NUMBER, 1.0) if at in of_years and is_year(printed) else measure(figure, around)
            when = dated_quarter(whens[at], row_when, table_when, setting.calendar)
            period = setting.calendar.period(when or cell_when(whens[at], row_when, table_when, setting.statement))
            labels, where = Labels(line.label, columns[at], section, marker), Location(grid.page, bbox)
            value = scaled(figure.number, scale)
            facts.append(Fact("cell", value, printed, scale, unit, period, labels, where, block, place, ocr=grid.ocr))
    return _without_false_totals(facts, lines)


def _has_amounts(grid: Grid, column: int) -> bool:
    texts = (cell.text for row in grid.rows for cell in row.cells if cell.column == column and not is_year(cell.text))
    return any(figure and not figure.nil for figure in map(parse_figure, texts))


def _traits(grid: Grid, lines: list[Line], figures: Figures, setting: Setting) -> Traits:
    cells = [figure for row in figures for figure in row if figure]
    decimals = [figure.decimals for figure in cells if not figure.mark and not figure.nil]
    is_scaled = (setting.stated.money or 1) > 1
    return Traits(
        stated=setting.stated,
        currency=setting.currency,
        money=bool(setting.stated.currency or setting.statement or any(figure.currency for figure in cells)),
        coarse=is_scaled and 3 * sum(count < PER_SHARE_DECIMALS for count in decimals) > len(decimals),
        per_share_title=hints_of(setting.title).per_share,
        per_share_rows=any(hints_of(line.label).per_share for line in lines),
        per_share_columns=any(hints_of(tidy_label(column), True).per_share for column in grid.columns),
        of_awards=bool(_AWARDS.search(setting.title)),
        of_things=hints_of(grid.stub).counts or counts_things(setting.title),
    )


def _percentages(grid: Grid, lines: list[Line], figures: Figures, setting: Setting) -> dict[tuple[int, int], float]:
    """The scale, by place, of figures that are percentages or basis points though the mark is printed elsewhere."""
    announced = _IN_PERCENT.search(setting.title) or (hints_of(grid.stub).percent and not setting.stated.money)
    everywhere = announced and not any(figure and figure.currency for row in figures for figure in row)
    places = dict.fromkeys(_under_percent_totals(lines, figures), 0.01)
    above: dict[int, float] = {}
    seen: dict[int, list[Figure]] = defaultdict(list)
    drivers = _drivers_of_growth(grid, figures)
    for line, row in zip(lines, figures, strict=True):
        for cell, figure in zip(line.row.cells, row, strict=True):
            if figure and (figure.mark or not figure.nil):
                stands_apart = _stands_apart(figure, seen[cell.column][-2:]) and not hints_of(line.label).rate
                above[cell.column] = 0.0 if stands_apart else _scale_of_run(above.get(cell.column), figure, line, row)
                seen[cell.column].append(figure)
            if everywhere or above.get(cell.column) or cell.column in drivers:
                places[line.number, cell.column] = above.get(cell.column) or 0.01
    return places


def _stands_apart(figure: Figure, before: list[Figure]) -> bool:
    """Where each percentage has its own sign, a figure with no sign and other decimals is something else."""
    signed_alike = len(before) > 1 and all(other.mark == "%" and not other.nil for other in before)
    return signed_alike and not figure.mark and all(other.decimals != figure.decimals for other in before)


def _drivers_of_growth(grid: Grid, figures: Figures) -> set[int]:
    """The columns that split a growth rate into points of price, volume and currency, and print no sign."""
    cells = [figure for row in figures for figure in row if figure]
    has_amounts = any(figure.currency or (not figure.mark and abs(figure.number) >= 100) for figure in cells)
    rates = sum(bool(_GROWTH.search(column)) for column in grid.columns)
    if has_amounts or not any(figure.mark == "%" for figure in cells):
        return set()
    drivers = {at: words_beside_period(column) for at, column in enumerate(grid.columns) if _DRIVER.search(column)}
    # Two years' volumes beside one rate are what grew, and no part of the growth.
    return {at for at, words in drivers.items() if [*drivers.values()].count(words) <= rates}


def _scale_of_run(above: float | None, figure: Figure, line: Line, row: list[Figure | None]) -> float:
    """Reports print a percent sign on the first figure of a run only, as they do a currency sign. 0 ends the run."""
    if figure.mark in PERCENT_MARKS:
        # A whole row of percentages amid amounts is a margin; it says nothing of the rows below.
        mixed = any(other and not other.mark and not other.nil for other in row)
        starts_run = above != 0 or line.opens or (mixed and not hints_of(line.label).rate)
        return PERCENT_MARKS[figure.mark] if starts_run else 0.0
    if not above or figure.currency or abs(figure.number) * above >= LARGEST_BARE_PERCENT * 0.01:
        return 0.0
    amounts_begin = line.opens and hints_of(line.sections[-1]).stated.money and not any(f and f.mark for f in row)
    return 0.0 if amounts_begin else above


def _under_percent_totals(lines: list[Line], figures: Figures) -> set[tuple[int, int]]:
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
            added = sum(number for _, number in run)
            is_total = len(run) > 1 and TOTAL.match(line.label)
            if figure and figure.mark == "%" and is_total and abs(added - figure.number) <= 1.5 / 10**figure.decimals:
                places |= {(number, cell.column) for number, _ in run}
            run.clear()
    return places


def _section_hints(sections: tuple[str, ...]) -> Hints:
    """The innermost sub-heading that says anything, with the scale of any."""
    silent = hints_of("")
    chosen, stated = silent, Stated()
    for name in sections:
        hints = hints_of(name)
        stated = hints.stated.over(stated)
        if hints.percent or hints.per_share or hints.shares or hints.counts or hints.stated.money:
            chosen = hints
    return chosen if chosen.stated == stated else chosen._replace(stated=stated)


def _without_false_totals(facts: list[Fact], lines: list[Line]) -> list[Fact]:
    """A row with no label keeps the name of a total only if it adds up."""
    guessed = {line.number for line in lines if not line.row.label and not line.opens and TOTAL.match(line.label)}
    if guessed:
        guessed -= {facts[at].place[0] for at in footing_cells(facts)}
    return (
        [replace(f, labels=replace(f.labels, row="")) if f.place[0] in guessed else f for f in facts]
        if guessed
        else facts
    )
