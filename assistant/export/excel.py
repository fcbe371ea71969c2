"""A conversation as a workbook: inputs with their sources on one sheet, and live formulas over them on another."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

from xlsxwriter import Workbook

from assistant.dsl import OPERATORS, plain_digits
from assistant.explain import describe, evaluate, figure_style, points
from assistant.explain.programs import CHOICES, SERIES, behind
from assistant.explain.steps import is_magnitude
from assistant.explain.wording import name_of
from assistant.export.records import checks_on, citation, notes_on, understood_as
from assistant.expression import Earlier, Expression, Operand, Operation
from assistant.formatting import BASIS_POINTS, PERCENT, Style, decimals_in
from assistant.turn import Turn

ANSWERS, INPUTS = "Answers", "Inputs"
ANSWER_COLUMNS = {"No.": 5, "Question": 50, "Calculation": 55, "Result": 22, "Notes": 60}
INPUT_COLUMNS = {
    "Input": 45,
    "Value": 22,
    "Unit": 11,
    "Period": 12,
    "Printed": 13,
    "Report": 34,
    "Page": 6,
    "Row": 40,
    "Column": 24,
    "Checks": 36,
}
RESULT, VALUE = "D", "B"
LINE_HEIGHT, MAX_ROW_HEIGHT = 16, 409  # points; the second is Excel's limit
INPUT_BLUE = "#0000FF"  # the modeller's convention for a typed-in number
WORKING = {"indent": 1, "font_color": "#555555"}  # the look of a step
_THOUSANDS = {1.0: "", 1e3: ",", 1e6: ",,", 1e9: ",,,", 1e12: ",,,,"}  # each trailing comma shows it ÷ 1,000


def workbook(title: str, turns: Sequence[Turn]) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": title})
        model = Model(book)
        for number, turn in enumerate(turns):
            model.add_turn(number, turn)
    return output.getvalue()


class Sheet:
    def __init__(self, book: Workbook, name: str, columns: dict[str, int]) -> None:
        self.book, self.cells, self.rows = book, book.add_worksheet(name), 0
        self.widths = list(columns.values())
        for column, width in enumerate(self.widths):
            self.cells.set_column(column, column, width)
        self.cells.freeze_panes(1, 0)
        self.append(list(columns), bold=True, bottom=1)

    def append(self, values: Sequence[str | int], **look: Any) -> int:
        """Returns the row's number. Text is written as a string, so it can never act as a formula or a link."""
        cell_format = self.book.add_format({"text_wrap": True, "valign": "top", "align": "left", **look})
        for column, value in enumerate(values):
            write = self.cells.write_string if isinstance(value, str) else self.cells.write_number
            write(self.rows, column, value, cell_format)
        # Not every spreadsheet program fits a row to its wrapped text.
        self.cells.set_row(self.rows, min(MAX_ROW_HEIGHT, LINE_HEIGHT * max(map(_lines, values, self.widths))))
        self.rows += 1
        return self.rows


