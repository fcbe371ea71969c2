"""Chooses how an expression's result is written, from its unit and from how its operands were printed."""

import math
import re

from assistant.explain.programs import evaluate, without_abs
from assistant.explain.shapes import compound_growth, percentage_change
from assistant.expression import Expression, Operand, operands
from assistant.formatting import MAX_DECIMALS, POINTS, Precision, Style, decimals_in, style_for
from assistant.turn import Presentation
from assistant.units import TIMES, unit_of
from index.report import NUMBER, RATIO

MULTIPLE_ABOVE = 3  # "4.20x" reads better than "420.0%"
AS_USUAL = Presentation()


def figure_text(expression: Expression, presentation: Presentation = AS_USUAL, working: bool = False) -> str:
    value = evaluate(expression)
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return figure_style(expression, presentation, working).write(value)


def figure_style(expression: Expression, presentation: Presentation = AS_USUAL, working: bool = False) -> Style:
    return style_for(evaluate(expression), _shown_unit(expression), presentation, _precision(expression), working)


def _shown_unit(expression: Expression) -> str:
    unit, root = unit_of(expression), without_abs(expression)
    if unit != RATIO or isinstance(root, Operand) or root.unit:
        return unit
    if percentage_change(root) or compound_growth(root):
        return RATIO
    if root.operator == "divide" and unit_of(root.arguments[1]) != NUMBER:
        return TIMES if abs(evaluate(root)) > MULTIPLE_ABOVE else RATIO
    shown = [_shown_unit(argument) for argument in root.arguments]
    if root.operator == "divide" and shown[0] == NUMBER:
        # Two bare numbers may be an amount and a count, so a large quotient is not called a multiple.
        return NUMBER if abs(evaluate(root)) > MULTIPLE_ABOVE else RATIO
    if TIMES in shown and root.operator != "multiply":
        return TIMES
    if root.operator == "subtract" and shown == [RATIO, RATIO] and not root.label:
        return POINTS
    return POINTS if POINTS in shown and RATIO not in shown else RATIO


def _precision(expression: Expression) -> Precision | None:
    root = without_abs(expression)
    if isinstance(root, Operand):
        return _as_printed(root) if root.source else _as_stated(root)
    unit = unit_of(expression)
    alike = [_as_printed(each) for each in operands(root) if each.source and each.unit == unit]
    if not alike:
        return None
    return Precision(min(each.scale for each in alike), min(each.resolution for each in alike))


def _as_printed(operand: Operand) -> Precision:
    # Matching the digits finds the decimals whatever the separators are: "3.10", "3,10" or "1 200,5".
    digits = re.sub(r"[^0-9]", "", operand.source.printed if operand.source else "").lstrip("0")
    figure = abs(operand.value / operand.scale)
    matches = (count for count in range(MAX_DECIMALS) if f"{figure * 10**count:.0f}" == digits)
    return Precision(operand.scale, operand.scale / 10 ** next(matches, decimals_in(figure)), exact=True)


def _as_stated(operand: Operand) -> Precision:
    scale = next((scale for scale in (1e9, 1e6) if abs(operand.value) >= scale and not operand.constant), 1)
    if math.fmod(operand.value, scale / 1000):
        scale = 1
    return Precision(scale, scale, exact=True)
