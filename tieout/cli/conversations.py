"""Commands for saved conversations."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import tieout
from tieout.cli.output import AsJson, complain, counted, say, say_json, say_turns

ID_HELP = "As `tieout conversations` lists it."


def conversations(
    conversation: Annotated[int | None, typer.Argument(metavar="[ID]", help=ID_HELP)] = None,
    rename: Annotated[str | None, typer.Option(metavar="TITLE", help="Give it this title.")] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Delete it.")] = False,
    as_json: AsJson = False,
) -> None:
    """List saved conversations, or show, rename or delete one."""
    if conversation is None:
        if delete or rename is not None:
            raise typer.BadParameter("give the ID of the conversation.")
        _list(as_json)
        return
    saved = tieout.Workspace().conversation(conversation)
    if delete:
        saved.delete()
        say(f"Deleted conversation {saved.id}")
    elif rename is not None:
        saved.rename(rename)
        say(f"Renamed conversation {saved.id} to {saved.title}")
    else:
        say_turns(saved.turns, as_json)


def export(
    conversation: Annotated[int, typer.Argument(metavar="ID", help=ID_HELP)],
    file: Annotated[Path, typer.Argument(help="Ending in .xlsx, .md or .html.")],
) -> None:
    """Write a saved conversation as Excel, Markdown or HTML."""
    say(f"Wrote {tieout.Workspace().conversation(conversation).export(file)}")


def _list(as_json: bool) -> None:
    summaries = tieout.Workspace().conversations()
    for each in summaries:
        if as_json:
            say_json(asdict(each))
        else:
            when, length = each.updated.astimezone(), counted(each.turn_count, "turn")
            say(f"{each.id:>4}  {when:%Y-%m-%d %H:%M}  {length:<9}  {each.title}")
    if not summaries:
        complain("No conversation is saved; start one with `tieout chat` or in the app.")
