"""An answer's working, cut up so that each figure in it can be clicked."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.explain import figure_text
from assistant.explain.programs import CHOICES, SERIES, without_abs
from assistant.expression import Earlier, Expression, Operand, Operation, Source, operands
from assistant.turn import Turn
from index.report import Box

ARITHMETIC = re.compile(r" (= [^=]+ = [^=]+)$")  # the figures and their result, which get a line below the words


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


def linked_steps(turn: Turn) -> list[list[Piece]]:
    links = _links(turn) if turn.steps else {}
    texts = [step.text.removeprefix(f"Step {number}: ") for number, step in enumerate(turn.steps, 1)]
    texts = [ARITHMETIC.sub(r"\n\1", text) for text in texts]
    if not links:
        return [[Piece(text)] for text in texts]
    whole_figure = re.compile(rf"(?<![^\s(|])({'|'.join(map(re.escape, links))})(?![^\s),|]|,\d)")
    return [[links.get(part, Piece(part)) for part in whole_figure.split(text) if part] for text in texts]


def _links(turn: Turn) -> dict[str, Piece]:
    """Where two figures read alike, neither is linked: the list of sources tells them apart."""
    meanings: dict[str, set[Piece]] = defaultdict(set)
    for node in _figures(turn.expression) if turn.expression else ():
        if isinstance(node, Earlier):
            for words in (f"result of question {node.turn + 1}", f"Result of question {node.turn + 1}"):
                meanings[words].add(Piece(words, earlier_turn=node.turn))
        root = without_abs(node)
        if isinstance(root, Operation) and root.operator in (SERIES, *CHOICES):
            continue
        text = figure_text(node, working=True)
        if isinstance(root, Operand) and root.source in turn.sources:
            meanings[text].add(Piece(text, source=turn.sources.index(root.source)))
        else:
            meanings[text].add(Piece(text, earlier_turn=node.turn if isinstance(node, Earlier) else None))
    return {text: pieces.pop() for text, pieces in meanings.items() if len(pieces) == 1}


def _figures(expression: Expression) -> Iterator[Expression]:
    """The parts that the steps write out; an earlier result is one figure."""
    yield expression
    if isinstance(expression, Operation):
        for argument in expression.arguments:
            yield from _figures(argument)
