"""A table of answers as a workbook: its figures are live formulas over a conversation's two sheets."""

import io
from itertools import count

from xlsxwriter import Workbook

from assistant.explain import figure_style
from assistant.export.excel import ANSWERS, Model, Sheet, number_format
from assistant.export.grid import NOT_GIVEN, Grid

TABLE = "Table"
NARROWEST, WIDEST, FIGURE_WIDTH = 14, 50, 18  # characters


def workbook(grid: Grid) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": grid.title})
        table, model, numbers = Sheet(book, TABLE, _columns(grid)), Model(book), count()
        right = book.add_format({"align": "right", "bold": True, "bottom": 1})
        table.cells.write_row(0, len(grid.label_headings), grid.cell_headings, right)
        for labels, cells in grid.rows:
            texts = [cell.text if cell else NOT_GIVEN for cell in cells]
            row = table.append([*labels, *texts]) - 1
            for column, turn in enumerate(cells, len(labels)):
                look = {"align": "right", "valign": "top"}
                if not turn:
                    table.cells.write_string(row, column, NOT_GIVEN, book.add_format(look))
                    continue
                model.add_turn(next(numbers), turn)
                if turn.kind == "number" and turn.expression in model.result_cells:
                    assert turn.expression
                    look["num_format"] = number_format(figure_style(turn.expression, turn.presentation))
                    formula = f"={ANSWERS}!{model.result_cells[turn.expression]}"
                    table.cells.write_formula(row, column, formula, book.add_format(look), turn.value)
        for row, notice in enumerate(grid.notices, table.rows + 1):
            table.cells.write_string(row, 0, notice)
    return output.getvalue()


def _columns(grid: Grid) -> dict[str, int]:
    longest = [max((len(row.labels[at]) for row in grid.rows), default=0) for at in range(len(grid.label_headings))]
    widths = [min(max(length + 2, NARROWEST), WIDEST) for length in longest]
    width = FIGURE_WIDTH if all(turn.kind == "number" for turn in grid.turns) else WIDEST
    return dict(zip(grid.label_headings, widths, strict=True)) | dict.fromkeys(grid.cell_headings, width)
