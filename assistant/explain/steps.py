"""The numbered steps under an answer."""

from assistant.dsl import OPERATORS
from assistant.explain.figures import figure_text
from assistant.explain.programs import CHOICES, SERIES, evaluate
from assistant.explain.wording import capitalised, listed, name_of
from assistant.expression import Earlier, Expression, Operand, Operation, operands
from assistant.turn import Step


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
        for argument in expression.arguments:
            if isinstance(argument, Operation) and not is_magnitude(argument):
                self.show(argument)
        operator = OPERATORS[CHOICES.get(expression.operator, expression.operator)]
        names = [self._name(argument, self.dated) for argument in expression.arguments]
        figures = [figure_text(argument, working=True) for argument in expression.arguments]
        if len(figures) == 2 and not operator.variadic and figures[1].startswith("-"):
            figures[1] = f"({figures[1]})"
        names = [name or figure for name, figure in zip(names, figures, strict=True)]
        self._add(expression, name_of(expression, self.dated), operator.in_words(names), operator.in_words(figures))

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
