"""The unit of a formula that a user wrote."""

import re
from collections.abc import Mapping

from assistant.glossary.formula import Const, Formula, Ref, references
from assistant.glossary.term import Term, TermUnit
from index.errors import TieoutError

Powers = tuple[int, int, int]  # of money, shares and days

PURE = (0, 0, 0)
POWERS: dict[TermUnit, Powers] = {"money": (1, 0, 0), "per_share": (1, -1, 0), "shares": (0, 1, 0), "days": (0, 0, 1)}
NAME_HINTS: dict[TermUnit, str] = {
    "days": r"\bdays?\b|\bcycle\b",
    "ratio": r"%|\b(margin|percent\w*|rate|yield|return|share|growth|intensity|conversion|payout)\b",
    "times": r"\b(turnover|turns|cover\w*|multiple|times|leverage)\b",
}
DAYS_IN_A_YEAR = (Const(360), Const(365))


def infer_unit(name: str, formula: Formula, terms: Mapping[str, Term], usual: TermUnit | None = None) -> TermUnit:
    """`usual` is the unit of the term being redefined; arithmetic cannot tell a percentage from a multiple."""
    powers = _powers(formula, terms)
    if powers != PURE:
        return next((unit for unit, own in POWERS.items() if own == powers), "number")
    if usual in NAME_HINTS:
        return usual
    if _counts_days(formula):
        return "days"
    if hinted := next((unit for unit, hint in NAME_HINTS.items() if re.search(hint, name.lower())), None):
        return hinted
    keys = list(references(formula))
    if keys[-1] == "revenue" or any(terms[key].unit == "ratio" for key in keys):
        return "ratio"
    return "number" if all(terms[key].unit == "number" for key in keys) else "times"


def _counts_days(formula: Formula) -> bool:
    if isinstance(formula, Ref | Const):
        return formula in DAYS_IN_A_YEAR
    return any(_counts_days(argument) for argument in formula.arguments)


def _powers(formula: Formula, terms: Mapping[str, Term]) -> Powers:
    if isinstance(formula, Const):
        return PURE
    if isinstance(formula, Ref):
        return POWERS.get(terms[formula.key].unit, PURE)
    if formula.operator == "days":
        return POWERS["days"]
    first, *others = (_powers(argument, terms) for argument in formula.arguments)
    if not others or formula.operator == "exp":
        return first
    (second,) = others
    if formula.operator in ("multiply", "divide"):
        sign = 1 if formula.operator == "multiply" else -1
        return first[0] + sign * second[0], first[1] + sign * second[1], first[2] + sign * second[2]
    if first != second and _all_name_terms(formula.arguments):
        raise TieoutError("The formula adds or subtracts figures in different units. Check its brackets.")
    return second if first == PURE else first


def _all_name_terms(formulas: tuple[Formula, ...]) -> bool:
    """A stated number takes the unit of whatever it is added to, and "365 × a ratio" may be days."""
    return all(any(references(formula)) and not _counts_days(formula) for formula in formulas)
