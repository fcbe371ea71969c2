"""The `tieout` command. Its modules import the product inside each command, so that `--help` is instant."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from index.errors import TieoutError
from tieout.cli import asking, batch, benchmarks, comparing, conversations, library, reading, serving, training
from tieout.cli.output import complain

INTERRUPTED = 130
OBJECTS_PER_COLLECTION = 50_000  # at Python's 700, importing torch spends a fifth of its time looking for garbage

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Ask financial reports questions, and see every step traced to its cell. With no command, starts the app."""
    if version:
        from importlib import metadata

        print("tieout", metadata.version("tieout"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        serving.serve()


@app.command()
def fetch(
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="Also copy them there, for TIEOUT_MODELS.")] = None,
) -> None:
    """Download the pretrained models now, not at first use."""
    from assistant.passages import RERANKER
    from index.base_model import BASE_MODEL, SEARCH_MODEL, copy_model, model_folder

    for name in (BASE_MODEL, SEARCH_MODEL, RERANKER):
        print(copy_model(name, to) if to else model_folder(name))


for command in (
    serving.serve,
    library.add,
    asking.ask,
    asking.chat,
    batch.batch,
    comparing.compare,
    library.reports,
    library.overview,
    library.rename,
    library.remove,
    library.reread,
    library.define,
    conversations.conversations,
    conversations.export,
    reading.facts,
    reading.tables,
    reading.check,
    training.train,
    training.simulate,
):
    app.command()(command)
app.add_typer(serving.logins, name="logins")
app.add_typer(benchmarks.replay, name="replay")
app.add_typer(benchmarks.score, name="score")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a Windows pipe cannot otherwise take "−"
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    status = run(sys.argv[1:])
    gc.freeze()  # or Python would take a second to collect what the system frees at once
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Returns the exit status. Any failure is one line on standard error."""
    try:
        return int(app(arguments, prog_name="tieout", standalone_mode=False) or 0)
    except TieoutError as error:
        complain(str(error))
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        complain(f"{error.format_message()} See `{context.command_path if context else 'tieout'} --help`.")
        return 2
    except typer.Abort:
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("TIEOUT_DEBUG"):
            raise
        complain(f"Unexpected {type(error).__name__}: {error}. Set TIEOUT_DEBUG=1 to see where.")
    return 1
