"""A page that is given as text, such as a benchmark's, read with the same rules as a PDF."""

import hashlib
import re
from collections.abc import Sequence

from index.meaning.blocks import NO_BOX, Cell, Grid, Row, Text
from index.meaning.cells import Setting, cell_facts
from index.meaning.figures import is_year, parse_figure
from index.meaning.periods import Calendar, read_when, words_beside_period
from index.meaning.prose import ProseSetting, prose_facts
from index.meaning.scales import Stated, stated_scale
from index.meaning.tie_out import tie_out
from index.report import Location, Passage, Profile, Report, Table

CURRENCY = "USD"
CAPTION_SENTENCES = 2  # the scale is often a sentence of its own, after the one that introduces the table
_AMOUNT_AT_END = re.compile(r"\$ ?\d[\d,.]*(?: [mb]illion)?$|\d[\d.]*%$")
_PROSE = ProseSetting(Calendar(), CURRENCY, liberal=True)


def plain_report(name: str, before: Sequence[str], grid: Sequence[Sequence[str]], after: Sequence[str]) -> Report:
    """One passage per string, and one table whose first column holds the labels.

    A cell's place is its row in `grid` and its column counted from the first after the labels.
    """
    here = Location(1, NO_BOX)
    sentences = [*before, *after]
    caption = [sentence for sentence in before if re.search(r"\w", sentence)][-CAPTION_SENTENCES:]
    title = caption[-1] if caption else ""
    table = _grid([[cell.strip() for cell in row] for row in grid if row])
    stated = Stated()
    for text in (*caption, table.stub):
        stated = stated_scale(text).over(stated)
    facts = cell_facts(table, 0, Setting(Calendar(), CURRENCY, stated=stated, caption=read_when(title), title=title))
    for block, sentence in enumerate(sentences):
        facts += prose_facts(Text(1, sentence), block, _PROSE)
    return Report(
        id=hashlib.sha256(repr((sentences, [list(row) for row in grid])).encode()).hexdigest()[:16],
        name=name,
        pages=1,
        profile=Profile(currency=CURRENCY),
        tables=(Table(here, title, stub=table.stub),),
        passages=tuple(Passage(here, sentence) for sentence in sentences),
        facts=tuple(tie_out(facts)),
    )


def _grid(lines: list[list[str]]) -> Grid:
    width = max(map(len, lines), default=1) - 1
    depth = 0
    while depth < len(lines) - 1 and _is_header(lines[depth], depth == 0):
        depth += 1
    headers = lines[:depth]
    columns = [" ".join(line[at] for line in headers if at < len(line)).strip() for at in range(1, width + 1)]
    stub = " ".join(line[0] for line in headers).strip()
    rows = [_amounts_in_header(line) for line in headers] + [_row(line, width) for line in lines[depth:]]
    return Grid(1, [*columns, stub], rows, stub)


def _is_header(line: list[str], first: bool) -> bool:
    cells = [cell for cell in line[1:] if cell]
    if any(parse_figure(cell) and not re.match(r"\d{4} ?\(", cell) and not is_year(cell) for cell in cells):
        return False
    if first:
        return True
    if not cells or any(_figures_in(cell) for cell in cells if not is_year(cell)):
        return False
    one_note = len(set(cells)) == 1 and "(" in cells[0]
    distinct_years = len(set(cells)) == len(cells) > 1 and all(map(is_year, cells))
    return not line[0] or one_note or distinct_years


def _amounts_in_header(line: list[str]) -> Row:
    """A table's first row is at times run into its header: "2008 $ 4716"."""
    cells = [Cell(at, found[0]) for at, text in enumerate(line[1:]) if (found := _AMOUNT_AT_END.search(text))]
    return Row(line[0] if cells else "", cells)


def _row(line: list[str], width: int) -> Row:
    cells = [Cell(at, figure) for at, text in enumerate(line[1:]) for figure in _figures_in(text)]
    # Figures in the first column, where a table has no labels or quotes an amount in one, go in an extra column.
    quoted = [] if is_year(line[0]) else _figures_in(line[0])
    cells += [Cell(width, figure) for figure in quoted if cells or not words_beside_period(line[0])]
    return Row(line[0], cells)


def _figures_in(text: str) -> list[str]:
    if parse_figure(text):
        return [text]
    return [fact.printed for fact in prose_facts(Text(1, text), 0, _PROSE)]
