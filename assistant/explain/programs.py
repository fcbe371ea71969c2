"""The program that an expression stands for."""

import re

from assistant.dsl import Call, Number, Program, ProgramError, constant, execute, plain_digits, to_text
from assistant.dsl.program import check_limits
from assistant.expression import Earlier, Expression, Operand, Operation

SERIES = "series"
CHOICES = {"largest": "max", "smallest": "min"}


def evaluate(expression: Expression) -> float | bool:
    """For "largest" and "smallest", the winning figure."""
    return execute(to_program(expression))


def to_program(expression: Expression, depth: int = 0) -> Program:
    """Earlier results are written out, so the program stands alone."""
    check_limits(depth)
    expression = behind(expression)
    if isinstance(expression, Operand):
        return _number(expression)
    if expression.operator == SERIES:
        raise ProgramError("A series cannot be used as one number; name one of its figures.")
    arguments = tuple(to_program(argument, depth + 1) for argument in expression.arguments)
    if expression.operator in CHOICES and len(arguments) == 1:
        return arguments[0]
    return Call(CHOICES.get(expression.operator, expression.operator), arguments)


def program_text(expression: Expression) -> str:
    """A series has a program for each figure, with semicolons between."""
    root = behind(expression)
    parts = root.arguments if isinstance(root, Operation) and root.operator == SERIES else (root,)
    return "; ".join(to_text(to_program(part)) for part in parts)


def behind(expression: Expression) -> Operand | Operation:
    """What an earlier result refers to; anything else as it is."""
    while isinstance(expression, Earlier):
        expression = expression.expression
    return expression


def arguments_of(expression: Expression, operator: str) -> tuple[Expression, ...]:
    """Its arguments if it applies that operator, else none."""
    root = behind(expression)
    return root.arguments if isinstance(root, Operation) and root.operator == operator else ()


def without_abs(expression: Expression) -> Operand | Operation:
    while inner := arguments_of(expression, "abs"):
        expression = inner[0]
    return behind(expression)


def _number(operand: Operand) -> Number:
    value = _tidy(operand.value)
    if operand.constant:
        return constant(value)
    printed, percent = operand.source.printed if operand.source else "", _tidy(value * 100)
    digits = re.search(r"[0-9]*\.?[0-9]+", printed)
    if "%" in printed and digits and float(digits[0]) == abs(percent):
        return Number(percent / 100, plain_digits(percent) + "%")
    return Number(value)


def _tidy(value: float) -> float:
    """Applying a scale leaves binary noise: 4.1 million comes out as 4099999.9999999995."""
    return float(f"{value:.15g}")
