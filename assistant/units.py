"""Carries units through a calculation, and refuses those that make no sense."""

from collections.abc import Sequence

from assistant.expression import Earlier, Expression, Operand, Operation, operands
from index.errors import TieoutError
from index.report import NUMBER, PER_SHARE, RATIO, SHARES

DAYS, MONTHS, YEARS, TIMES = "days", "months", "years", "times"
DURATIONS = (DAYS, MONTHS, YEARS)
NO_UNIT = ""  # of a yes/no, and of a series whose figures differ in unit
_FACTORS = (RATIO, TIMES)
# A ratio times one of these has been turned into a count: of percent, of days or of basis points.
_CONVERSIONS = (100, 360, 365, 10_000)
HIGHEST_PRICE = 5_000  # of a share; a sentence or a question seldom says that its price is "per share"


class UnitError(TieoutError):
    """The figures cannot be combined in that way."""


def is_money(unit: str) -> bool:
    """An amount's unit is its currency's code. An amount per share is not one."""
    return unit.isupper()


def currency_of(unit: str) -> str:
    code = unit.removesuffix(PER_SHARE)
    return code if is_money(code) else ""


def unit_of(expression: Expression) -> str:
    if isinstance(expression, Operand):
        return expression.unit or NUMBER
    if isinstance(expression, Earlier):
        return unit_of(expression.expression)
    units = [unit_of(argument) for argument in expression.arguments]
    derived = _derive(expression, [NUMBER if unit in (MONTHS, YEARS) else unit for unit in units])
    return expression.unit or derived


def _derive(operation: Operation, units: Sequence[str]) -> str:
    if operation.operator == "series":
        return units[0] if len(set(units)) == 1 else NO_UNIT
    units = _with_prices(operation, units)
    currencies = sorted({currency_of(unit) for unit in units} - {""})
    if len(currencies) > 1:
        raise UnitError(f"The figures are in {' and '.join(currencies)}; convert one at a rate that you state.")
    match operation.operator, units:
        case "multiply", [a, b]:
            return _product(operation, a, b)
        case "divide", [a, b]:
            return _quotient(operation, a, b)
        case "exp", [a, b]:
            if {a, b} <= {NUMBER, DAYS, *_FACTORS}:
                return a
            raise _nonsense(f"raise {_in_words(a)} to the power of {_in_words(b)}")
        case "irr" | "annuity_rate" | "normal", _:
            return RATIO
        case "ln" | "quantile", _:
            return NUMBER
        case "greater", _:
            _common(units, "compare")
            return NO_UNIT
        case ("add" | "subtract") as verb, _:
            return _common(units, verb)
    return _common(units, "compare")


def _with_prices(operation: Operation, units: Sequence[str]) -> list[str]:
    """Beside a figure per share, or times a number of shares, a small amount is a share's price."""
    of_shares = any(unit.endswith(PER_SHARE) for unit in units) or (
        operation.operator == "multiply" and SHARES in units
    )
    return [
        unit + PER_SHARE if of_shares and is_money(unit) and _could_be_a_price(argument) else unit
        for argument, unit in zip(operation.arguments, units, strict=True)
    ]


def _could_be_a_price(expression: Expression) -> bool:
    figure = _as_first_given(expression)
    return isinstance(figure, Operand) and not figure.constant and 0 < figure.value < HIGHEST_PRICE


def _as_first_given(expression: Expression) -> Expression:
    return _as_first_given(expression.expression) if isinstance(expression, Earlier) else expression


def _common(units: Sequence[str], verb: str) -> str:
    named = list(dict.fromkeys(unit for unit in units if unit not in (NUMBER, NO_UNIT)))
    if set(named) == set(_FACTORS):
        return TIMES
    if len(named) > 1:
        raise _nonsense(f"{verb} {_in_words(named[0])} and {_in_words(named[1])}")
    return named[0] if named else NUMBER


def _product(operation: Operation, a: str, b: str) -> str:
    if {a, b} == set(_FACTORS):
        return RATIO  # a margin times a turnover is a return
    for unit, other, other_argument in ((a, b, operation.arguments[1]), (b, a, operation.arguments[0])):
        if unit in _FACTORS:
            converted = isinstance(other_argument, Operand) and other_argument.value in _CONVERSIONS
            return unit if other == NUMBER and _is_constant(other_argument) and not converted else other
        if unit.endswith(PER_SHARE) and other == SHARES:
            return currency_of(unit)
    for neutral in (NUMBER, NO_UNIT, DAYS):
        if neutral in (a, b):
            return b if a == neutral else a
    raise _nonsense(f"multiply {_in_words(a)} by {_in_words(b)}")


def _quotient(operation: Operation, a: str, b: str) -> str:
    top, bottom = operation.arguments
    if b == NUMBER and isinstance(top, Operation) and top.operator == "subtract" and top.arguments[1] == bottom:
        return a if _is_constant(bottom) else RATIO  # growth on an amount that the question states
    if b.endswith(PER_SHARE) and _could_be_a_price(top) and not (unit_of(top).endswith(PER_SHARE) or a in _FACTORS):
        return TIMES  # a price over earnings or book value
    if a == NUMBER and b not in _FACTORS:
        return NUMBER if any(map(_is_constant, operation.arguments)) else RATIO
    if a == b or {a, b} == set(_FACTORS):
        return RATIO
    if b in (NUMBER, DAYS, *_FACTORS) or NO_UNIT in (a, b):
        return a
    if a == currency_of(a) and b == SHARES:
        return a + PER_SHARE
    if b == a + PER_SHARE:
        return SHARES
    raise _nonsense(f"divide {_in_words(a)} by {_in_words(b)}")


def _is_constant(expression: Expression) -> bool:
    return all(operand.constant for operand in operands(expression))


def _in_words(unit: str) -> str:
    if currency := currency_of(unit):
        return f"an amount in {currency}" + " per share" * unit.endswith(PER_SHARE)
    names = {RATIO: "a percentage", TIMES: "a multiple", NUMBER: "a number", NO_UNIT: "a yes/no"}
    return names.get(unit, f"a number of {unit}")


def _nonsense(action: str) -> UnitError:
    return UnitError(f"It makes no sense to {action}; name figures whose units go together.")
