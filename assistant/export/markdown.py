"""A conversation as Markdown."""

import re
from collections.abc import Iterator, Sequence

from assistant.export.grid import NOT_GIVEN, Grid
from assistant.export.records import citation, notes_on, understood_as
from assistant.turn import Turn

# Marks that start markup, maths or a bare link anywhere in a line, or a list at its start.
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&@]|:(?=//)|(?<=www)\.|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def document(title: str, turns: Sequence[Turn], grid: Grid | None = None) -> str:
    blocks = [f"# {_text(title)}", *((_table(grid), *map(_text, grid.notices)) if grid else ())]
    blocks += (block for at, turn in enumerate(turns, 1) for block in _blocks(at, turn))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(grid: Grid) -> str:
    rows = [[*map(_text, labels), *(_text(c.text) if c else NOT_GIVEN for c in cells)] for labels, cells in grid.rows]
    headings = [_text(heading) for heading in (*grid.label_headings, *grid.cell_headings)]
    rule = ["---"] * len(grid.label_headings) + ["---:"] * len(grid.cell_headings)
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def _blocks(number: int, turn: Turn) -> Iterator[str]:
    yield f"## {number}. {_text(turn.question)}"
    yield f"> {_text(turn.text)}" if turn.value is None else f"**{_text(turn.text)}**"
    if understood := understood_as(turn):
        yield f"Understood as: {_text(understood)}"
    yield _list([step.text for step in turn.steps])
    if turn.program:
        yield f"Program: `{turn.program}`"
    yield from map(_text, notes_on(turn))
    if turn.sources:
        yield "Sources:"
        yield _list([citation(source) for source in turn.sources])


def _list(items: Sequence[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _text(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))
