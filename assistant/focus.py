"""What a conversation is about at the moment, read from its turns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from assistant.catalogue.companies import Companies
from assistant.catalogue.line import BALANCE
from assistant.compose import value_of, when_of
from assistant.explain.programs import CHOICES, behind
from assistant.expression import Expression, Operand, Operation, operands
from assistant.turn import Turn
from assistant.when import When

RESULT_KEY = "result "  # with a turn's number, the key of the line that repeats its calculation for any period


class Figure(NamedTuple):
    line: str
    when: When | None


def figures_in(expression: Expression) -> Iterator[Figure]:
    """The lines that it uses, without looking inside a metric."""
    root = behind(expression)
    if root.line:
        yield Figure(root.line, When.of(root.period) if root.period else None)
    elif not isinstance(root, Operand):
        for argument in root.arguments:
            yield from figures_in(argument)


def is_a_flow(expression: Expression) -> bool:
    """It uses no balance."""
    return all(each.period.months != BALANCE for each in operands(expression) if each.period)


def winner(expression: Expression) -> Expression:
    """Of a choice, which is what later turns are about; anything else as it is."""
    root = behind(expression)
    if isinstance(root, Operand) or root.operator not in CHOICES:
        return expression
    return next((each for each in root.arguments if value_of(each) == value_of(root)), expression)


def subjects(turn: Turn) -> list[Figure]:
    if turn.expression:
        others = figures_in(turn.expression) if turn.move in ("larger", "smaller") else ()
        won = list(figures_in(winner(turn.expression)))
        return won + [figure for figure in others if figure not in won]
    return [Figure(each.line, When.of(each.period) if each.period else None) for each in turn.sought]


def last_lines(turns: Sequence[Turn]) -> set[str]:
    """The keys of those that the latest turn was about."""
    return {figure.line for turn in turns[-1:] for figure in subjects(turn)}


def period_in_focus(turns: Sequence[Turn]) -> When | None:
    """That of the latest answer. A period that turned out to be missing does not take the focus."""
    whens = (when_of(winner(turn.expression)) for turn in reversed(turns) if turn.expression)
    return next(filter(None, whens), None)


def figure_of(key: str, when: When | None, companies: Companies, turns: Sequence[Turn]) -> Expression | None:
    if not key.startswith(RESULT_KEY):
        return companies.figure(key, when)
    result = turns[int(key.removeprefix(RESULT_KEY))].expression
    return redate(result, when, companies) if result and when else None


def redate(expression: Expression, target: When, companies: Companies) -> Expression | None:
    """The same calculation for another period; None if a figure that it needs is not reported."""
    origin = when_of(expression)

    def moved(node: Expression) -> Expression | None:
        root = behind(node)
        if root.line and root.period and origin:
            own = When.of(root.period)
            gap = origin.ordinal - own.ordinal
            year, quarter, _ = target.quarters_back(gap)
            figure = companies.figure(root.line, When(year, quarter, own.months if gap % 4 else target.months))
            if figure and isinstance(root, Operation) and root.operator == "abs" and value_of(figure) < 0:
                return replace(root, arguments=(figure,), period=behind(figure).period)
            return figure
        if isinstance(root, Operand):
            return None if root.source else root
        arguments = [figure for argument in root.arguments if (figure := moved(argument))]
        return replace(root, arguments=tuple(arguments)) if len(arguments) == len(root.arguments) else None

    return moved(expression)
