"""New values for the last problem's inputs: "and at 6%?", "over 20 years instead"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from assistant.compose import Senseless
from assistant.expression import Expression, Operand
from assistant.problems.expressions import plain_unit
from assistant.problems.reading import Reading
from assistant.problems.stated import FREQUENCIES, FREQUENCY
from assistant.problems.worked import Worked, leaves
from assistant.problems.working import LEVEL, MODES, NEW, changed, converted
from index.report import NUMBER, RATIO


def revisions(reading: Reading, givens: Sequence[Expression]) -> tuple[Mapping[Operand, Operand], float]:
    """Each input that the model points at with what takes its place, and how sure that is."""
    numbers = reading.problem.numbers
    figures, new, belief = leaves(numbers), dict[Operand, Operand](), 1.0
    links, modes = reading.chances(reading.read.replaces), reading.chances(reading.read.mode)
    for at in range(len(givens), len(numbers)):
        old, mode = int(links[at].argmax()), MODES[int(modes[at].argmax())]
        operand = givens[old] if old < len(givens) else None
        if not isinstance(operand, Operand) or operand.source or operand in new:
            return {}, 0
        try:
            value = _revised(figures[old], NEW if mode == LEVEL else mode, figures[at])
        except Senseless:
            return {}, 0
        new[operand] = replace(operand, value=value)
        belief *= float(links[at, old] * modes[at].max())
    return new, belief


def _revised(old: Worked, mode: str, by: Worked) -> float:
    by = converted(by, old.unit)
    is_bare = by.unit == NUMBER and (old.unit != RATIO or abs(by.value) < 1)
    fits = by.unit != FREQUENCY or old.value in FREQUENCIES
    if not fits or not (plain_unit(by.unit) == old.unit or is_bare or (by.unit == RATIO and mode != NEW)):
        raise Senseless("The new number is of another kind.")
    return changed(old, mode, by).value
