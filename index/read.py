"""A PDF to a report."""

import gc
import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from index.errors import TieoutError
from index.pdf.document import check_file, unlocked, unreadable
from index.pdf.pool import MOST_LOST_PAGES, PagePool
from index.pdf.worker import breaks_the_reader, isolated
from index.report import Report

PageProgress = Callable[[int, int], None]  # pages done, pages in all

READER_VERSION = 3  # raise it when reading improves: `tieout reread` then reads stored reports again
ID_LENGTH = 16  # hexadecimal digits of the content's hash


@dataclass(frozen=True, slots=True)
class Pdf:
    path: Path
    id: str
    name: str
    password: str | None = field(default=None, repr=False)
    is_copy: bool = False  # the library's own, which keeps the id of the file that it was made from

    @classmethod
    def at(cls, path: Path, password: str | None = None) -> "Pdf":
        check_file(path)
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise unreadable(path, error) from error
        # A name that is not valid Unicode can be neither stored nor printed.
        return cls(path, digest[:ID_LENGTH], path.name.encode("utf-8", "replace").decode(), password)

    def content(self) -> bytes:
        """The file, in a form that opens with no password."""
        try:
            content = self.path.read_bytes()
        except OSError as error:
            raise unreadable(self.path, error) from error
        if not self.is_copy and not hashlib.sha256(content).hexdigest().startswith(self.id):
            raise TieoutError(f"{self.name} changed while it was being read. Add it again.")
        opened = isolated(self.name, unlocked, self.path.resolve(), self.password) if self.password else None
        return opened or content


def read_report(path: Path | str, password: str | None = None, progress: PageProgress | None = None) -> Report:
    """`progress` is told the pages done and the pages in all."""
    with PagePool() as pool, rare_collection():
        return Reading(Pdf.at(Path(path), password), pool).finish(progress)


class Reading:
    """One PDF on its way to being a report. Several may share a pool, so that no core waits between files."""

    def __init__(self, pdf: Pdf, pool: PagePool) -> None:
        self._pdf, self._opening = pdf, pool.submit(pdf.name, pdf.path, pdf.password)

    def finish(self, progress: PageProgress | None = None) -> Report:
        from index.meaning.assemble import assemble

        name, opened, tell = self._pdf.name, self._opening.result(), progress or (lambda *_: None)
        tell(done := 0, opened.pages)
        for run in as_completed(opened.runs):  # not in order: a cover that needs OCR would hold the count at 0
            tell(done := done + len(run.result()), opened.pages)
        pages = [page for run in opened.runs for page in run.result()]
        opened.runs.clear()
        blocks = [block for page in pages for block in page or ()]
        if len(opened.lost) > (MOST_LOST_PAGES if blocks else 0):
            raise breaks_the_reader(name)
        if not blocks:
            raise TieoutError(f"No text could be read from {name}, even by OCR. Try a clearer copy.")
        unread = tuple(number for number, page in enumerate(pages, 1) if page is None)
        try:
            return assemble(self._pdf.id, name, opened.pages, blocks, unread)
        except Exception as error:  # a fault of ours that one file brings out must not stop the others
            raise TieoutError(f"{name} could not be read ({error!r}). Please report this fault.") from error


@contextmanager
def rare_collection() -> Iterator[None]:
    """A report is many small objects without cycles. Searching them for garbage again and again is wasted time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
