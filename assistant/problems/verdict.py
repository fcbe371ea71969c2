"""Weighs what the formulas give against what the decoder writes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.language.words import stem, stems
from assistant.problems.casting import by_formulas
from assistant.problems.reading import Candidate, Reading, calculations
from assistant.problems.worked import Worked
from assistant.units import is_money

SURE = 0.7  # the confidence needed to give a figure
# One number alone is a problem only if a word says what to do with it.
CONSTANT_WORDS = frozenset(stems("square double twice triple halve year annual annualise month week day quarter"))
SAME_FIGURE = 1e-6
# The belief at which each way is as likely right as wrong. It is low for the formulas, since a wrong casting seldom
# leads to the goal through every number. These were fitted to held-out problems; see docs/problems.md.
EVEN_BY_FORMULA, EVEN_BY_ARITHMETIC, AGREEMENT = 0.01, 0.3, 3


@dataclass(slots=True)
class Belief:
    answer: Worked  # a formula's, where both ways agree, since it has the names
    by_formula: float = 0
    by_arithmetic: float = 0

    @property
    def odds(self) -> float:
        """Against the problem being one that neither way can solve."""
        formula, arithmetic = self.by_formula / EVEN_BY_FORMULA, self.by_arithmetic / EVEN_BY_ARITHMETIC
        return formula + arithmetic + AGREEMENT * formula * arithmetic


def beliefs(reading: Reading) -> list[Belief]:
    """One for each figure, the strongest first."""
    found: list[Belief] = []

    def belief_in(answer: Worked) -> Belief:
        same = (each for each in found if math.isclose(each.answer.value, answer.value, rel_tol=SAME_FIGURE))
        if (belief := next(same, None)) is None:
            found.append(belief := Belief(answer))
        return belief

    for answer, chance in by_formulas(reading):
        belief_in(answer).by_formula += chance
    for answer, chance in sorted(_checked(reading), key=lambda each: -each.belief):
        belief_in(answer).by_arithmetic += chance
    return sorted(found, key=lambda belief: -belief.odds)


def confidence(found: list[Belief]) -> float:
    return found[0].odds / (1 + sum(belief.odds for belief in found))


def _checked(reading: Reading) -> Iterator[Candidate]:
    """A calculation is marked down for a number that it leaves out, and for a result of the wrong kind."""
    numbers, idle, money = reading.problem.numbers, reading.idle, reading.units["money"]
    one_currency = len({number.unit for number in numbers if is_money(number.unit)}) == 1
    names_a_constant = bool(reading.problem.givens) or not CONSTANT_WORDS.isdisjoint(map(stem, reading.problem.words))
    for answer, belief in calculations(reading):
        if answer.uses.bit_count() == 1 and not names_a_constant:
            continue
        for at, number in enumerate(numbers):
            if number.is_firm and at >= len(reading.problem.givens) and not answer.arrives_at(number.value):
                belief *= 1 if number.value == 1 else idle[at]
        if is_money(answer.unit):
            belief *= min(1, 2 * money)
        elif one_currency and any(is_money(each.unit) for each in answer.parts()):
            belief *= min(1, 2 * (1 - money))
        yield Candidate(answer, belief)
