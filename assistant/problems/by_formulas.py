"""Solves a problem with the glossary's formulas, given what each number is and what is asked for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from assistant.compose import Senseless
from assistant.glossary.formula import Ref
from assistant.glossary.quantities import Quantity, quantities
from assistant.problems.routes import Route, routes
from assistant.problems.stated import FREQUENCY, IN_A_YEAR, Stated
from assistant.problems.worked import Worked, work
from assistant.problems.working import DOWN, LEVEL, NEW, UP, Role, Working
from assistant.units import TIMES, YEARS, is_money
from index.report import NUMBER, RATIO

VALUE, CHANGE, FALL, GROWTH = ASPECTS = ("value", "change", "fall", "growth")  # of the quantity, where something moves
LARGEST_BARE_RATE = 2  # "0.05" may be a rate, but "5" is not 500%
MONTHLY = 12


class Goal(NamedTuple):
    key: str
    aspect: str = VALUE


Cast = Sequence[tuple[Role, Worked]]


def can_be(number: Stated, quantity: Quantity, mode: str) -> bool:
    """Whether the number's unit allows it."""
    if number.unit == FREQUENCY or quantity.key == FREQUENCY:
        return quantity.key == FREQUENCY and number.unit in (FREQUENCY, NUMBER) and mode in (LEVEL, NEW)
    if is_money(number.unit):
        return quantity.unit in ("money", "price")
    if number.unit == RATIO:
        return quantity.unit in (RATIO, TIMES) or mode in (UP, DOWN)
    if number.unit in IN_A_YEAR:
        return quantity.unit in IN_A_YEAR or quantity.unit == NUMBER
    if number.unit == TIMES:
        return quantity.unit in (TIMES, NUMBER)
    return quantity.unit != RATIO or abs(number.value) <= LARGEST_BARE_RATE


def solutions(goal: Goal, cast: Cast) -> Iterator[tuple[Worked, Route]]:
    """Those that use most of the cast come first."""
    cast = [(role, figure) for role, figure in cast if not _counts_the_flows(role, figure, cast)]
    wanted = frozenset(role.key for role, _ in cast)
    known = frozenset(role.key for role, _ in cast if role.mode in (LEVEL, NEW))
    for route in routes(goal.key, known, wanted):
        with suppress(Senseless):
            if (figure := _aspect(goal, route, cast)).operator not in ("", "abs"):
                yield figure, route


def left_out(figure: Worked, cast: Cast) -> list[Worked]:
    """A number that is only said again is not left out, nor is "monthly" where the formula is a monthly one."""
    used = {(role.key, each.value) for role, each in cast if each.uses & figure.uses}
    used |= {(FREQUENCY, 1), *[(FREQUENCY, MONTHLY)] * _has_constant(figure, MONTHLY)}
    unused = [(role, each) for role, each in cast if (role.key, each.value) not in used]
    return [each for role, each in unused if not _counts_the_flows(role, each, cast)]


def _counts_the_flows(role: Role, figure: Worked, cast: Cast) -> bool:
    """As "three years" does before three cash flows."""
    return role == Role(YEARS) and 1 < figure.value == sum(other.key == "cash_flow" for other, _ in cast)


def _has_constant(figure: Worked, value: float) -> bool:
    if figure.name.endswith(f" in {YEARS}"):  # the 12 that turns months into years is no frequency
        return False
    return figure == Worked(value) or any(_has_constant(each, value) for each in figure.arguments)


def _aspect(goal: Goal, route: Route, cast: Cast) -> Worked:
    after = Working(route.rules, cast).value_of(Ref(goal.key))
    if goal.aspect == VALUE:
        return after
    before = Working(route.rules, [each for each in cast if each[0].mode == LEVEL]).value_of(Ref(goal.key))
    if before.uses == after.uses:
        raise Senseless("Nothing changes.")
    name = quantities()[goal.key].name
    if goal.aspect == FALL:
        return work("subtract", before, after)._replace(name=f"Fall in {name}")
    change = work("subtract", after, before)._replace(name=f"Change in {name}")
    if goal.aspect == CHANGE:
        return change
    return work("divide", change, before)._replace(unit=RATIO, name=f"Percentage change in {name}")
