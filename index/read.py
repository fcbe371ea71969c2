"""A PDF to a report."""

import gc
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from index.errors import TieoutError
from index.meaning.assemble import assemble
from index.meaning.blocks import Block
from index.pdf.document import open_pdf
from index.pdf.pool import PagePool
from index.report import Report

ID_LENGTH = 16  # hexadecimal digits of the content's hash


def read_report(path: Path, password: str | None = None, progress: Callable[[int, int], None] | None = None) -> Report:
    """`progress` is told the pages done and the pages in all."""
    with PagePool() as pool, rare_collection():
        reading = Reading(Path(path), password)
        reading.start(pool)
        return reading.finish(progress)


class Reading:
    """One PDF on its way to being a report. Several may share a pool, so that no core waits between files."""

    def __init__(self, path: Path, password: str | None) -> None:
        self.path, self.password = path, password
        # A name that is not valid Unicode can be neither stored nor printed.
        self.name = path.name.encode("utf-8", "replace").decode()
        with open_pdf(path, password) as document:
            self.pages = len(document)
        with path.open("rb") as file:
            self.id = hashlib.file_digest(file, "sha256").hexdigest()[:ID_LENGTH]

    def start(self, pool: PagePool) -> None:
        self._tasks = pool.submit(self.path, self.password, self.pages)

    def finish(self, progress: Callable[[int, int], None] | None = None) -> Report:
        pages: list[list[Block] | None] = []
        while self._tasks:
            pages += self._tasks.pop(0).result()
            if progress:
                progress(len(pages), self.pages)
        blocks = [block for page in pages for block in page or ()]
        if not blocks:
            raise TieoutError(f"No text could be read from {self.name}, even by OCR. Try a clearer copy.")
        unread = tuple(number for number, page in enumerate(pages, 1) if page is None)
        return assemble(self.id, self.name, self.pages, blocks, unread)


@contextmanager
def rare_collection() -> Iterator[None]:
    """A report is many small objects without cycles. Searching them for garbage again and again is wasted time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
