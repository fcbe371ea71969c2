"""What the commands print: results on standard output, progress and messages on standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from assistant.turn import Turn

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object per line.")]
Password = Annotated[str | None, typer.Option(help="For PDFs that need one. It is not stored.")]
_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]+")  # in a report or a file name, they would steer the terminal


def say(text: str = "", bold: bool = False, dim: bool = False) -> None:
    typer.secho(_CONTROL_CODES.sub(" ", text), bold=bold or None, dim=dim or None)


def complain(message: str) -> None:
    print(_CONTROL_CODES.sub(" ", message), file=sys.stderr)


def say_json(record: object) -> None:
    print(json.dumps(record, default=str), flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def say_turns(turns: Iterable["Turn"], as_json: bool = False) -> None:
    from assistant.export.records import turn_record

    for number, turn in enumerate(turns, 1):
        if as_json:
            say_json(turn_record(turn))
        else:
            say_turn(turn, number)


def say_turn(turn: "Turn", number: int | None = None) -> None:
    """With a number, the question is printed too."""
    from assistant.export.records import citation, notes_on, understood_as

    if number is not None:
        say(f"{number}. {turn.question}")
    say(f"   {turn.text}", bold=turn.value is not None)
    if understood := understood_as(turn):
        say(f"   Understood as: {understood}")
    for line in (*(step.text for step in turn.steps), *notes_on(turn)):
        say(f"   {line}")
    for source in turn.sources:
        say(f"   {'Nearest' if turn.kind in ('clarify', 'not_found') else 'Source'}: {citation(source)}", dim=True)
    say()


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[str, int, int], None]]:
    """Yields a callback for (name, done, total). It draws only on a terminal, and only while there is work."""
    from tqdm import tqdm

    bars: dict[str, tqdm] = {}

    def advance(name: str, done: int, total: int) -> None:
        if name not in bars:
            bars[name] = tqdm(desc=_CONTROL_CODES.sub(" ", name), total=total, unit=unit, leave=False, disable=None)
        bars[name].update(done - bars[name].n)
        if done >= total:
            bars.pop(name).close()

    try:
        yield advance
    finally:
        for bar in bars.values():
            bar.close()
