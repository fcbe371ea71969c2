"""One call each to ask, to run a batch and to serve the app."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from assistant.benchmarks.files import read_json_lines
from assistant.turn import Turn
from assistant.workspace import Progress, ReportName, Workspace, checked_question
from index.errors import TieoutError

BATCH_LINE = 'one object per line, like {"id": "a", "reports": ["x.pdf"], "turns": [{"question": "What was revenue?"}]}'


@dataclass(frozen=True, slots=True)
class BatchResult:
    id: str | int
    turns: tuple[Turn, ...] = ()
    error: str = ""  # why the conversation could not be held


class _Question(BaseModel):
    question: str


class _Script(BaseModel):
    id: str | int
    reports: list[str]
    turns: list[_Question]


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
) -> Iterator[BatchResult]:
    """A result for each line of the file. A conversation that cannot be held does not stop the others.

    Reports are looked for in the folder `reports`; without one, beside the file and then in the library.
    """
    file, workspace = Path(file), workspace or Workspace()
    scripts = read_json_lines(file, _Script, BATCH_LINE)
    if not scripts:
        raise TieoutError(f"{file.name} is empty; it should hold {BATCH_LINE}.")
    folder = file.parent if reports is None else Path(reports)
    if not folder.is_dir():
        raise TieoutError(f"There is no folder {folder}; name the one that holds the reports.")

    def locate(name: str) -> ReportName:
        if (folder / name).is_file():
            return workspace.obtain([folder / name], progress=progress)[0]
        if reports is None:
            return workspace.entry(name)
        raise TieoutError(f"There is no file {name!r} in {folder}; check the name.")

    def hold(script: _Script) -> BatchResult:
        try:
            covered = [locate(name) for name in script.reports]
            return BatchResult(script.id, tuple(ask([turn.question for turn in script.turns], covered, workspace)))
        except TieoutError as error:
            return BatchResult(script.id, error=str(error))

    return map(hold, scripts)


def serve(port: int | None = None) -> None:
    """Runs the app on 127.0.0.1 until it is interrupted."""
    from demo import app

    app.serve(port)
