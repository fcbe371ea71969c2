"""Files on their way from the browser to the library.

Gradio's own upload is not used: it keeps a file under a hash of its content, so two people who send the same report
would share one copy, and the first to finish would delete it under the second.
"""

import re
import shutil
import tempfile
import threading
from collections.abc import AsyncIterable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from assistant.workspace import Progress
from index.errors import TieoutError
from index.pdf.document import MOST_MEGABYTES

LARGEST_UPLOAD = MOST_MEGABYTES * 10**6
TOO_LARGE = f"is larger than {MOST_MEGABYTES} MB. Split it and add the parts."
SECONDS_BETWEEN_UPDATES = 0.2
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]')
_READERS = threading.Semaphore(2)  # each uses every core; the second is so that one long scan holds nobody up

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Stage:
    """How far the reading has got."""

    doing: str
    name: str = ""
    share: float | None = None  # None where there is no telling


class Uploads:
    """One workspace's. Each file has a folder of its own, whose name is the ticket for it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._waiting: dict[str, Path] = {}

    async def receive(self, name: str, chunks: AsyncIterable[bytes]) -> str:
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        path = folder / (_NOT_IN_FILE_NAMES.sub("_", name).strip(". ") or "report.pdf")
        try:
            with path.open("wb") as file:
                async for chunk in chunks:
                    if file.tell() + len(chunk) > LARGEST_UPLOAD:
                        raise TieoutError(f"{path.name} {TOO_LARGE}")
                    file.write(chunk)
            self._waiting[folder.name] = path
        except OSError as error:
            raise TieoutError(f"{path.name} could not be received ({error.strerror}).") from None
        finally:
            if folder.name not in self._waiting:
                shutil.rmtree(folder)
        return folder.name

    def claim(self, tickets: Sequence[str]) -> list[Path]:
        return [path for ticket in tickets if (path := self._waiting.pop(ticket, None))]


class Reading(Generic[Result]):
    """Runs `read` in a thread, to its end even if the page is closed meanwhile."""

    def __init__(self, files: Sequence[Path], read: Callable[[Progress], Result]) -> None:
        self._names = [file.name for file in files]
        self._stage = Stage("Waiting for other reports to be read…")
        worker = ThreadPoolExecutor(1)
        self._job = worker.submit(self._run, read)
        worker.shutdown(wait=False)

    def stages(self) -> Iterator[Stage]:
        shown = None
        while wait([self._job], SECONDS_BETWEEN_UPDATES if shown else 0.01).not_done:
            if self._stage != shown:
                yield (shown := self._stage)

    def result(self) -> Result:
        return self._job.result()

    def _run(self, read: Callable[[Progress], Result]) -> Result:
        with _READERS:
            self._stage = Stage("Opening…", next(iter(self._names), ""))
            return read(self._advance)

    def _advance(self, name: str, done: int, pages: int) -> None:
        if len(self._names) > 1 and name in self._names:
            name = f"{self._names.index(name) + 1} of {len(self._names)}: {name}"
        if done < pages:
            self._stage = Stage(f"{done:,} of {pages:,} pages read", name, done / pages or None)
        else:
            self._stage = Stage("Checking totals and indexing…", name)
