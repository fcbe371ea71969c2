"""Finds the numbers in a problem, each with its unit."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assistant.language.periods import COUNTS
from assistant.units import DAYS, MONTHS, TIMES, YEARS
from index.meaning.figures import (
    CURRENCIES,
    CURRENCY,
    CURRENCY_CODES,
    DOLLAR,
    PERCENT_MARKS,
    SCALE_WORDS,
    is_year,
    parse_figure,
    scaled,
)
from index.report import NUMBER, RATIO

WEEKS, QUARTERS, FREQUENCY = "weeks", "quarters", "frequency"
IN_A_YEAR = {YEARS: 1, QUARTERS: 4, MONTHS: 12, WEEKS: 52, DAYS: 365}
SPANS = {unit[:-1]: unit for unit in IN_A_YEAR} | {"yr": YEARS, "y": YEARS, "mo": MONTHS, "trading day": DAYS}
CURRENCY_WORDS = {"dollar": "USD", "euro": "EUR", "€": "EUR", "yen": "JPY", "rupee": "INR", DOLLAR: "USD"}
CURRENCY_WORDS |= {code.lower(): code for code in CURRENCY_CODES}
# These may be a weight, or one of several currencies, so they never become a number's unit.
NAMED_CURRENCIES = CURRENCY_WORDS | {name: name for name in ("pound", "sterling", "peso", "franc", "yuan", "foreign")}
NUMBER_WORDS = COUNTS | {"fifteen": 15, "eighteen": 18, "twenty": 20, "twenty-five": 25, "thirty": 30, "forty": 40}
NUMBER_WORDS |= {"fifty": 50, "sixty": 60, "ninety": 90}
FRACTIONS = {"half": 1 / 2, "one-half": 1 / 2, "a third": 1 / 3, "one-third": 1 / 3, "two-thirds": 2 / 3}
FRACTIONS |= {"a quarter of": 1 / 4, "one-quarter": 1 / 4, "three-quarters": 3 / 4}
FREQUENCIES = {
    2: r"semi-? ?annual(?:ly)?|half-yearly|twice (?:a|per) year|every (?:six|6) months|bi-?annual(?:ly)?",
    4: r"quarterly|(?:per|each|every) quarter",
    12: r"monthly|(?:per|each|every|a) month",
    26: r"bi-?weekly|fortnightly",
    52: r"weekly|(?:per|each|every) week",
    365: r"daily",
}
_SMALL_PRINT = re.compile(r"(?i)(?:tier|scope|basel|cet|ifrs|ias|asc|section|rule|form|s&p|level|layer)[ -]$")


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_STATED = re.compile(
    "|".join(rf"\b(?P<often{count}>{words})\b" for count, words in FREQUENCIES.items())
    + rf"|\b(?P<fraction>{_any_of(FRACTIONS)})\b"
    + rf"|(?P<minus>(?<![^ (=:,\[])[-−–])?(?:(?<![a-z])(?P<currency>{CURRENCY}) ?(?P<inner_minus>[-−])?|(?<![\w.]))"
    + r"(?P<digits>\d{1,3}(?:,\d\d)*(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+"
    + rf"|(?:{_any_of(NUMBER_WORDS)})\b(?!-(?:time|off)))(?!\d|st\b|nd\b|rd\b|th\b|\(k\))"
    + rf"(?: ?(?P<scale>{_any_of(SCALE_WORDS)})s?(?![a-z²³]))?"
    + rf"(?: ?(?P<percent>{_any_of(PERCENT_MARKS)})(?:(?<=%)|s?\b)|(?P<times>x\b|×(?! ?\d))| ?(?P<cents>cents?\b|¢)"
    + rf"| ?(?P<named>{_any_of(CURRENCY_WORDS)})s?(?![a-z\d])|(?=[ -]?(?P<span>{_any_of(SPANS)})s?\b))?",
    re.IGNORECASE | re.ASCII,
)


class Stated(NamedTuple):
    value: float
    unit: str
    start: int = 0
    end: int = 0
    spelled: bool = False  # in words, which are often not meant as a number: "one of them", "monthly report"
    dated: bool = False  # it may be a year

    @property
    def is_firm(self) -> bool:
        """Whether a problem that states it very probably needs it."""
        return not self.spelled and not self.dated


def find_numbers(text: str) -> Iterator[Stated]:
    for found in _STATED.finditer(text):
        if found["fraction"]:
            yield Stated(FRACTIONS[found["fraction"].lower()], RATIO, *found.span(), spelled=True)
        elif not found["digits"]:
            often = next(count for count in FREQUENCIES if found[f"often{count}"])
            yield Stated(often, FREQUENCY, *found.span(), spelled=True)
        elif number := _number(found):
            is_a_name = number.unit == NUMBER and _SMALL_PRINT.search(text, max(0, number.start - 9), number.start)
            yield from () if is_a_name else [number]


def _number(found: re.Match[str]) -> Stated | None:
    digits = found["digits"].lower()
    figure = parse_figure(str(NUMBER_WORDS.get(digits, digits)))
    if figure is None:
        return None
    value = scaled(figure.number, SCALE_WORDS[found["scale"].lower()] if found["scale"] else 1)
    sign = (found["currency"] or found["named"] or "").lower()
    if found["percent"]:
        value, unit = scaled(value, PERCENT_MARKS[found["percent"].lower()]), RATIO
    elif found["cents"]:
        value, unit = scaled(value, 0.01), "USD"
    elif sign:
        unit = CURRENCY_WORDS.get(sign) or CURRENCIES[sign]
    else:
        unit = TIMES if found["times"] else SPANS.get((found["span"] or "").lower(), NUMBER)
    value = -value if found["minus"] or found["inner_minus"] else value
    bare = unit == NUMBER and not found["scale"]
    return Stated(value, unit, *found.span(), bare and digits in NUMBER_WORDS, bare and is_year(digits))
