"""Corrects an answer in place, and recomputes the later turns that used it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from assistant.dsl import Call, Number, Program, parse
from assistant.dsl.parser import check_length
from assistant.explain import answer, describe, figure_text, to_program
from assistant.explain.programs import CHOICES, SERIES, arguments_of
from assistant.expression import Earlier, Expression, Operand, Operation, Source, fact_operand, operands
from assistant.turn import Turn
from index.errors import TieoutError
from index.report import NUMBER, RATIO, Fact, Report

CLICK_REACH = 8  # points; under one line of print, so a click in the margin picks nothing


def operand_at(report: Report, page: int, x: float, y: float) -> Operand | None:
    """The figure at a point of a page, given in points from its top left."""

    def distance(fact: Fact) -> float:
        left, top, right, bottom = fact.location.bbox
        return math.hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom))

    nearest = min((fact for fact in report.facts if fact.location.page == page), key=distance, default=None)
    return fact_operand(report, nearest) if nearest and distance(nearest) <= CLICK_REACH else None


def swap_operand(turns: Sequence[Turn], number: int, old: Operand | Source, new: Operand) -> list[Turn]:
    """Every use of `old` in that turn becomes `new`. If it came through an earlier result, that is corrected too."""
    expression = _expression_of(turns, number)
    found = next((each for each in operands(expression) if old in (each, each.source)), None)
    if found is None:
        raise TieoutError(f"Question {number + 1} does not use that figure; choose one of its operands.")
    if new == found:
        return list(turns)

    def swapped(node: Expression) -> Expression:
        if isinstance(node, Operand):
            return new if node == found or (found.source and node.source == found.source) else node
        if isinstance(node, Earlier):
            return replace(node, expression=swapped(node.expression))
        arguments = tuple(map(swapped, node.arguments))
        if arguments == node.arguments:
            return node
        if node.operator == "abs" and arguments == (new,):
            return Operation("abs", arguments)  # its name was the old figure's
        return replace(node, arguments=arguments, period=node.period if new.period == found.period else None)

    origins = {number} | {node.turn for node in _nodes(expression) if isinstance(node, Earlier)}
    edits = {at: swapped(own) for at, turn in enumerate(turns) if at in origins and (own := turn.expression)}
    notice = f"Corrected: {describe(new)} ({figure_text(new)}) replaces {describe(found)} ({figure_text(found)})."
    corrected = _apply(turns, number, edits, notice, swapped)
    others = [each for each in turns[number].runners_up if each not in (new, found)]
    corrected[number] = replace(corrected[number], runners_up=(found, *others))  # so that it can be swapped back
    return corrected


def edit_formula(turns: Sequence[Turn], number: int, formula: str) -> list[Turn]:
    """`formula` is a program, like `Turn.program`. The parts left as they were keep their names and sources."""
    check_length(len(formula))
    old = _expression_of(turns, number)
    known: dict[Program, Expression] = {}
    for node in _nodes(old):
        if not arguments_of(node, SERIES):
            known.setdefault(_by_value(to_program(node)), node)

    def traced(program: Program) -> Expression:
        if same := known.get(_by_value(program)):
            return same
        if isinstance(program, Number):
            return Operand(program.value, RATIO if program.text.endswith("%") else NUMBER, constant=program.is_constant)
        return Operation(program.operator, tuple(map(traced, program.arguments)))

    parts = tuple(traced(parse(part)) for part in formula.strip().removesuffix(";").split(";"))
    new = parts[0] if len(parts) == 1 else Operation(SERIES, parts)
    if turns[number].kind == "choice":
        new = next(
            (Operation(name, among) for name, same in CHOICES.items() if (among := arguments_of(new, same))), new
        )
    notice = f"Corrected: the formula was {turns[number].program}."
    return _apply(turns, number, {number: new}, notice, lambda part: part)


def _expression_of(turns: Sequence[Turn], number: int) -> Expression:
    if not 0 <= number < len(turns):
        raise TieoutError(f"There is no question {number + 1}; this conversation has {len(turns)}.")
    expression = turns[number].expression
    if expression is None:
        raise TieoutError(f"Question {number + 1} has no calculation to correct; ask it in other words.")
    return expression


def _apply(
    turns: Sequence[Turn],
    number: int,
    edits: dict[int, Expression],
    notice: str,
    edit_part: Callable[[Expression], Expression],
) -> list[Turn]:
    """`edit_part` corrects a reference to part of a turn, such as one figure of a series."""
    result: list[Turn] = []

    def relinked(node: Expression) -> Expression:
        if isinstance(node, Operation):
            return replace(node, arguments=tuple(map(relinked, node.arguments)))
        if isinstance(node, Operand) or node.turn >= len(result):
            return node
        was, now = turns[node.turn].expression, result[node.turn].expression
        if now is None or now == was:
            return node
        return Earlier(node.turn, now if node.expression == was else relinked(edit_part(node.expression)))

    for at, turn in enumerate(turns):
        turn = replace(
            turn, readings=tuple(replace(each, expression=relinked(each.expression)) for each in turn.readings)
        )
        if turn.expression and (expression := relinked(edits.get(at, turn.expression))) != turn.expression:
            own = at in edits and edits[at] != turn.expression
            turn = _recomputed(turn, expression, notice if own else f"Recomputed: question {number + 1} was corrected.")
            if at == number:
                if turn.kind == "not_found":
                    raise TieoutError(turn.text)
                turn = replace(turn, confidence=1.0)  # the user has chosen the reading
        result.append(turn)
    return result


def _recomputed(turn: Turn, expression: Expression, notice: str) -> Turn:
    before = "" if turn.value is None else f" The answer was {turn.text}."
    return replace(
        answer(turn.question, expression, turn.presentation),
        confidence=turn.confidence,
        seconds=turn.seconds,
        notices=(*turn.notices, notice + before),
        runners_up=turn.runners_up,
        move=turn.move,
    )


def _nodes(expression: Expression) -> Iterator[Expression]:
    """Outermost first."""
    yield expression
    if isinstance(expression, Earlier):
        yield from _nodes(expression.expression)
    elif isinstance(expression, Operation):
        for argument in expression.arguments:
            yield from _nodes(argument)


def _by_value(program: Program) -> Program:
    """The same whether a number is written 1500 or 1500.0."""
    if isinstance(program, Number):
        return program if program.is_constant else Number(float(f"{program.value:.15g}"))
    return Call(program.operator, tuple(map(_by_value, program.arguments)))
