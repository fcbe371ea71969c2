"""Each formula of the glossary, solved for every quantity that it can be solved for."""

from collections.abc import Iterator
from dataclasses import dataclass

from assistant.glossary.formula import Apply, Const, Formula, Ref, references

E, POSITION = Ref("e"), Ref("position")  # Euler's number, and an item's place in a series
BUILT_IN = frozenset((E.key, POSITION.key))
# A route's cost orders the ways of reaching a quantity: the shortest first, and formulas as they are written.
LATER_FORMULA, REARRANGED = 0.05, 3.5
MOST_LEFT_OUT = 2  # a sum with more optional terms is a list of parts, and says nothing of any one of them


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    key: str
    formula: Formula
    needs: tuple[str, ...]
    may_use: tuple[str, ...]
    origin: tuple[str, int]  # the quantity whose formula it comes from, and which of its formulas
    cost: float
    if_asked: bool = False

    @property
    def is_alias(self) -> bool:
        return isinstance(self.formula, Ref)


def rule_for(key: str, formula: Formula, origin: tuple[str, int] = ("", 0)) -> Rule:
    needs = tuple(dict.fromkeys(each for each in _required(formula) if each not in BUILT_IN))
    may_use = tuple(dict.fromkeys(each for each in references(formula) if each not in (*needs, *BUILT_IN)))
    return Rule(key, formula, needs, may_use, origin, 1 + LATER_FORMULA * origin[1] + REARRANGED * (origin[0] != key))


def rules_of(key: str, formula: Formula, rank: int) -> Iterator[Rule]:
    """An alias says that one quantity may stand for another, and holds one way only."""
    written = rule_for(key, formula, (key, rank))
    yield written
    used = list(references(formula))
    for unknown in () if written.is_alias or len(written.may_use) > MOST_LEFT_OUT else written.needs:
        if used.count(unknown) == 1 and (solved := _isolated(unknown, formula, Ref(key))):
            yield rule_for(unknown, solved, (key, rank))


def _required(formula: Formula) -> Iterator[str]:
    if isinstance(formula, Ref):
        yield formula.key
    elif isinstance(formula, Apply) and formula.operator != "optional":
        for argument in formula.arguments:
            yield from _required(argument)


def _isolated(unknown: str, side: Formula, other: Formula) -> Formula | None:
    """Solves `side` = `other` for an unknown that `side` holds once."""
    if not isinstance(side, Apply):
        return other
    if len(side.arguments) != 2:
        return None
    left, right = side.arguments
    on_the_left = unknown in references(left)
    inner, rest = (left, right) if on_the_left else (right, left)
    match side.operator, on_the_left:
        case "add", _:
            undone = Apply("subtract", (other, rest))
        case "multiply", _:
            undone = Apply("divide", (other, rest))
        case "subtract", True:
            undone = Apply("add", (other, rest))
        case "divide", True:
            undone = Apply("multiply", (other, rest))
        case ("subtract" | "divide") as same, False:
            undone = Apply(same, (rest, other))
        case "exp", True:
            undone = Apply("exp", (other, Apply("divide", (Const(1), rest))))
        case "exp", False:
            undone = Apply("ln", (other,))
            undone = undone if rest == E else Apply("divide", (undone, Apply("ln", (rest,))))
        case _:
            return None
    return _isolated(unknown, inner, undone)
