"""The benchmark file that a user has loaded. It is kept in their data folder, so it outlives a reload and a restart."""

import base64
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assistant.benchmarks.convfinqa import Record, load_records
from assistant.benchmarks.convfinqa_replay import Replay, TurnResult
from assistant.benchmarks.finchain import ENDINGS, Problem, load_problems
from assistant.benchmarks.finchain_replay import ChainReplay, solve_all
from assistant.benchmarks.misses import report_of_misses, summary_of
from assistant.benchmarks.summary import Summary
from assistant.workspace import Workspace
from index.errors import TieoutError

EXAMPLE = Path(__file__).with_name("sample") / "replay.json"


@dataclass(frozen=True, slots=True)
class WholeRun:
    answered: int
    summary: Summary | None
    downloads: Sequence[tuple[str, str, str]]  # label, file name, data URL


@dataclass(slots=True)
class Loaded:
    """Either ConvFinQA's records or FinChain's problems."""

    name: str
    records: Sequence[Record] = ()
    problems: Sequence[Problem] = ()
    is_example: bool = False
    run: WholeRun | None = None

    @property
    def titles(self) -> list[str]:
        return [f"{each.id}: {each.questions[0]}" for each in self.records] + [each.question for each in self.problems]

    @property
    def has_gold(self) -> bool:
        return any(record.answers for record in self.records) or any(problem.solution for problem in self.problems)


class ReplayFile:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self._folder = workspace, workspace.home / "replay"
        self.loaded = _example()
        for kept in self._folder.glob("*"):
            with suppress(TieoutError):  # a damaged copy leaves the example in its place
                self.loaded = _read(kept)

    def load(self, upload: Path) -> None:
        """A file that cannot be read changes nothing."""
        loaded = _read(upload)
        self.forget()
        try:
            self._folder.mkdir(exist_ok=True)
            shutil.copyfile(upload, self._folder / upload.name)
        except OSError as error:
            raise TieoutError(f"Cannot keep {upload.name}: {error.strerror}; make room in the data folder.") from None
        self.loaded = loaded

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.loaded = _example()

    def run_all(self, progress: Callable[[int, int], None]) -> None:
        """The model is taken for one conversation or problem at a time, so that questions get in between."""
        loaded, results = self.loaded, list[TurnResult]()
        for done, record in enumerate(loaded.records, 1):
            results += self.workspace.replay([record]).results
            progress(done, len(loaded.records))
        solved = solve_all(loaded.problems, self.workspace, progress=progress)
        run = Replay(tuple(results)) if results else ChainReplay(solved, with_bertscore=False)
        with tempfile.TemporaryDirectory() as folder:
            path = run.write_predictions(Path(folder, "predictions.json" if results else "predictions.jsonl"))
            downloads = [("Download predictions", path.name, _data_url(path.read_bytes()))]
        if summary := summary_of(run):
            report = report_of_misses(loaded.name, run).encode(errors="replace")
            downloads.append(("Download the misses", "misses.html", _data_url(report)))
        loaded.run = WholeRun(len(run.results), summary, downloads)


def _example() -> Loaded:
    return Loaded("The example file", load_records(EXAMPLE), is_example=True)


def _read(path: Path) -> Loaded:
    if path.name.lower().endswith(ENDINGS):
        return Loaded(path.name, problems=load_problems(path))
    return Loaded(path.name, load_records(path))


def _data_url(content: bytes) -> str:
    return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
