"""Writes a figure as an analyst would: $1,577m, 4.8%, 1.54x, 1.2 percentage points."""

import math
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from assistant.turn import Presentation
from assistant.units import DAYS, DURATIONS, MONTHS, TIMES, YEARS, currency_of
from index.report import PER_SHARE, RATIO, SHARES

POINTS = "percentage points"  # a way of showing a ratio: the difference of two
PERCENT, BASIS_POINTS = 0.01, 0.0001
SUFFIXES = {1.0: "", 1e3: "k", 1e5: " lakh", 1e6: "m", 1e7: " crore", 1e9: "bn", 1e12: "tn"}
SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
MAX_DECIMALS = 12  # a float holds little more
AMOUNT_DIGITS = 4  # significant digits of a calculated amount
RATE_DIGITS = 2  # so that a small rate never reads as 0.0%
_WIDE = Context(prec=400)  # room for the largest float


@dataclass(frozen=True, slots=True)
class Precision:
    """How the report prints a figure, or the figures from which it was calculated."""

    scale: float = 1
    resolution: float = 1  # what its last digit is worth, in base units
    exact: bool = False  # it is the printed figure itself


@dataclass(frozen=True, slots=True)
class Style:
    scale: float
    decimals: int
    prefix: str = ""
    suffix: str = ""

    def write(self, value: float) -> str:
        figure = _rounded(value / self.scale, self.decimals)
        return f"{'-' if figure < 0 else ''}{self.prefix}{figure.copy_abs():,f}{self.suffix}"


def style_for(
    value: float, unit: str, presentation: Presentation, printed: Precision | None = None, working: bool = False
) -> Style:
    """`working` keeps one more decimal of a percentage, so that the steps can be checked by hand."""
    asked = presentation.scale
    prefix = ""
    is_rate = unit in (RATIO, POINTS, TIMES)
    fractional = asked in (PERCENT, BASIS_POINTS) and not currency_of(unit) and unit not in (SHARES, *DURATIONS)
    if fractional and asked == BASIS_POINTS:
        scale, suffix, usual = BASIS_POINTS, " basis points", 0
    elif fractional or (unit in (RATIO, POINTS) and asked != 1):
        scale, suffix, usual = PERCENT, f" {POINTS}" if unit == POINTS else "%", 2 if working else 1
    elif is_rate:
        scale, suffix, usual = 1, "x" * (unit == TIMES), 2
    elif unit in DURATIONS:
        scale, suffix = 1, f" {unit}".removesuffix("s" * (value == 1))
        usual = 1 if unit == DAYS else 2
    else:
        per_share = unit.endswith(PER_SHARE)
        scale = 1 if per_share else _amount_scale(value, asked, printed)
        suffix, usual = SUFFIXES[scale] + " shares" * (unit == SHARES), 2 if per_share else 0
        if currency := currency_of(unit):
            prefix = SYMBOLS.get(currency, f"{currency} ")

    figure = value / scale
    as_printed = max(0, math.ceil(math.log10(scale / printed.resolution) - 1e-9)) if printed else 0
    if presentation.decimals is not None:
        decimals = presentation.decimals
    elif printed and printed.exact:
        as_printed *= scale == printed.scale or unit.endswith(PER_SHARE)  # in another scale, zeros are only noise
        decimals = max(as_printed, decimals_in(figure), usual * unit.endswith(PER_SHARE))
    elif unit in (MONTHS, YEARS):
        decimals = _trimmed(figure, 0, usual)
    elif is_rate or fractional or unit == DAYS:
        decimals = _trimmed(figure, usual, _decimals_for(figure, RATE_DIGITS))
    elif unit.endswith(PER_SHARE):
        decimals = _trimmed(figure, max(usual, as_printed), _decimals_for(figure, RATE_DIGITS))
    else:
        decimals = _trimmed(figure, as_printed, max(2 if scale == 1 else 1, _decimals_for(figure, AMOUNT_DIGITS)))
    if prefix and scale == 1 and decimals == 1 and presentation.decimals is None:
        decimals = 2  # $2.50, not $2.5
    return Style(scale, max(-MAX_DECIMALS, min(decimals, MAX_DECIMALS)), prefix, suffix)


def decimals_in(figure: float) -> int:
    """The fewest decimals that lose nothing of it."""
    return _trimmed(figure, 0, MAX_DECIMALS)


def _amount_scale(value: float, asked: float | None, printed: Precision | None) -> float:
    if asked is not None and asked in SUFFIXES:
        return asked
    if printed and printed.scale in SUFFIXES and (printed.exact or not 0 < abs(value) < printed.scale):
        return printed.scale
    return next((scale for scale in (1e9, 1e6) if abs(value) >= scale), 1)


def _decimals_for(figure: float, digits: int) -> int:
    return min(MAX_DECIMALS, digits - 1 - math.floor(math.log10(abs(figure)))) if figure else 0


def _trimmed(figure: float, least: int, most: int) -> int:
    """Up to `most` decimals, without the zeros that trail after `least`."""
    return next(
        (count for count in range(least, most) if _rounded(figure, count) == _rounded(figure, most)), max(least, most)
    )


def _rounded(figure: float, decimals: int) -> Decimal:
    # Fifteen digits drop binary noise, and halves go up, both as in a spreadsheet.
    return Decimal(f"{figure:.15g}").quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP, _WIDE)
