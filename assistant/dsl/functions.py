"""The operators that are more than arithmetic. One that has no result raises ValueError, saying why."""

import math
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from statistics import NormalDist

LOWEST_RATE, HIGHEST_RATE = -0.9999, 1000.0
LONG_ANNUITY = 50  # periods; over more, discounting at the lowest rate overflows
HALVINGS = 80  # more than a float can tell apart, and a fixed number, so that no input can make the search hang


def logarithm(value: float) -> float:
    if value <= 0:
        raise ValueError("has no result; a logarithm needs a number above zero.")
    return math.log(value)


def normal(score: float) -> float:
    return NormalDist().cdf(score)


def quantile(probability: float) -> float:
    if not 0 < probability < 1:
        raise ValueError("has no result; give a probability between 0 and 100%.")
    return NormalDist().inv_cdf(probability)


def internal_rate(*flows: float) -> float:
    """Of cash flows one period apart. Either test of their signs proves that only one rate fits."""
    if 1 not in (_sign_changes(flows), _sign_changes(accumulate(flows))):
        raise ValueError("has no single result; give an outlay followed by what it returns.")

    def net_present_value(rate: float) -> float:
        value = 0.0
        for flow in reversed(flows):
            value = flow + value / (1 + rate)
        return value

    return _root(net_present_value, LOWEST_RATE if _sign_changes(flows) == 1 else 0.0)


def annuity_rate(periods: float, payment: float, price: float, final: float) -> float:
    """The rate at which equal payments, and a final sum paid with the last of them, are worth the price."""

    def surplus(rate: float) -> float:
        discount: float = (1 + rate) ** -periods
        return payment * (periods if discount == 1 else (1 - discount) / rate) + final * discount - price

    lowest = LOWEST_RATE / max(1, periods / LONG_ANNUITY)
    return _root(surplus, 0.0 if surplus(0) >= 0 else lowest)


def _sign_changes(values: Iterable[float]) -> int:
    return sum(before != after for before, after in pairwise(value > 0 for value in values if value))


def _root(function: Callable[[float], float], low: float) -> float:
    high, at_low = HIGHEST_RATE, function(low)
    if at_low == 0:
        return low
    if (at_low > 0) == (function(high) > 0):
        raise ValueError("has no result; no rate makes the payments worth their price.")
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if (function(middle) > 0) == (at_low > 0) else (low, middle)
    return low
