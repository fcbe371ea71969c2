"""The numbered steps under an answer."""

from collections.abc import Callable, Iterator
from typing import TypeGuard

from assistant.dsl import OPERATORS
from assistant.explain.figures import figure_text
from assistant.explain.programs import CHOICES, SERIES, evaluate
from assistant.explain.wording import capitalised, listed, name_of
from assistant.expression import Earlier, Expression, Operand, Operation, operands
from assistant.glossary.formula import INFIX
from assistant.turn import Step

LONGEST_WORDING = 200  # characters; a longer formula in words only buries its figures


def steps_for(expression: Expression) -> tuple[Step, ...]:
    working = _Working(dated=len({operand.period.name for operand in operands(expression) if operand.period}) > 1)
    if isinstance(expression, Operation) and expression.operator in (SERIES, *CHOICES):
        for argument in expression.arguments:
            working.show(argument)
        if expression.operator != SERIES:
            working.choose(expression)
    else:
        working.show(expression)
    return tuple(working.steps)


class _Working:
    def __init__(self, dated: bool) -> None:
        self.dated = dated  # periods are named only where they tell the operands apart
        self.steps: list[Step] = []
        self.numbers: dict[Expression, int] = {}

    def show(self, expression: Expression) -> None:
        """Ends on a step whose result is the expression, even if that is only a lookup."""
        if expression in self.numbers:
            return
        if not isinstance(expression, Operation) or is_magnitude(expression):
            self._add(expression, self._name(expression, dated=True))
            return
        whole = _is_textbook_formula(expression)
        for part in _parts(expression, whole):
            if isinstance(part, Operation) and not is_magnitude(part):
                self.show(part)

        def figure(part: Expression) -> str:
            return figure_text(part, working=True)

        names = _written(expression, lambda part: self._name(part, self.dated) or figure(part), whole)
        if whole and len(names) > LONGEST_WORDING:
            names = ""
        self._add(expression, name_of(expression, self.dated), names, _written(expression, figure, whole))

    def choose(self, choice: Operation) -> None:
        figures = [figure_text(argument, working=True) for argument in choice.arguments]
        self._add(choice, f"the {choice.operator} of {listed(figures)}")

    def _name(self, expression: Expression, dated: bool) -> str:
        if isinstance(expression, Earlier):
            return f"result of question {expression.turn + 1}"
        if name := name_of(expression, dated):
            return name
        if isinstance(expression, Operand):
            return ""
        if is_magnitude(expression):
            return f"size of {self._name(expression.arguments[0], dated) or figure_text(expression.arguments[0])}"
        return f"result of step {self.numbers[expression]}"

    def _add(self, expression: Expression, *sides: str) -> None:
        self.numbers[expression] = len(self.steps) + 1
        said = [*dict.fromkeys(filter(None, sides)), figure_text(expression, working=True)]
        self.steps.append(Step(f"Step {len(self.steps) + 1}: {capitalised(' = '.join(said))}", evaluate(expression)))


def is_magnitude(operation: Operation) -> bool:
    """Dropping the sign of one figure, as for an outflow printed in brackets, is not worth a step."""
    return operation.operator == "abs" and not isinstance(operation.arguments[0], Operation)


def _is_textbook_formula(operation: Operation) -> bool:
    """It is one step, as a textbook prints it. A report's metric has a step for each operation."""
    return bool(operation.definition) and not operation.line


def _is_inner(part: Expression, whole: bool) -> TypeGuard[Operation]:
    return whole and isinstance(part, Operation) and not part.label


def _parts(operation: Operation, whole: bool) -> Iterator[Expression]:
    """What the operation's step is written in terms of."""
    for argument in operation.arguments:
        yield from _parts(argument, whole) if _is_inner(argument, whole) else [argument]


def _written(operation: Operation, write: Callable[[Expression], str], whole: bool, binding: int = 0) -> str:
    """Bracketed if it binds more loosely than `binding`."""
    name = CHOICES.get(operation.operator, operation.operator)
    own = INFIX[name][1] if name in INFIX else 0
    texts = []
    for at, part in enumerate(operation.arguments):
        needed = own and own + (at > 0 or name == "exp")
        text = _written(part, write, whole, needed) if _is_inner(part, whole) else write(part)
        follows_a_sign = at == 1 and len(operation.arguments) == 2 and not OPERATORS[name].variadic
        texts.append(f"({text})" if follows_a_sign and text.startswith("-") else text)
    text = OPERATORS[name].in_words(texts)
    return f"({text})" if 0 < own < binding else text
