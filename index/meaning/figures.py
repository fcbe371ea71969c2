"""One printed figure: its digits, sign and the marks around it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

DOLLAR = "$"  # stands for whichever dollar the report uses
CURRENCY_SIGNS = {
    "us$": "USD", "u.s.$": "USD", "a$": "AUD", "au$": "AUD", "c$": "CAD", "ca$": "CAD", "cdn$": "CAD", "hk$": "HKD",
    "nz$": "NZD", "s$": "SGD", "r$": "BRL", "$": DOLLAR, "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR", "₩": "KRW",
    "₪": "ILS", "rs.": "INR", "rs": "INR", "rmb": "CNY", "nis": "ILS",
}  # fmt: skip
CURRENCY_CODES = ("USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "AUD", "CAD", "HKD", "SGD", "NZD", "SEK", "NOK",
                  "DKK", "ZAR", "BRL", "MXN", "KRW", "ILS", "MAD", "PLN", "AED", "SAR")  # fmt: skip
CURRENCIES = CURRENCY_SIGNS | {code.lower(): code for code in CURRENCY_CODES}
CURRENCY = "|".join(re.escape(sign) for sign in sorted(CURRENCIES, key=len, reverse=True))

SCALE_WORDS = {
    "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "lac": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9,
    "trillion": 1e12, "millier": 1e3, "milliard": 1e9, "k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "mio": 1e6,
    "b": 1e9, "bn": 1e9, "tn": 1e12,
}  # fmt: skip
PERCENT_MARKS = {
    "%": 1e-2, "percent": 1e-2, "per cent": 1e-2, "percentage point": 1e-2, "pt": 1e-2, "ppt": 1e-2, "pp": 1e-2,
    "bp": 1e-4, "basis point": 1e-4,
}  # fmt: skip
CENT_MARKS = {"¢": DOLLAR, "c": DOLLAR, "cent": DOLLAR, "p": "GBP", "pence": "GBP"}
COUNT_MARKS = ("x", "time", "year", "yr", "month", "day")
MARK = "|".join(sorted([*SCALE_WORDS, *PERCENT_MARKS, *CENT_MARKS, *COUNT_MARKS], key=len, reverse=True))

DASHES = "-‐‑‒–—―−"
_DIGITS = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+"
_FIGURE = re.compile(
    rf"(?P<before>[{DASHES}(+ ]*)(?P<currency>{CURRENCY})?(?P<inside>[{DASHES}(+ ]*)"
    rf"(?:(?P<digits>{_DIGITS})|(?P<nil>[{DASHES}]|nil))"
    rf"(?P<close> ?\))? ?(?:(?P<mark>{MARK})s?\.?|(?P<trailing>[€£]))?(?P<last> ?\)|-)?"
    r"(?: ?(?:\( ?(?:[a-z]|\d{1,2}) ?\),?|[*†‡#]))*",  # footnote markers
    re.IGNORECASE,
)
_POINT_DECIMAL = re.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?|\d*\.?\d+")
_COMMA_DECIMAL = re.compile(r"(?:\d{1,3}(?:\.\d{3})+|\d+)(?:,\d+)?")
_GROUPING = str.maketrans("", "", " '’")
MOST_DIGITS = 24  # more is an identifier, not an amount


class Figure(NamedTuple):
    number: float  # signed, with no scale applied
    decimals: int
    currency: str = ""
    mark: str = ""  # what follows the digits, in lower case and singular: "%", "million", "p", "year"
    nil: bool = False  # a dash that stands for zero


@lru_cache(maxsize=1 << 16)
def parse_figure(text: str, decimal_comma: bool = False) -> Figure | None:
    """None unless the whole text is one figure. `decimal_comma` settles what "1,234" and "1.234" mean."""
    found = _FIGURE.fullmatch(text)
    if not found:
        return None
    currency = CURRENCIES.get((found["currency"] or found["trailing"] or "").lower(), "")
    mark = (found["mark"] or "").lower()
    if found["nil"]:
        return Figure(0.0, 0, currency, mark, nil=True)
    digits = _plain_digits(found["digits"], decimal_comma)
    if digits is None or len(digits) > MOST_DIGITS:
        return None
    signs = (found["before"] + found["inside"]).strip("+ ")
    negative = bool(signs) or found["last"] == "-"
    number = float(digits)
    return Figure(-number if negative and number else number, len(digits.partition(".")[2]), currency, mark)


def _plain_digits(digits: str, decimal_comma: bool) -> str | None:
    digits = digits.translate(_GROUPING)
    with_point = digits.replace(",", "") if _POINT_DECIMAL.fullmatch(digits) else None
    if with_point and not decimal_comma:
        return with_point
    return digits.replace(".", "").replace(",", ".") if _COMMA_DECIMAL.fullmatch(digits) else with_point


def uses_decimal_comma(cells: Iterable[str]) -> bool:
    """By a vote of the figures that can be read only one way."""
    text = "|".join(cells)
    commas = len(re.findall(r"\d,\d\d?(?![\d,])|\d\.\d{3}\.\d|\d \d{3}(?![\d.])", text))
    return commas > len(re.findall(r"\d\.\d\d?(?![\d.])|\d,\d{3},\d", text))


def is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal() and "1950" <= text <= "2099"


def scaled(number: float, scale: float) -> float:
    """Without the binary noise of a plain product, so that 604.7 million is exactly 604,700,000."""
    return number if scale == 1 else float(f"{number * scale:.15g}")
