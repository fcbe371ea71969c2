"""From an answer's working, written in figures, to the plans that carry it out on a turn's candidates."""

import math
from collections.abc import Collection, Iterator
from itertools import islice, product

from typing_extensions import TypeAliasType

from assistant.candidates.situation import Candidate, Situation
from assistant.catalogue.keys import is_term_key
from assistant.compose import value_of
from assistant.explain.programs import behind
from assistant.expression import Expression, Operation, operands
from assistant.moves import LOOKUP, MOVES, NO_FIGURE_MOVES, SEGMENT_MOVES, SPAN_MOVES, Plan
from assistant.turn import Turn

# A figure in base units, or a move and what it works on: ["growth", 120e6, 100e6].
Working = TypeAliasType("Working", "float | list[str | Working]")
MISSING = "missing"  # the line that has this figure, for a period in which it has none
EXACT, SAME_FIGURE, ALIKE = 1e-6, 0.005, 0.02  # relative
TELLING_DIGITS = 3  # a shorter figure turns up by chance, so it must also be on one of the turn's pages
MOST_WAYS = 3  # to carry out one step
RESULTS = {
    "add": lambda *figures: sum(figures),
    "total": lambda *figures: sum(figures),
    "midpoint": lambda a, b: (a + b) / 2,
    "exp": math.pow,
    "subtract": lambda a, b: a - b,
    "multiply": lambda a, b: a * b,
    "divide": lambda a, b: a / b,
    "growth": lambda a, b: (a - b) / (abs(b) if b < 0 <= a else b),
    "grow_by": lambda a, b: a * (1 + b),
    "shrink_by": lambda a, b: a * (1 - b),
    "mean": lambda *figures: sum(figures) / len(figures),
    "greater": lambda a, b: a > b,
    "less": lambda a, b: a < b,
}
CHOSEN = {"larger": max, "peak": max, "top_segment": max, "smaller": min, "trough": min, "bottom_segment": min}
OF_TWO = {"mean": "midpoint", "series": "beside", "peak": "larger", "trough": "smaller"}
OF_TWO |= {"by_segment": "beside", "top_segment": "larger", "bottom_segment": "smaller"}


def checked(working: Working) -> Working:
    if isinstance(working, list):
        move, parts = _split(working) if working else ("", [])
        least = 1 if move == MISSING else MOVES.get(move)
        if least is None or len(parts) < least or len(parts) < len(working) - 1:
            raise ValueError("a working is a figure, or a list of a move and the workings that it takes")
        for part in parts:
            checked(part)
    return working


def result_of(working: Working) -> float:
    """NaN where it has no one result, or where that depends on the periods, as a compound rate does."""
    if not isinstance(working, list):
        return working
    move, parts = _split(working)
    try:
        return (CHOSEN.get(move) or RESULTS[move])(*map(result_of, parts))
    except (ArithmeticError, KeyError, TypeError, ValueError):
        return math.nan


def figures_of(working: Working) -> list[float]:
    return (
        [each for part in _split(working)[1] for each in figures_of(part)] if isinstance(working, list) else [working]
    )


def is_telling(value: float) -> bool:
    return len(f"{abs(value):.8e}".partition("e")[0].replace(".", "").rstrip("0")) >= TELLING_DIGITS


def comes_to(turn: Turn, working: Working) -> bool:
    """Whether a turn gives what the working does. A figure may differ in sign, since costs are printed either way."""
    move, parts = _split(working) if isinstance(working, list) else (LOOKUP, [])
    if move in (MISSING, *NO_FIGURE_MOVES):
        return turn.kind == ("passage" if move == "quote" else "not_found")
    if turn.value is None or not turn.expression:
        return False
    if isinstance(turn.value, tuple) or move == "cagr":
        given = [each.value for each in turn.value] if isinstance(turn.value, tuple) else _ends(turn.expression)
        wanted = sorted(abs(result_of(part)) for part in parts)
        return len(given) == len(wanted) and all(map(_same_size, sorted(map(abs, given)), wanted))
    wanted_value = result_of(working)
    if (turn.kind == "choice") != (move in CHOSEN) or isinstance(turn.value, bool) != isinstance(wanted_value, bool):
        return False
    if isinstance(turn.value, bool) and not _compares(turn.expression, parts):
        return False
    value = turn.value if isinstance(turn.value, float | bool) else value_of(turn.expression)
    return _same_size(value, wanted_value) and (value * wanted_value >= 0 or turn.move not in ("subtract", "growth"))


def _compares(comparison: Expression, parts: list[Working]) -> bool:
    """Any other comparison gives the same yes or no half the time."""
    root = behind(comparison)
    sides = [value_of(side) for side in root.arguments] if isinstance(root, Operation) else []
    return all(any(_same_size(side, result_of(part)) for side in sides) for part in parts)


def _ends(compounded: Expression) -> list[float]:
    match behind(compounded):
        case Operation("subtract", (Operation("exp", (Operation("divide", ends), _)), _)):
            return [value_of(end) for end in ends]
    return []


def _same_size(one: float, other: float, within: float = SAME_FIGURE) -> bool:
    return math.isclose(abs(one), abs(other), rel_tol=within)


