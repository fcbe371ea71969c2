"""Training and simulation, from Python."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from index.errors import TieoutError

if TYPE_CHECKING:
    from assistant.training.train import Trained

EPOCHS, CONVERSATIONS_PER_EPOCH = 7, 4200


def train(
    data: Sequence[Path | str],
    out: Path | str = "pointer.safetensors",
    epochs: int = EPOCHS,
    conversations: int = CONVERSATIONS_PER_EPOCH,
    seed: int = 0,
    start: Path | str | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> "Trained":
    """`data` are ConvFinQA or FinQA files, PDFs, or folders of them. Set TIEOUT_WEIGHTS to use the result."""
    from assistant.training.train import train

    if epochs < 1 or conversations < 1:
        raise TieoutError("Training needs at least one epoch and one conversation.")
    return train(
        [Path(path) for path in data], Path(out), epochs, conversations, seed, Path(start) if start else None, say
    )


def simulate(reports: Sequence[Path | str], count: int = 100, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Conversations with their right answers, each in the form that `batch` reads."""
    from assistant.export.records import turn_record
    from assistant.training.simulator import conversations
    from index.search import Search
    from index.store import Failure, Library

    with TemporaryDirectory() as folder:
        library = Library(Path(folder))
        for result in library.add([Path(path) for path in reports]):
            if isinstance(result, Failure):
                raise TieoutError(result.message)
        read = [library.report(entry.id) for entry in library.entries()]
        for number, talk in enumerate(conversations.simulate(read, Search(library), count, seed)):
            names = [report.name for own in talk.companies.reports.values() for report in own]
            turns = [turn_record(turn) for turn in talk.turns]
            yield {"id": f"simulated-{number}", "type": talk.kind, "reports": names, "turns": turns}