class Model:
    def __init__(self, book: Workbook) -> None:
        self.book = book
        self.answers, self.inputs = Sheet(book, ANSWERS, ANSWER_COLUMNS), Sheet(book, INPUTS, INPUT_COLUMNS)
        self.input_cells: dict[object, str] = {}
        self.result_cells: dict[Expression, str] = {}
        self.number = 0

    def add_turn(self, number: int, turn: Turn) -> None:
        self.number, expression = number, turn.expression
        notes = notes_on(turn)
        if expression is None or turn.value is None:
            notes = [turn.text, *notes, *map(citation, turn.sources)]
        heading: list[str | int] = [number + 1, turn.question, understood_as(turn), "", "\n".join(notes)]
        row = self.answers.append(heading, top=1)
        if expression is None or turn.value is None:
            return
        root = behind(expression)
        if isinstance(root, Operation) and root.operator in (SERIES, *CHOICES):
            self._add_points(row, turn, root)
        else:
            style = figure_style(expression, turn.presentation)
            self._write(row, self._formula(expression), evaluate(expression), style, bold=True, top=1)
            self.result_cells[expression] = f"{RESULT}{row}"

    def _add_points(self, row: int, turn: Turn, root: Operation) -> None:
        formulas = [self._formula(argument) for argument in root.arguments]  # their steps come first
        rows = []
        for argument, formula, point in zip(root.arguments, formulas, points(root), strict=True):
            rows.append(self.answers.append(["", "", point.label]))
            style = figure_style(argument, turn.presentation)
            self._write(rows[-1], formula, point.value, style, bold=root.operator == SERIES)
            self.result_cells[argument] = f"{RESULT}{rows[-1]}"
        if root.operator in CHOICES:
            best = OPERATORS[CHOICES[root.operator]].in_spreadsheet([f"{RESULT}{rows[0]}:{RESULT}{rows[-1]}"])
            winners = "&".join(f'IF({RESULT}{each}={best}," and "&C{each},"")' for each in rows)
            self._write(row, f"MID({winners},6,1000)", str(turn.value), None, bold=True, top=1)

    def _formula(self, expression: Expression) -> str:
        if not isinstance(expression, Operation):
            return self._reference(expression)
        operator = OPERATORS[CHOICES.get(expression.operator, expression.operator)]
        cells = [self._reference(argument) for argument in expression.arguments]
        formula = operator.in_spreadsheet([self._range(expression.arguments, cells)] if operator.ordered else cells)
        return f'IF({formula},"Yes","No")' if operator.name == "greater" else formula

    def _range(self, flows: Sequence[Expression], cells: Sequence[str]) -> str:
        """Repeats the cells one below another."""
        for period, (flow, cell) in enumerate(zip(flows, cells, strict=True)):
            row = self.answers.append(["", "", f"Cash flow of period {period}"], **WORKING)
            self._write(row, cell, evaluate(flow), figure_style(flow, working=True))
        return f"{RESULT}{row - len(cells) + 1}:{RESULT}{row}"

    def _reference(self, expression: Expression) -> str:
        """The cell that holds it, which is written first if need be."""
        if isinstance(expression, Operand):
            return plain_digits(expression.value) if expression.constant else self._input(expression)
        if isinstance(expression, Earlier):
            return self.result_cells.get(expression.expression) or self._reference(expression.expression)
        if is_magnitude(expression):
            return self._formula(expression)
        if expression not in self.result_cells:
            formula = self._formula(expression)
            row = self.answers.append(["", "", describe(expression)], **WORKING)
            self._write(row, formula, evaluate(expression), figure_style(expression, working=True))
            self.result_cells[expression] = f"{RESULT}{row}"
        return self.result_cells[expression]

    def _input(self, operand: Operand) -> str:
        source = operand.source
        # Two questions may state the same number and mean different things by it.
        key = (source.report_id, source.page, source.bbox, operand.value) if source else (self.number, operand)
        if key not in self.input_cells:
            name = name_of(operand, dated=False) or f"Stated in question {self.number + 1}"
            values: list[str | int] = [name, "", operand.unit, operand.period.name if operand.period else ""]
            if source:
                values += [source.printed, source.report, source.page, source.row, source.column, checks_on(source)]
            row = self.inputs.append(values)
            # Unscaled, so that what is seen is what must be typed to change it.
            style = figure_style(operand)
            shown = style if style.scale == PERCENT else Style(1, decimals_in(operand.value))
            look = {"num_format": number_format(shown), "font_color": INPUT_BLUE, "valign": "top"}
            self.inputs.cells.write_number(f"{VALUE}{row}", evaluate(operand), self.book.add_format(look))
            self.input_cells[key] = f"{INPUTS}!{VALUE}{row}"
        return self.input_cells[key]

    def _write(self, row: int, formula: str, value: float | bool | str, style: Style | None, **look: Any) -> None:
        """The value is stored too, for viewers that do not calculate."""
        if isinstance(value, bool):
            value = "Yes" if value else "No"
        elif style:
            look["num_format"] = number_format(style)
        cell_format = self.book.add_format({"valign": "top", "align": "right", **look})
        self.answers.cells.write_formula(f"{RESULT}{row}", f"={formula}", cell_format, value)


def _lines(value: str | int, width: int) -> int:
    return sum(len(textwrap.wrap(line, width)) or 1 for line in str(value).split("\n"))


def number_format(style: Style) -> str:
    digits = "#,##0" + ("." + "0" * style.decimals) * (style.decimals > 0)
    if style.scale in (PERCENT, BASIS_POINTS):  # a format cannot show basis points
        return "0.00%" if style.scale == BASIS_POINTS else f"{digits}%"
    scaled = f'{digits}{_THOUSANDS[style.scale]}"{style.suffix}"' if style.scale in _THOUSANDS else "#,##0"
    return f'"{style.prefix}"{scaled}'.replace('""', "")
