"""Bars for an answer that is a series or a comparison."""

from dataclasses import dataclass

from assistant.explain import figure_text, points
from assistant.explain.programs import behind
from assistant.expression import Operation, operands
from assistant.turn import Turn


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    text: str
    start: float  # both in percent of the chart's width
    length: float
    negative: bool
    source: int | None  # index into Turn.sources


def chart_of(turn: Turn) -> list[Bar]:
    """The axis always includes zero, so lengths compare truly."""
    root = behind(turn.expression) if turn.expression and turn.value is not None else None
    if not isinstance(root, Operation) or not (figures := points(root)):
        return []
    values = [0, *(point.value for point in figures)]
    low, span = min(values), (max(values) - min(values)) or 1
    return [
        Bar(
            point.label,
            figure_text(argument, turn.presentation),
            100 * (min(point.value, 0) - low) / span,
            100 * abs(point.value) / span,
            point.value < 0,
            next((turn.sources.index(each.source) for each in operands(argument) if each.source in turn.sources), None),
        )
        for point, argument in zip(figures, root.arguments, strict=True)
    ]
