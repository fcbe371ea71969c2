"""One call each to ask, to run a batch and to serve the app."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.report_names import expanded
from assistant.turn import Turn
from assistant.workspace import Progress, ReportName, Workspace, checked_question
from index.errors import SetupError, TieoutError

if TYPE_CHECKING:
    from assistant.models.proposer import Proposer
    from tieout.batch_files import Script


@dataclass(frozen=True, slots=True)
class BatchResult:
    id: str | int
    turns: tuple[Turn, ...] = ()
    error: str = ""  # why the conversation could not be held


def ask(
    questions: Sequence[str] | str,
    reports: Sequence[ReportName] | ReportName | None = None,
    workspace: Workspace | None = None,
) -> list[Turn]:
    """One unsaved conversation. A path is added first; with no reports it covers the whole library."""
    checked = [checked_question(each) for each in ([questions] if isinstance(questions, str) else questions)]
    conversation = (workspace or Workspace()).start(reports, save=False)
    return [conversation.ask(question) for question in checked]


def batch(
    file: Path | str,
    reports: Path | str | None = None,
    workspace: Workspace | None = None,
    progress: Progress | None = None,
    about: Sequence[ReportName] | ReportName | None = None,
) -> Iterator[BatchResult]:
    """A result for each conversation of the file. One that cannot be held does not stop the others.

    Reports are looked for in the folder `reports`; without one, beside the file and then in the library. Where the
    file names none, a conversation covers those in `about`, else that folder, else the whole library.
    """
    from tieout.batch_files import read_scripts

    file, workspace = expanded(file), workspace or Workspace()
    scripts, folder = read_scripts(file), file.parent if reports is None else expanded(reports)
    if not folder.is_dir():
        raise TieoutError(f"There is no folder {folder}; name the one that holds the reports.")
    usual = about or (None if reports is None else folder)

    def locate(name: str) -> ReportName:
        if path := next(filter(isfile, (folder / name, folder / f"{name}.pdf")), None):
            return workspace.obtain([path], progress=progress)[0]
        if reports is None:
            return workspace.entry(name)
        raise TieoutError(f"There is no file {name!r} in {folder}; check the name.")

    def hold(script: "Script") -> BatchResult:
        try:
            covered = usual if script.reports is None else [locate(name) for name in script.reports]
            return BatchResult(script.id, tuple(ask(script.questions, covered, workspace)))
        except SetupError:
            raise
        except TieoutError as error:
            return BatchResult(script.id, error=str(error))

    return map(hold, scripts)


def export_batch(results: Iterable[BatchResult], path: Path | str) -> Path:
    """A row for each question, with the working of each answer. The ending chooses .xlsx, .md or .html."""
    from assistant.export import export_grid
    from assistant.export.grid import Grid, GridRow
    from assistant.export.records import citation

    rows, failures = [], []
    for result in results:
        failures += [f"Conversation {result.id} could not be held: {result.error}"] if result.error else []
        for turn in result.turns:
            cited = turn.sources if turn.value is not None else turn.sources[: turn.kind == "passage"]
            labels = (str(result.id), turn.question, turn.resolved, "\n".join(map(citation, cited)))
            rows.append(GridRow(labels, (turn,)))
    headings = ("Conversation", "Question", "Understood as", "Sources")
    return export_grid(Grid("Answers", headings, ("Answer",), tuple(rows), tuple(failures)), expanded(path))


def serve(
    port: int | None = None,
    host: str = "127.0.0.1",
    names: Sequence[str] = (),
    logins: bool = False,
    proposer: "Proposer | None" = None,
) -> None:
    """Runs the app until it is interrupted. Any host or name beyond this computer's own needs logins."""
    from demo import app

    app.serve(port, Workspace(proposer=proposer), host=host, names=names, logins=logins)
