"""The command that holds many conversations."""

from pathlib import Path
from typing import Annotated

import typer

import tieout
from tieout.cli.models import KeyVariable, Model, ModelName, Timeout, proposer_for
from tieout.cli.output import AsJson, complain, progress_bar, say, say_json, say_turns


def batch(
    file: Annotated[
        Path,
        typer.Argument(
            help='A .txt file of questions, a .csv file with a column "question", '
            'or JSON Lines of {"id", "reports": [names], "turns": [{"question"}]}.'
        ),
    ],
    reports: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, the file's folder.")] = None,
    report: Annotated[
        list[str] | None, typer.Option(metavar="NAME_OR_PATH", help="For questions with no report of their own.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option("--export", "--out", help="Also write an .xlsx, .md or .html file.")
    ] = None,
    as_json: AsJson = False,
    model: Model = None,
    model_name: ModelName = None,
    key_variable: KeyVariable = None,
    timeout: Timeout = None,
) -> None:
    """Hold the conversations in a file."""
    from assistant.export import check_target

    if export:
        check_target(export)
    workspace = tieout.Workspace(proposer=proposer_for(model, model_name, key_variable, timeout))
    results, failed = [], False
    with progress_bar("page") as progress:
        for result in tieout.batch(file, reports, workspace, progress, report):
            results += [result] if export else []
            if result.error:
                failed = True
                complain(f"Conversation {result.id}: {result.error}")
            if as_json:
                record = {"id": result.id, "turns": [tieout.turn_record(turn) for turn in result.turns]}
                say_json(record | {"error": result.error} if result.error else record)
            elif result.turns:
                say(f"Conversation {result.id}", bold=True)
                say_turns(result.turns)
    if export:
        complain(f"Wrote {tieout.export_batch(results, export)}.")
    if failed:
        raise typer.Exit(1)
