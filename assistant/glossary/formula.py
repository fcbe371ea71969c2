"""A calculation over glossary terms, with no period or report yet."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Ref:
    key: str


@dataclass(frozen=True, slots=True)
class Const:
    value: float


@dataclass(frozen=True, slots=True)
class Apply:
    """One of INFIX on two arguments, one of FUNCTIONS on one, one of CALLS, or "days" (in the period) on none."""

    operator: str
    arguments: tuple["Formula", ...] = ()


Formula = Ref | Const | Apply

# The sign of each operator, and how tightly it binds.
INFIX = {"add": ("+", 1), "subtract": ("−", 1), "multiply": ("×", 2), "divide": ("÷", 2), "exp": ("^", 3)}
FUNCTIONS = {
    "abs": "absolute {}",
    "average": "average {}",  # of the opening and closing balance
    "prior": "prior-year {}",
    "change": "change in {}",  # this period less the prior one
    "optional": "{} (if any)",  # left out if the report lacks it
    "total": "{}",  # of all the statement's rows that are recognised as the term
}
# Only the formulas of worked problems use these. The first six range over a list of stated numbers.
CALLS = {
    "sum": "the sum of ({})",
    "mean": "the mean of ({})",
    "product": "the product of ({})",
    "count": "the number of ({})",
    "last": "the last {}",
    "earlier": "the sum of earlier ({})",
    "max": "the larger of ({})",
    "min": "the smaller of ({})",
    "ln": "ln({})",
    "normal": "N({})",
    "quantile": "the z-score of {}",
    "irr": "the IRR of ({})",
    "annuity_rate": "the rate that balances ({})",
}
TIGHTEST = 4


def references(formula: Formula) -> Iterator[str]:
    """The key of every term used, from left to right."""
    if isinstance(formula, Ref):
        yield formula.key
    elif isinstance(formula, Apply):
        for argument in formula.arguments:
            yield from references(argument)


def in_words(formula: Formula, name_of: Callable[[str], str], binding: int = 0) -> str:
    """The formula as an analyst writes it, bracketed if it binds more loosely than `binding`."""
    if isinstance(formula, Ref):
        return name_of(formula.key)
    if isinstance(formula, Const):
        return f"{formula.value:.12g}"
    if formula.operator == "days":
        return "days in the period"
    if formula.operator in FUNCTIONS:
        return FUNCTIONS[formula.operator].format(in_words(formula.arguments[0], name_of, TIGHTEST))
    if formula.operator in CALLS:
        return CALLS[formula.operator].format(", ".join(in_words(each, name_of) for each in formula.arguments))
    sign, own = INFIX[formula.operator]
    left, right = formula.arguments
    text = f"{in_words(left, name_of, own + (formula.operator == 'exp'))} {sign} {in_words(right, name_of, own + 1)}"
    return f"({text})" if own < binding else text
