"""A calculation that carries its value along, so that the thousands tried for one problem cost little."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from assistant.compose import Senseless
from assistant.dsl import OPERATORS
from assistant.problems.rules import Rule
from assistant.problems.stated import Stated
from assistant.units import is_money
from index.report import NUMBER, RATIO

AS_TYPED = 1e-3  # a figure that is typed out is rounded
_ALWAYS = {"irr": RATIO, "annuity_rate": RATIO, "normal": NUMBER, "ln": NUMBER, "quantile": NUMBER}


class Worked(NamedTuple):
    value: float
    unit: str = NUMBER
    uses: int = 0  # a bit for each of the problem's numbers that it rests on; none for a constant
    operator: str = ""
    arguments: tuple["Worked", ...] = ()
    name: str = ""
    rule: Rule | None = None

    @property
    def first_number(self) -> int:
        return (self.uses & -self.uses).bit_length() - 1

    def parts(self) -> Iterator["Worked"]:
        yield self
        for argument in self.arguments:
            yield from argument.parts()

    def arrives_at(self, value: float) -> bool:
        """Whether it is one of the figures on the way, as a coupon is that is given both as a rate and in dollars."""
        return any(each.uses and math.isclose(each.value, value, rel_tol=AS_TYPED) for each in self.parts())


ONE = Worked(1)


def leaves(numbers: Sequence[Stated]) -> list[Worked]:
    return [Worked(number.value, number.unit, 1 << at) for at, number in enumerate(numbers)]


def work(operator: str, *arguments: Worked) -> Worked:
    """Raises Senseless if the units do not go together, or there is no result."""
    try:
        value = OPERATORS[operator].apply(*[float(each.value) for each in arguments])
    except (ArithmeticError, ValueError):
        value = math.nan
    if isinstance(value, complex) or not math.isfinite(value):
        raise Senseless("The calculation has no result.")
    uses = 0
    for each in arguments:
        uses |= each.uses
    return Worked(value, _ALWAYS.get(operator) or _unit(operator, arguments), uses, operator, arguments)


def fold(operator: str, figures: Sequence[Worked]) -> Worked:
    return reduce(lambda so_far, figure: work(operator, so_far, figure), figures)


def _unit(operator: str, arguments: Sequence[Worked]) -> str:
    first, last = arguments[0], arguments[-1]
    money = [each for each in arguments if is_money(each.unit)]
    if operator == "multiply":
        if len(money) < 2:
            rates = all(each.unit == RATIO or not each.uses for each in arguments)
            return money[0].unit if money else RATIO if rates else NUMBER
        if first.unit != last.unit:
            return min(money).unit  # the smaller is an exchange rate
    elif operator == "divide":
        if is_money(last.unit):
            return RATIO if len(money) == 2 else NUMBER
        return first.unit if money or (first.unit == RATIO and last.unit != RATIO) else NUMBER
    elif operator == "exp":
        if not money:
            return NUMBER
    elif not money:
        return first.unit if first.unit == last.unit else NUMBER
    elif all(each.unit == money[0].unit or (each.unit != RATIO and not is_money(each.unit)) for each in arguments):
        return money[0].unit
    raise Senseless("The units do not go together.")
