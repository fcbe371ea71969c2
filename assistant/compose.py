"""Turns the model's plan into an expression."""

import math
from collections.abc import Callable, Sequence

from assistant.candidates.situation import Candidate
from assistant.explain import evaluate
from assistant.explain.programs import SERIES, arguments_of, without_abs
from assistant.expression import Expression, Operand, Operation, operands
from assistant.moves import MOVES, SEGMENT_MOVES, SPAN_MOVES, Plan
from assistant.units import unit_of
from assistant.when import When
from index.errors import TieoutError

# The same figure in every period or segment that a move ranges over.
Spread = Callable[[str, Expression], Sequence[Expression]]
EXTREMES = {"peak": "largest", "larger": "largest", "top_segment": "largest"}
EXTREMES |= {"trough": "smallest", "smaller": "smallest", "bottom_segment": "smallest"}


class NotReported(TieoutError):
    """The plan needs a line for a period in which the reports do not give it."""

    def __init__(self, line: str, when: When | None) -> None:
        super().__init__("The reports do not give that figure for that period.")
        self.line, self.when = line, when


class Senseless(TieoutError):
    """The plan is no reading of any question."""


def constant(value: float) -> Operand:
    return Operand(value, constant=True)


def apply(operator: str, *arguments: Expression) -> Operation:
    return Operation(operator, arguments)


def add_up(figures: Sequence[Expression]) -> Expression:
    return figures[0] if len(figures) == 1 else apply("add", add_up(figures[:-1]), figures[-1])


def average(figures: Sequence[Expression]) -> Operation:
    return apply("divide", add_up(figures), constant(len(figures)))


def value_of(expression: Expression) -> float:
    """NaN where there is no number to go on with."""
    try:
        value = evaluate(expression)
    except TieoutError:
        return math.nan
    return math.nan if isinstance(value, bool) else value


def when_of(expression: Expression) -> When | None:
    """The period of a named figure; for a calculation, the latest that it uses."""
    root = without_abs(expression)
    if root.period:
        return When.of(root.period)
    whens = [When.of(operand.period) for operand in operands(root) if operand.period]
    return max(whens, key=lambda when: (when.ordinal, when.months), default=None)


def compose(plan: Plan, candidates: Sequence[Candidate], spread: Spread | None = None) -> Expression:
    """Without `spread` the figures are a benchmark's, and its formulas are followed to the letter."""
    actions = iter(plan)

    def build() -> Expression:
        action = next(actions)
        if isinstance(action, str):
            return _make(action, [build() for _ in range(MOVES[action])], spread)
        candidate = candidates[action]
        if candidate.expression is None:
            raise NotReported(candidate.line, candidate.when)
        return candidate.expression

    return build()


def _make(move: str, arguments: list[Expression], spread: Spread | None) -> Expression:
    if spread and (move in SPAN_MOVES or move in SEGMENT_MOVES):
        arguments = list(spread(move, arguments[0]))
    if len(arguments) < 2:
        raise Senseless(f"There is nothing to take the {move} of.")
    first, second = arguments[:2]
    match move:
        case "growth":
            if spread and _differ_in_length(first, second):
                raise Senseless("Growth is between periods of one length.")
            # Across zero, dividing by a negative base would show a recovery as a fall.
            recovered = spread is not None and evaluate(second) < 0 <= evaluate(first)
            return apply("divide", apply("subtract", first, second), apply("abs", second) if recovered else second)
        case "less":
            return apply("greater", second, first)
        case "cagr":
            return _compound_growth(first, second)
        case "grow_by" | "shrink_by":
            factor = apply("add" if move == "grow_by" else "subtract", constant(1), second)
            return Operation("multiply", (first, factor), unit=unit_of(first))
        case "midpoint" | "mean":
            return average(arguments)
        case "total":
            return add_up(arguments)
        case "beside" | "by_segment":
            return apply(SERIES, *(part for each in arguments for part in arguments_of(each, SERIES) or (each,)))
    return apply(EXTREMES.get(move, move), *arguments)


def _differ_in_length(first: Expression, second: Expression) -> bool:
    periods = [without_abs(each).period for each in (first, second)]
    return len({period.months for period in periods if period and period.months}) > 1


def _compound_growth(first: Expression, second: Expression) -> Operation:
    end, start = when_of(first), when_of(second)
    if not end or not start or end.ordinal <= start.ordinal:
        raise Senseless("Compound growth runs from an earlier period to a later one.")
    root = apply("divide", constant(1), constant((end.ordinal - start.ordinal) / 4))
    return apply("subtract", apply("exp", apply("divide", first, second), root), constant(1))
