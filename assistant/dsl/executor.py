"""Runs a program. Whatever has no result is explained, never a crash."""

import math
from collections.abc import Sequence

from assistant.dsl.operators import ExecutionError, operator_for
from assistant.dsl.program import Call, Number, Program, steps_of

TOO_LARGE = "gives a number too large to calculate with; check the figures used."


def execute(program: Program) -> float | bool:
    return _finite(program) if isinstance(program, Number) else execute_steps(program)[program]


def execute_steps(program: Program) -> dict[Call, float | bool]:
    """The result of each distinct step, in order."""
    results: dict[Call, float | bool] = {}
    for step in steps_of(program):
        values = [_finite(each) if isinstance(each, Number) else results[each] for each in step.arguments]
        results[step] = _apply(step.operator, values)
    return results


def _finite(number: Number) -> float:
    if not math.isfinite(number.value):
        raise ExecutionError(f"The calculation {TOO_LARGE}")
    return float(number.value)  # a power of floats overflows at once, where one of integers could run for hours


def _apply(name: str, values: Sequence[float | bool]) -> float | bool:
    operator = operator_for(name, len(values))
    if any(isinstance(value, bool) for value in values):
        raise ExecutionError(f"A yes/no result cannot be used as a number in {name}; use one of the figures compared.")

    def failure(reason: str) -> ExecutionError:
        return ExecutionError(f"{operator.in_words([f'{value:,.15g}' for value in values])} {reason}")

    try:
        result: float | bool | complex = operator.apply(*values)
    except ZeroDivisionError:
        raise failure("is a division by zero, which has no result; choose a base that is not zero.") from None
    except OverflowError:
        raise failure(TOO_LARGE) from None
    except ValueError as error:
        raise failure(str(error)) from None
    if isinstance(result, complex):
        raise failure("is a root of a negative number, which has no real result; use figures of the same sign.")
    if not math.isfinite(result):
        raise failure(TOO_LARGE)
    return result
