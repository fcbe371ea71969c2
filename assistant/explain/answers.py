"""Executes an expression and writes the turn."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.explain.figures import AS_USUAL, figure_text
from assistant.explain.programs import CHOICES, SERIES, behind, evaluate, program_text
from assistant.explain.steps import steps_for
from assistant.explain.wording import describe, listed, point_labels
from assistant.expression import Expression, Operation, operands
from assistant.turn import Point, Presentation, Turn
from assistant.units import unit_of
from index.errors import TieoutError


def answer(question: str, expression: Expression, presentation: Presentation = AS_USUAL) -> Turn:
    """A calculation that has no result gives a `not_found` turn that says why."""
    turn = Turn(
        question,
        resolved=question,
        kind="not_found",
        text="",
        sources=tuple(dict.fromkeys(operand.source for operand in operands(expression) if operand.source)),
        expression=expression,
        presentation=presentation,
        definitions=tuple(dict.fromkeys(_definitions(expression))),
    )
    try:
        turn = replace(turn, program=program_text(expression))
        turn = replace(turn, resolved=describe(expression))
        return _with_result(replace(turn, unit=unit_of(expression)), expression)
    except TieoutError as error:
        return replace(turn, text=str(error))


def points(expression: Expression) -> tuple[Point, ...]:
    """The labelled figures of a series, a choice or a comparison; none for anything else."""
    root = behind(expression)
    if not isinstance(root, Operation) or root.operator not in (SERIES, *CHOICES, "greater"):
        return ()
    return tuple(map(Point, point_labels(root.arguments), map(evaluate, root.arguments)))


def _with_result(turn: Turn, expression: Expression) -> Turn:
    root = behind(expression)
    if isinstance(root, Operation) and root.operator in (SERIES, *CHOICES):
        turn, figures = replace(turn, steps=steps_for(root)), points(root)
        texts = [figure_text(argument, turn.presentation) for argument in root.arguments]
        if root.operator == SERIES:
            text = "; ".join(f"{point.label}: {text}" for point, text in zip(figures, texts, strict=True))
            return replace(turn, kind="series", value=figures, text=text)
        best = evaluate(root)
        winners = [at for at, point in enumerate(figures) if point.value == best]
        label = listed([figures[at].label for at in winners])
        return replace(turn, kind="choice", value=label, text=f"{label} ({texts[winners[0]]})")
    value, text = evaluate(expression), figure_text(expression, turn.presentation)
    turn = replace(turn, value=value, text=text, steps=steps_for(expression))
    return replace(turn, kind="boolean" if isinstance(value, bool) else "number")


def _definitions(expression: Expression) -> Iterator[str]:
    root = behind(expression)
    if isinstance(root, Operation):
        if root.definition:
            yield root.definition
        for argument in root.arguments:
            yield from _definitions(argument)
