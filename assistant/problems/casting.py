"""Tries the likeliest ways of casting a problem's numbers as glossary quantities, and solves each."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from assistant.glossary.quantities import quantities
from assistant.problems.by_formulas import ASPECTS, VALUE, Goal, can_be, left_out, solutions
from assistant.problems.reading import Candidate, Chances, Reading
from assistant.problems.stated import Stated
from assistant.problems.worked import leaves
from assistant.problems.working import LEVEL, MODES, Role

MOST_ROLES, MOST_GOALS, MOST_CASTINGS = 6, 4, 40  # each casting costs a search for a route
UNLIKELY = 1e-4  # a casting with less belief is too weak to carry an answer
SOFTENING = 0.75  # as a power of the model's chances: on real wordings it is surer than it should be
LEAST_NEEDED = 0.3  # the model's view that a number is not needed is never taken as certain
UNNAMED_WEIGHT = 0.2  # how far belief that the question has no textbook name counts against those that it may have
PER_COST = 0.985  # of belief, for each formula on the route: the longer it is, the likelier that it fits by chance


class Casting(NamedTuple):
    belief: float
    goal: Goal
    roles: tuple[Role | None, ...] = ()  # None leaves the number out


def castings(reading: Reading) -> list[Casting]:
    """The likeliest first."""
    keys, found = list(quantities()), reading.chances(reading.read.quantity * SOFTENING)
    goals = found[0, :-1] / (1 - (1 - UNNAMED_WEIGHT) * found[0, -1])
    so_far = [
        Casting(float(goals[key] * chance), Goal(keys[key], aspect))
        for key in np.argsort(-goals)[:MOST_GOALS]
        for aspect, chance in zip(ASPECTS, reading.chances(reading.read.aspect), strict=True)
    ]
    numbers = reading.problem.numbers
    for at, idle in enumerate(reading.idle):
        options = [*_roles(reading, at, found[at + 1, :-1]), (None, idle)]
        grown = [
            Casting(each.belief * chance, each.goal, (*each.roles, role))
            for each in so_far
            for role, chance in options
            if each.belief * chance > UNLIKELY and _fits(role, each, numbers)
        ]
        so_far = sorted(grown, key=lambda each: -each.belief)[:MOST_CASTINGS]
    return so_far


def _roles(reading: Reading, at: int, chances: Chances) -> list[tuple[Role | None, float]]:
    listed, needed = list(quantities().values()), max(reading.needed[at], LEAST_NEEDED)
    found: list[tuple[Role | None, float]] = [
        (Role(listed[key].key, mode), float(chances[key] * chance) * needed)
        for key in np.argsort(-chances)[: 2 * MOST_ROLES]
        for mode, chance in zip(MODES, reading.chances(reading.read.mode)[at], strict=True)
        if can_be(reading.problem.numbers[at], listed[key], mode)
    ]
    return sorted(found, key=lambda each: -each[1])[:MOST_ROLES]


def _fits(role: Role | None, casting: Casting, numbers: Sequence[Stated]) -> bool:
    """A quantity has one value, unless it is a list."""
    if role is None or role.mode != LEVEL or quantities()[role.key].many or role not in casting.roles:
        return True
    return numbers[casting.roles.index(role)].value == numbers[len(casting.roles)].value


def by_formulas(reading: Reading) -> Iterator[Candidate]:
    figures, idle = leaves(reading.problem.numbers), reading.idle
    for belief, goal, roles in castings(reading):
        cast = [(role, figure) for role, figure in zip(roles, figures, strict=True) if role]
        if goal.aspect == VALUE or any(role.mode != LEVEL for role, _ in cast):
            for answer, route in solutions(goal, cast):
                if not left_out(answer, cast):
                    spared = [
                        cost
                        for role, each, cost in zip(roles, figures, idle, strict=True)
                        if not role and answer.arrives_at(each.value)
                    ]
                    yield Candidate(
                        answer, belief * PER_COST**route.cost / math.prod(min(1, 2 * cost) for cost in spared)
                    )
                    break