class Planner:
    def __init__(self, situation: Situation, pages: Collection[int] = ()) -> None:
        self._candidates, self._pages = situation.candidates, pages

    def plans(self, working: Working) -> Iterator[Plan]:
        """The most direct first."""
        if not isinstance(working, list):
            yield from ((at,) for at in self._equal_to(working) or self._rounding_to(working))
            return
        move, parts = _split(working)
        if move == MISSING:
            yield from self._gaps(parts[0])
        elif move in NO_FIGURE_MOVES:
            yield (move,)
        else:
            ready = [] if move in CHOSEN else self._equal_to(result_of(working))
            yield from ((at,) for at in ready if _is_called_for(self._candidates[at]))
            yield from self._worked_out(move, parts)
            yield from ((at,) for at in ready)

    def lacks(self, working: Working) -> bool:
        """Whether the candidates have nothing like one of its few figures, so that the best plan is to decline."""
        wanted, sizes = figures_of(working), [abs(each.value) for each in self._candidates]
        is_plain = len(wanted) == 1 or (
            len(wanted) == 2 and not any(c.traits.get("term named") for c in self._candidates)
        )
        return is_plain and not all(any(math.isclose(abs(a), b, rel_tol=ALIKE) for b in sizes) for a in wanted)

    def _worked_out(self, move: str, parts: list[Working]) -> Iterator[Plan]:
        terms = list(_summed([move, *parts]))
        if len(terms) > 2 and (ends := [next(self.plans(each), ()) for each in (terms[0], terms[-1])]):
            lines = {self._candidates[plan[0]].line if plan and isinstance(plan[0], int) else "" for plan in ends}
            yield from (("total", *plan) for plan in ends if len(lines) == 1 and all(lines))
        if move in SPAN_MOVES or move in SEGMENT_MOVES:
            wholes = [sum(map(result_of, parts))] if move in SEGMENT_MOVES else []
            for part in (*wholes, *parts[::-1]):
                yield from ((move, *plan) for plan in islice(self.plans(part), 1))
            if move == "mean" and len(parts) > 2:
                yield from self._worked_out("divide", [_nested("add", parts), float(len(parts))])
            if len(parts) > 2 and OF_TWO.get(move) != "beside":
                return
            move = OF_TWO.get(move, "add")
        if len(parts) > 2:
            parts = [_nested(move, parts[:-1]), parts[-1]]
        for ways in product(*(list(islice(self.plans(part), MOST_WAYS)) for part in parts)):
            yield (move, *(action for way in ways for action in way))

    def _equal_to(self, value: float) -> list[int]:
        """One candidate for each figure of that size, whatever its sign: costs are printed either way."""
        equal = [
            (at, each)
            for at, each in enumerate(self._candidates)
            if not isinstance(value, bool) and _same_size(each.value, value, EXACT)
        ]
        fitting = [
            (at, each) for at, each in equal if is_telling(value) or self._is_in_place(each) or _is_called_for(each)
        ]
        ranked = sorted(fitting, key=lambda each: self._standing(each[1], value), reverse=True)
        first = {each.meaning: at for at, each in reversed(ranked)}
        return [at for at, each in ranked if first[each.meaning] == at]

    def _rounding_to(self, value: float) -> list[int]:
        """A report prints a ratio rounded, where the glossary works it out exactly."""
        exact = ((at, c) for at, c in enumerate(self._candidates) if _is_called_for(c) and c.wording.term)
        return [at for at, each in exact if _same_size(each.value, value) and abs(value) < 1][:1]

    def _is_in_place(self, candidate: Candidate) -> bool:
        sources = [each.source for each in operands(candidate.expression)] if candidate.expression else []
        return not self._pages or all(source.page in self._pages for source in sources if source)

    def _standing(self, candidate: Candidate, value: float) -> tuple[float, ...]:
        traits = candidate.traits
        return (
            traits.get("stated", 0) / (1 + 9 * traits.get("stated earlier", 0)) + traits.get("constant", 0) / 2,
            candidate.value * value > 0,
            candidate.turn is not None,
            traits.get("named", 0),
            _is_called_for(candidate) or self._is_in_place(candidate),
            traits.get("line default", 0),
            traits.get("found by words", 0),
        )

    def _gaps(self, working: Working) -> Iterator[Plan]:
        lines = {self._candidates[at].line for at in self._equal_to(result_of(working))}
        gaps = [(at, each) for at, each in enumerate(self._candidates) if each.line in lines and not each.expression]
        dated = any(each.traits.get("named") for each in self._candidates)
        yield from [(at,) for at, each in gaps if each.traits.get("named" if dated else "before default")][:1]
        yield ("nothing",)


def _is_called_for(candidate: Candidate) -> bool:
    """An earlier answer, its repetition for another period, or the glossary's line."""
    return candidate.turn is not None or "redated" in candidate.traits or is_term_key(candidate.line)


def _split(working: "list[str | Working]") -> tuple[str, list[Working]]:
    return str(working[0]), [part for part in working[1:] if not isinstance(part, str)]


def _nested(move: str, parts: list[Working]) -> Working:
    return parts[0] if len(parts) == 1 else [move, _nested(move, parts[:-1]), parts[-1]]


def _summed(working: Working) -> Iterator[Working]:
    if isinstance(working, list) and working[0] == "add":
        yield from (term for part in _split(working)[1] for term in _summed(part))
    else:
        yield working
