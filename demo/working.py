"""An answer's working, cut up so that each figure in it can be clicked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.dsl import OPERATORS
from assistant.explain import describe, evaluate, figure_text
from assistant.explain.programs import CHOICES, SERIES, behind, without_abs
from assistant.explain.steps import is_magnitude
from assistant.expression import Earlier, Expression, Operand, Operation, Source, operands
from assistant.turn import Turn
from index.report import Box

ARITHMETIC = re.compile(r" (= [^=]+ = [^=]+)$")  # the figures and their result, which get a line below the words
EARLIER_RESULT = re.compile(r"([Rr]esult of question (\d+))")


@dataclass(frozen=True, slots=True)
class Input:
    """A source of an answer."""

    source: Source
    operand: Operand | None  # None for a quoted passage, or the nearest place to something not found


@dataclass(frozen=True, slots=True)
class Piece:
    """Words of a step, which may lead to one of `Turn.sources` or to an earlier turn."""

    text: str
    source: int | None = None
    earlier_turn: int | None = None


def place_of(report: str, page: int, bbox: Box | None) -> str:
    """The same for every link to a cell, so that the browser can mark those that lead to the one on show."""
    return "/".join(map(str, (report, page, *(bbox or ()))))


def inputs_of(turn: Turn) -> list[Input]:
    found = {operand.source: operand for operand in operands(turn.expression)} if turn.expression else {}
    return [Input(source, found.get(source)) for source in turn.sources]


def stated_in(turn: Turn) -> list[tuple[str, str]]:
    """The named numbers that come from the user and from no report, each with its figure."""
    found = operands(turn.expression) if turn.expression and turn.value is not None else ()
    stated = (each for each in found if each.label and not each.source and not each.constant)
    return list(dict.fromkeys((describe(each), figure_text(each)) for each in stated))


def only_lists_cells(turn: Turn) -> bool:
    """The steps of such a series would repeat its chart and its sources."""
    root = behind(turn.expression) if turn.kind == "series" and turn.expression else None
    return isinstance(root, Operation) and not any(isinstance(without_abs(each), Operation) for each in root.arguments)


def linked_steps(turn: Turn) -> list[list[Piece]]:
    """Each step is matched with its part of the calculation, so figures that read alike keep their own sources."""
    parts = list(dict.fromkeys(_worked_out(turn.expression))) if turn.steps and turn.expression else []
    linked = []
    for number, step in enumerate(turn.steps, 1):
        text = ARITHMETIC.sub(r"\n\1", step.text.removeprefix(f"Step {number}: "))
        pieces = [Piece(text)]
        for part in parts:
            if evaluate(part) == step.value and (found := _cut_for(part, text, turn)):
                parts.remove(part)
                pieces = found
                break
        linked.append([each for piece in pieces for each in _with_earlier_results(piece) if each.text])
    return linked


def _worked_out(expression: Expression) -> Iterator[Expression]:
    """The parts that may have a step, in the order of the steps."""

    def in_order(part: Expression) -> Iterator[Expression]:
        for argument in part.arguments if isinstance(part, Operation) else ():
            if isinstance(argument, Operation) and not is_magnitude(argument):
                yield from in_order(argument)
        yield part

    root = behind(expression)
    if isinstance(root, Operation) and root.operator in (SERIES, *CHOICES):
        for argument in root.arguments:
            yield from in_order(argument)
        if root.operator != SERIES:
            yield root
    else:
        yield from in_order(expression)


def _cut_for(part: Expression, text: str, turn: Turn) -> list[Piece]:
    """Empty if the text is not that part's step, either as one operation or as a whole formula."""
    ways = ([_piece(each, turn) for each in (*_written(part, whole), part)] for whole in (False, True))
    return next(filter(None, (_cut(text, figures) for figures in ways)), [])


def _written(part: Expression, whole: bool) -> Iterator[Expression]:
    """Its arguments, in the order in which its operator is worded."""
    if not isinstance(part, Operation) or (is_magnitude(part) and not whole):
        return
    order = re.findall(r"\{(\d)\}", OPERATORS[CHOICES.get(part.operator, part.operator)].words)
    for argument in [part.arguments[int(at)] for at in order] or part.arguments:
        is_inner = whole and isinstance(argument, Operation) and not argument.label
        yield from _written(argument, whole) if is_inner else [argument]


def _piece(part: Expression, turn: Turn) -> Piece:
    text, root = figure_text(part, working=True), without_abs(part)
    if isinstance(root, Operation) and root.operator in CHOICES:
        root = without_abs(next(each for each in root.arguments if evaluate(each) == evaluate(root)))
    if isinstance(root, Operand) and root.source in turn.sources:
        return Piece(text, source=turn.sources.index(root.source))
    return Piece(text, earlier_turn=part.turn if isinstance(part, Earlier) else None)


def _cut(text: str, figures: list[Piece]) -> list[Piece]:
    """Empty unless all the figures are there, in order. It works from the end, as a name may hold a figure too."""
    pieces: list[Piece] = []
    for figure in reversed(figures):
        places = list(re.finditer(rf"(?<![^\s(|]){re.escape(figure.text)}(?![^\s),|;]|,\d)", text))
        if not places:
            return []
        text, pieces = text[: places[-1].start()], [figure, Piece(text[places[-1].end() :]), *pieces]
    return [Piece(text), *pieces] if pieces else []


def _with_earlier_results(piece: Piece) -> Iterator[Piece]:
    start = 0
    for words in EARLIER_RESULT.finditer(piece.text):
        yield Piece(piece.text[start : words.start()])
        yield Piece(words[1], earlier_turn=int(words[2]) - 1)
        start = words.end()
    yield Piece(piece.text[start:]) if start else piece
