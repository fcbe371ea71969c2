"""Training and simulation, from Python."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from index.errors import TieoutError

if TYPE_CHECKING:
    from assistant.systems.generative import FineTuned
    from assistant.training.train import Trained

EPOCHS, CONVERSATIONS_PER_EPOCH = 9, 800
BASELINE_MINUTES = 50


def train(
    data: Sequence[Path | str],
    out: Path | str = "pointer.safetensors",
    epochs: int = EPOCHS,
    conversations: int = CONVERSATIONS_PER_EPOCH,
    seed: int = 0,
    start: Path | str | None = None,
    say: Callable[[str], None] = lambda _: None,
    resume: bool = False,
    validate: bool = True,
) -> "Trained":
    """`data` are benchmark files, PDFs, conversations of your own, or folders of them.

    Set TIEOUT_WEIGHTS to use the result. `resume` goes on from the checkpoint that an unfinished run left beside `out`.
    """
    from assistant.training.sources import sources_in
    from assistant.training.train import Settings, train

    if epochs < 1 or conversations < 1:
        raise TieoutError("Training needs at least one epoch and one conversation.")
    weights, settings = _writable(out), Settings(epochs, conversations, seed, Path(start) if start else None, validate)
    return train(sources_in([Path(path) for path in data], say), weights, settings, resume, say)


def train_baseline(
    data: Sequence[Path | str],
    base: str,
    out: Path | str,
    minutes: float = BASELINE_MINUTES,
    seed: int = 0,
    say: Callable[[str], None] = lambda _: None,
) -> "FineTuned":
    """Fine-tunes a generative model, such as "t5-small", into the folder `out`, which `--model` then takes."""
    from assistant.systems.generative import fine_tune
    from assistant.training.sources import sources_in

    return fine_tune(sources_in([Path(path) for path in data], say).records, base, Path(out), minutes, say, seed)


def train_problems(
    out: Path | str = "problems.safetensors",
    seed: int = 0,
    start: Path | str | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> Path:
    """The reader of worked problems, which learns from generated ones. Set TIEOUT_PROBLEM_WEIGHTS to use the result."""
    from assistant.problems.training.train import train_problems

    train_problems(_writable(out), seed=seed, start=Path(start) if start else None, say=say)
    return Path(out)


def _writable(out: Path | str) -> Path:
    if not Path(out).absolute().parent.is_dir() or Path(out).is_dir():
        raise TieoutError(f"Cannot write {out}; give a file name in a folder that exists.")
    return Path(out)


def simulate(reports: Sequence[Path | str], count: int = 100, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Conversations on PDFs or folders of them, with their right answers, each in the form that `batch` reads."""
    from assistant.export.records import turn_record
    from assistant.report_names import expanded, pdfs_at
    from assistant.training.simulator import conversations
    from index.search import Search
    from index.store import Failure, Library

    with TemporaryDirectory() as folder:
        library = Library(Path(folder))
        for result in library.add([pdf for path in reports for pdf in pdfs_at(expanded(path))]):
            if isinstance(result, Failure):
                raise TieoutError(result.message)
        read = [library.report(entry.id) for entry in library.entries()]
        for number, talk in enumerate(conversations.simulate(read, Search(library), count, seed)):
            names = [report.name for own in talk.companies.reports.values() for report in own]
            turns = [turn_record(turn) for turn in talk.turns]
            yield {"id": f"simulated-{number}", "type": talk.kind, "reports": names, "turns": turns}
