"""The steps from which the model builds a calculation that the glossary has no formula for."""

from collections.abc import Callable
from typing import NamedTuple

from assistant.problems.worked import ONE, Worked, work
from index.report import NUMBER, RATIO

CONSTANTS = tuple(Worked(value) for value in (1, 2, 3, 4, 12, 52, 365, 0.5, 1000))
MOST_STEPS = 8


def _factor(operator: str, rate: Worked) -> Worked:
    return work(operator, ONE, rate)._replace(unit=NUMBER)


def _keeping_unit(operator: str, figure: Worked, factor: Worked) -> Worked:
    return work(operator, figure, factor)._replace(unit=figure.unit)


MOVES: dict[str, Callable[[Worked, Worked], Worked]] = {
    "add": lambda a, b: work("add", a, b),
    "subtract": lambda a, b: work("subtract", a, b),
    "multiply": lambda a, b: work("multiply", a, b),
    "divide": lambda a, b: work("divide", a, b),
    "exp": lambda a, b: work("exp", a, b),
    "max": lambda a, b: work("max", a, b),
    "min": lambda a, b: work("min", a, b),
    "grow": lambda a, rate: _keeping_unit("multiply", a, _factor("add", rate)),
    "shrink": lambda a, rate: _keeping_unit("multiply", a, _factor("subtract", rate)),
    "before_growth": lambda a, rate: _keeping_unit("divide", a, _factor("add", rate)),
    "before_shrinking": lambda a, rate: _keeping_unit("divide", a, _factor("subtract", rate)),
    "compound": lambda rate, times: work("exp", _factor("add", rate), times),
    "decay": lambda rate, times: work("exp", _factor("subtract", rate), times),
    "growth": lambda new, old: work("divide", work("subtract", new, old), old)._replace(unit=RATIO),
}
MOVE_NAMES = tuple(MOVES)
SYMMETRIC = ("add", "multiply", "max", "min")  # written only with the earlier figure first


class Step(NamedTuple):
    """`left` and `right` count through the constants, then the problem's numbers, then the results so far."""

    left: int
    right: int
    move: int

    def result(self, figures: list[Worked]) -> Worked:
        return MOVES[MOVE_NAMES[self.move]](figures[self.left], figures[self.right])
