"""Commands that ask questions."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tieout
from index.errors import TieoutError
from tieout.cli.library import warn_of_unread_pages
from tieout.cli.models import KeyVariable, Model, ModelName, Timeout, proposer_for
from tieout.cli.output import AsJson, Password, complain, progress_bar, say, say_turn, say_turns

if TYPE_CHECKING:
    from assistant.workspace import Conversation, Workspace
    from index.store import Entry

Reports = Annotated[
    list[str] | None,
    typer.Option("--report", metavar="NAME_OR_PATH", help="Repeat it for several. By default, the whole library."),
]
CHAT_HELP = "Type a question, or /suggest, /program, /formula PROGRAM, /export FILE, /quit."


def ask(
    questions: Annotated[list[str], typer.Argument(help="Each in quotes. They build on each other.")],
    report: Reports = None,
    password: Password = None,
    as_json: AsJson = False,
    export: Annotated[Path | None, typer.Option(help="Also write an .xlsx, .md or .html file.")] = None,
    save: Annotated[bool, typer.Option("--save", help="Keep the conversation.")] = False,
    model: Model = None,
    model_name: ModelName = None,
    key_variable: KeyVariable = None,
    timeout: Timeout = None,
) -> None:
    """Hold one conversation, a turn per question."""
    from assistant.export import format_of
    from assistant.workspace import checked_question

    questions = [checked_question(question) for question in questions]
    if export:
        format_of(export)
    workspace = tieout.Workspace(proposer=proposer_for(model, model_name, key_variable, timeout))
    conversation = workspace.start(_covered(workspace, report, password), save=save)
    say_turns(map(conversation.ask, questions), as_json)
    if save:
        complain(f"Saved as conversation {conversation.id}.")
    if export:
        complain(f"Wrote {conversation.export(export)}.")


def chat(
    report: Reports = None,
    password: Password = None,
    resume: Annotated[int | None, typer.Option(metavar="ID", help="Go on with a saved conversation.")] = None,
    model: Model = None,
    model_name: ModelName = None,
    key_variable: KeyVariable = None,
    timeout: Timeout = None,
) -> None:
    """Converse in the terminal. The conversation is saved."""
    workspace = tieout.Workspace(proposer=proposer_for(model, model_name, key_variable, timeout))
    covered = _covered(workspace, report, password)
    conversation = workspace.start(covered) if resume is None else workspace.conversation(resume)
    try:
        if covered:
            conversation.cover(covered)
        complain(f"Reports: {', '.join(entry.name for entry in conversation.reports) or 'none'}. {CHAT_HELP}")
        say_turns(conversation.turns)
        workspace.warm_up()
        _converse(conversation)
    finally:
        if conversation.turns:
            complain(f"Saved; go on with `tieout chat --resume {conversation.id}`.")
        elif resume is None:
            conversation.delete()


def _converse(conversation: "Conversation") -> None:
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (gives input() editing and recall, except on Windows)
    while True:
        try:
            line = input(f"{conversation.summary.turn_count + 1}> ").strip()
        except (EOFError, KeyboardInterrupt):
            say()
            return
        if not sys.stdin.isatty():
            say(line)
        if line.lower() in ("/quit", "/exit", "quit", "exit"):
            return
        try:
            _respond(conversation, line)
        except TieoutError as error:
            complain(str(error))


def _respond(conversation: "Conversation", line: str) -> None:
    turns = conversation.turns
    match line.split(maxsplit=1):
        case []:
            pass
        case ["/suggest"]:
            for suggestion in conversation.suggestions():
                say(f"   {suggestion}")
        case ["/program"] if turns:
            say(f"   {turns[-1].program or 'The last answer has no calculation.'}")
        case ["/formula", formula] if turns:
            say_turn(conversation.edit_formula(len(turns) - 1, formula)[-1])
        case ["/export", path]:
            complain("Wrote {}.".format(conversation.export(path.strip("\"'"))))
        case [word, *_] if word.startswith("/"):
            complain(CHAT_HELP)
        case _:
            say_turn(conversation.ask(line))


def _covered(workspace: "Workspace", reports: list[str] | None, password: str | None) -> "list[Entry] | None":
    if not reports:
        return None
    with progress_bar("page") as progress:
        entries = workspace.obtain(reports, password, progress)
    for entry in entries:
        warn_of_unread_pages(entry)
    return entries
