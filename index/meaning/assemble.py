"""A whole document's blocks to a report."""

import re

from index.meaning.blocks import Block, Grid, Text
from index.meaning.cells import Setting, cell_facts
from index.meaning.continuation import continue_headers
from index.meaning.figures import uses_decimal_comma
from index.meaning.label_figures import label_facts, quoting_labels
from index.meaning.outline import Placed, outline
from index.meaning.periods import When, read_when
from index.meaning.profile import read_profile
from index.meaning.prose import ProseSetting, prose_facts
from index.meaning.scope import scales_of
from index.meaning.statements import find_statements
from index.meaning.tie_out import tie_out
from index.report import Fact, Location, Passage, Report, Table

SHORTEST_PASSAGE = 25  # characters; a shorter line with no figure in it answers nothing


def assemble(report_id: str, name: str, pages: int, blocks: list[Block], unread: tuple[int, ...] = ()) -> Report:
    placed = outline(blocks)
    continue_headers(placed)
    grids = [block for block in blocks if isinstance(block, Grid)]
    decimal_comma = uses_decimal_comma(cell.text for grid in grids for row in grid.rows for cell in row.cells)
    profile, calendar = read_profile(blocks)
    statements = find_statements([entry for entry in placed if isinstance(entry.block, Grid)])
    tables: list[Table] = []
    passages: list[Passage] = []
    facts: list[Fact] = []
    for entry, stated in zip(placed, scales_of(placed, decimal_comma), strict=True):
        block = entry.block
        location = Location(block.page, block.bbox)
        in_words = ProseSetting(calendar, profile.currency, decimal_comma, stated, reported=profile.period)
        if isinstance(block, Grid):
            statement = statements.get(len(tables))
            setting = Setting(
                calendar, profile.currency, decimal_comma, stated, _caption_when(entry), statement, entry.title
            )
            facts += (cells := cell_facts(block, len(tables), setting))
            tables.append(Table(location, entry.title, entry.headings, statement, block.stub))
            for label, periods in quoting_labels(block, cells):
                if found := label_facts(label, periods, len(passages), in_words):
                    facts += found
                    passages.append(Passage(Location(label.page, label.bbox), label.text, entry.headings))
        elif not entry.running and not _is_only_heading(block, entry):
            found = prose_facts(block, len(passages), in_words)
            if found or len(block.text) >= SHORTEST_PASSAGE:
                facts += found
                passages.append(Passage(location, block.text, entry.headings))
    return Report(report_id, name, pages, profile, tuple(tables), tuple(passages), tuple(tie_out(facts)), unread)


def _is_only_heading(text: Text, entry: Placed) -> bool:
    """A headline with an amount in it is a passage too."""
    return (
        bool(text.prominence) and text.text in entry.headings and not re.search(r"[$£€%]", text.text) and text.page > 1
    )


def _caption_when(table: Placed) -> When:
    when = When()
    for text in (*reversed(table.caption), table.introduction):
        when = when.over(read_when(text))
    if table.follows and not any(when) and not table.introduction and table.block.page - table.follows.block.page <= 1:
        return _caption_when(table.follows) if not table.caption else when
    return when
