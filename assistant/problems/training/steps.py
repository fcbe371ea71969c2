"""Writes a calculation as the decoder's steps, in the one order in which it is taught."""

from collections import Counter
from collections.abc import Iterator, Sequence

from assistant.compose import Senseless
from assistant.problems.arithmetic import CONSTANTS, MOST_STEPS, MOVE_NAMES, SYMMETRIC, Step
from assistant.problems.worked import ONE, Worked

BY_FACTOR = {
    ("multiply", "add"): "grow",
    ("multiply", "subtract"): "shrink",
    ("divide", "add"): "before_growth",
    ("divide", "subtract"): "before_shrinking",
    ("exp", "add"): "compound",
    ("exp", "subtract"): "decay",
}


def steps_to(answer: Worked, numbers: Sequence[Worked]) -> tuple[list[Step], list[Worked]]:
    """The steps, and all the figures with their results. There are no steps if the decoder cannot write it."""
    writer = _Writer(answer, numbers)
    try:
        writer.place(answer)
    except Senseless:
        return [], [*CONSTANTS, *numbers]
    return writer.steps, writer.figures


def _factor(figure: Worked) -> str:
    """The operator, if the figure is one plus or less a rate."""
    return figure.operator if figure.operator in ("add", "subtract") and figure.arguments[0] == ONE else ""


class _Writer:
    def __init__(self, answer: Worked, numbers: Sequence[Worked]) -> None:
        self.figures, self.steps = [*CONSTANTS, *numbers], list[Step]()
        self._repeats = Counter((each.value, each.uses) for each in answer.parts())

    def place(self, figure: Worked) -> int:
        operator, arguments = figure.operator, figure.arguments
        if not operator:
            if figure.uses:
                return len(CONSTANTS) + figure.first_number
            if figure in CONSTANTS:
                return CONSTANTS.index(figure)
        if operator not in MOVE_NAMES or len(arguments) != 2:
            raise Senseless("The decoder has no such step.")
        left, right = arguments
        if operator in ("add", "subtract"):
            terms = sorted(
                self._terms(figure, "add", figure), key=lambda term: (term[0] != "add", term[1].first_number)
            )
            return self._chain(terms)
        if operator == "multiply":
            factors = sorted(self._factors(figure, figure), key=_factor_order)
            return self._chain(
                [self._joined("multiply", each) if at else ("", each) for at, each in enumerate(factors)]
            )
        if operator == "exp" and _factor(left):
            return self._chain([("", left.arguments[1]), (BY_FACTOR[operator, left.operator], right)])
        if operator == "divide" and left.operator == "subtract" and left.arguments[1] == right:
            return self._chain([("", left.arguments[0]), ("growth", right)])
        return self._chain([("", left), self._joined(operator, right) if operator == "divide" else (operator, right)])

    @staticmethod
    def _joined(operator: str, figure: Worked) -> tuple[str, Worked]:
        return (BY_FACTOR[operator, figure.operator], figure.arguments[1]) if _factor(figure) else (operator, figure)

    def _is_loose(self, figure: Worked, whole: Worked) -> bool:
        """A part with a name, or one that is used again, is worked out by itself."""
        return figure is whole or not (figure.name or self._repeats[figure.value, figure.uses] > 1)

    def _terms(self, figure: Worked, sign: str, whole: Worked) -> Iterator[tuple[str, Worked]]:
        if figure.operator in ("add", "subtract") and sign == "add" and self._is_loose(figure, whole):
            yield from self._terms(figure.arguments[0], sign, whole)
            yield from self._terms(figure.arguments[1], figure.operator, whole)
        else:
            yield sign, figure

    def _factors(self, figure: Worked, whole: Worked) -> Iterator[Worked]:
        if figure.operator == "multiply" and self._is_loose(figure, whole):
            for argument in figure.arguments:
                yield from self._factors(argument, whole)
        else:
            yield figure

    def _chain(self, links: Sequence[tuple[str, Worked]]) -> int:
        so_far = self.place(links[0][1])
        for move, figure in links[1:]:
            pair = so_far, self.place(figure)
            left, right = sorted(pair) if move in SYMMETRIC else pair
            step = Step(left, right, MOVE_NAMES.index(move))
            if step not in self.steps:
                if len(self.steps) == MOST_STEPS or step.left == step.right or max(pair) < len(CONSTANTS):
                    raise Senseless("The decoder cannot write it.")
                self.steps.append(step)
                self.figures.append(step.result(self.figures))
            so_far = len(self.figures) - len(self.steps) + self.steps.index(step)
        return so_far


def _factor_order(figure: Worked) -> tuple[bool, bool, int]:
    """As they are stated, but with adjustments and constants after what they apply to."""
    return not figure.uses, bool(_factor(figure)), figure.first_number
