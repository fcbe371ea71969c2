"""The calculations that the model can choose between. `compose.py` turns each into operators of the DSL."""

from typing import NamedTuple

# Each move and the number of things that it takes.
BENCHMARK_MOVES = {"add": 2, "subtract": 2, "multiply": 2, "divide": 2, "exp": 2, "greater": 2, "growth": 2}
PAIR_MOVES = {"less": 2, "cagr": 2, "midpoint": 2, "larger": 2, "smaller": 2, "grow_by": 2, "shrink_by": 2, "beside": 2}
SPAN_MOVES = {"mean": 1, "total": 1, "series": 1, "peak": 1, "trough": 1}
SEGMENT_MOVES = {"top_segment": 1, "bottom_segment": 1, "by_segment": 1}
NO_FIGURE_MOVES = {"nothing": 0, "quote": 0}
MOVES = BENCHMARK_MOVES | PAIR_MOVES | SPAN_MOVES | SEGMENT_MOVES | NO_FIGURE_MOVES
LOOKUP = "lookup"

# A program in prefix order: a string is a move, an integer points at a candidate.
Action = str | int
Plan = tuple[Action, ...]


class Proposal(NamedTuple):
    plan: Plan
    probability: float


def open_slots(plan: Plan) -> int:
    return 1 + sum(MOVES[action] - 1 if isinstance(action, str) else -1 for action in plan)


def first_move(plan: Plan) -> str:
    return plan[0] if isinstance(plan[0], str) else LOOKUP
