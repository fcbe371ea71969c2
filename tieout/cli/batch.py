"""The command that holds many conversations."""

from pathlib import Path
from typing import Annotated

import typer

import tieout
from tieout.cli.output import AsJson, complain, progress_bar, say, say_json, say_turn


def batch(
    file: Annotated[Path, typer.Argument(help='JSON Lines of {"id", "reports": [names], "turns": [{"question"}]}.')],
    reports: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, the file's folder.")] = None,
    as_json: AsJson = False,
) -> None:
    """Hold many conversations, a line of the file each."""
    failed = False
    with progress_bar("page") as progress:
        for result in tieout.batch(file, reports, progress=progress):
            if result.error:
                failed = True
                complain(f"Conversation {result.id}: {result.error}")
            if as_json:
                record = {"id": result.id, "turns": [tieout.turn_record(turn) for turn in result.turns]}
                say_json(record | {"error": result.error} if result.error else record)
            elif result.turns:
                say(f"Conversation {result.id}", bold=True)
                for number, turn in enumerate(result.turns, 1):
                    say_turn(turn, number)
    if failed:
        raise typer.Exit(1)
