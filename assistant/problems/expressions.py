"""Between the solver's figures and the expressions that turns are made of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from assistant.compose import value_of
from assistant.explain.programs import behind
from assistant.explain.wording import capitalised, name_of
from assistant.expression import Earlier, Expression, Operand, Operation, operands
from assistant.glossary.formula import in_words
from assistant.glossary.quantities import quantities
from assistant.problems.problem import INPUT, OLDER_RESULT, RESULT, Given
from assistant.problems.rules import Rule
from assistant.problems.stated import FREQUENCY, QUARTERS, WEEKS
from assistant.problems.worked import Worked
from assistant.turn import Turn
from assistant.units import currency_of, is_money, unit_of
from index.report import NUMBER, SHARES

MOST_GIVENS = 10  # they are written out before the question, and must fit the encoder with it


def is_stated(expression: Expression) -> bool:
    return isinstance(expression, Operand) and not expression.source and not expression.constant


def is_problem(turn: Turn) -> bool:
    """Whether it was worked as a problem. The report model's stated numbers have no names."""
    stated = [each for each in operands(turn.expression) if is_stated(each)] if turn.expression else []
    return bool(stated) and (not turn.sources or any(each.label for each in stated))


def plain_unit(unit: str) -> str:
    """Problems do not tell a price per share from any other amount."""
    return currency_of(unit) or (NUMBER if unit in (SHARES, FREQUENCY, QUARTERS, WEEKS) else unit)


def given_for(expression: Expression, role: str = INPUT) -> Given:
    return Given(name_of(expression), value_of(expression), plain_unit(unit_of(expression)), role)


def context_of(turns: Sequence[Turn]) -> list[tuple[Given, Expression]]:
    """What a follow-up may lean on: the last problem's inputs, its answer, and the answer before if it is alike."""
    if not turns or turns[-1].kind != "number" or not (last := turns[-1].expression):
        return []
    inputs = list(dict.fromkeys(_inputs(last)))[:MOST_GIVENS] if is_problem(turns[-1]) else []
    found = [(given_for(each), each) for each in inputs]
    if turns[1:] and (turns[-2].kind, turns[-2].unit) == ("number", turns[-1].unit) and turns[-2].expression:
        found.append((given_for(turns[-2].expression, OLDER_RESULT), Earlier(len(turns) - 2, turns[-2].expression)))
    return [*found, (given_for(last, RESULT), Earlier(len(turns) - 1, last))]


def _inputs(expression: Expression) -> Iterator[Expression]:
    root = behind(expression)
    if is_stated(root) or root.line:
        yield root
    elif isinstance(root, Operation):
        for argument in root.arguments:
            yield from _inputs(argument)


def substituted(expression: Expression, new: Mapping[Operand, Operand]) -> Expression:
    """An earlier result that is affected is written out, since it is no longer that turn's."""
    root = behind(expression)
    if isinstance(root, Operand):
        return new.get(root, expression)
    arguments = tuple(substituted(argument, new) for argument in root.arguments)
    return expression if arguments == root.arguments else replace(root, arguments=arguments)


class Writer:
    """`givens` stand for the first of the problem's numbers, and `names` are the question's words for each."""

    def __init__(self, givens: Sequence[Expression], names: Sequence[str], currencies: int) -> None:
        self._givens, self._names = givens, names
        self._converts = currencies > 1  # then no sign is shown, since the result's currency is not certain

    def expression(self, figure: Worked) -> Expression:
        unit = NUMBER if self._converts and is_money(figure.unit) else plain_unit(figure.unit)
        if figure.operator:
            arguments, definition = tuple(map(self.expression, figure.arguments)), _definition(figure.rule)
            return Operation(figure.operator, arguments, figure.name, unit=unit, definition=definition)
        if not figure.uses:
            return Operand(figure.value, label=figure.name, constant=True)
        if figure.first_number >= len(self._givens):
            return Operand(figure.value, unit, figure.name or capitalised(self._names[figure.first_number]))
        given = self._givens[figure.first_number]
        return given if unit_of(given) == unit else replace(behind(given), unit=unit)


def _definition(rule: Rule | None) -> str:
    def name(key: str) -> str:
        return quantities()[key].name if key in quantities() else key

    return f"{name(rule.key)} = {in_words(rule.formula, name)}" if rule else ""
