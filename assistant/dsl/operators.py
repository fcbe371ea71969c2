"""Each operator, defined once for the parser, the executor, the steps and the spreadsheet."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from assistant.dsl import functions
from assistant.dsl.program import ProgramError
from index.errors import TieoutError


class ExecutionError(TieoutError):
    """The program is well formed but has no result."""


@dataclass(frozen=True, slots=True)
class Operator:
    name: str
    apply: Callable[..., Any]
    words: str  # how a step reads; "{all}" stands for a list of any length
    formula: str  # the same in a spreadsheet
    arity: int = 2
    variadic: bool = False  # takes `arity` arguments or more
    ordered: bool = False  # of a variadic one: the order matters, so a spreadsheet needs a range of cells
    rational: bool = False  # needs only the four rules of arithmetic

    def in_words(self, arguments: Sequence[str]) -> str:
        return self.words.format(*arguments, all=", ".join(arguments))

    def in_spreadsheet(self, cells: Sequence[str]) -> str:
        return self.formula.format(*cells, all=",".join(cells))


OPERATORS = {
    each.name: each
    for each in (
        Operator("add", operator.add, "{0} + {1}", "{0}+{1}", rational=True),
        Operator("subtract", operator.sub, "{0} − {1}", "{0}-{1}", rational=True),
        Operator("multiply", operator.mul, "{0} × {1}", "{0}*{1}", rational=True),
        Operator("divide", operator.truediv, "{0} ÷ {1}", "{0}/{1}", rational=True),
        Operator("exp", operator.pow, "{0} ^ {1}", "POWER({0},{1})"),
        Operator("greater", operator.gt, "{0} > {1}", "{0}>{1}"),
        Operator("abs", abs, "|{0}|", "ABS({0})", arity=1),
        Operator("max", max, "the larger of ({all})", "MAX({all})", variadic=True),
        Operator("min", min, "the smaller of ({all})", "MIN({all})", variadic=True),
        Operator("ln", functions.logarithm, "ln({0})", "LN({0})", arity=1),
        Operator("normal", functions.normal, "N({0})", "NORMSDIST({0})", arity=1),
        Operator("quantile", functions.quantile, "the z-score of {0}", "NORMSINV({0})", arity=1),
        Operator("irr", functions.internal_rate, "the IRR of ({all})", "IRR({all})", variadic=True, ordered=True),
        Operator(
            "annuity_rate",
            functions.annuity_rate,
            "the rate at which {0} payments of {1} and a final {3} are worth {2}",
            "RATE({0},{1},-{2},{3})",
            arity=4,
        ),
    )
}
CONVFINQA_OPERATORS = ("add", "subtract", "multiply", "divide", "exp", "greater")


def operator_for(name: str, count: int) -> Operator:
    """The operator of that name, if it takes that many arguments."""
    if name not in OPERATORS:
        raise ProgramError(f"There is no operator called {name[:40]!r}; use one of {', '.join(OPERATORS)}.")
    found = OPERATORS[name]
    if count < found.arity or (count > found.arity and not found.variadic):
        wanted = "1 argument" if found.arity == 1 else f"{found.arity}{' or more' * found.variadic} arguments"
        raise ProgramError(f"{name} takes {wanted}, not {count}; write numbers without thousands separators.")
    return found
