"""Reading pages on all cores. pdfium is not thread-safe, so threads hand the work to processes."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

from index.errors import TieoutError
from index.meaning.blocks import Block
from index.pdf.document import count_pages, open_pdf
from index.pdf.worker import Worker, WorkerLost, breaks_the_reader, restart_clock

T = TypeVar("T")
Pages = list[list[Block] | None]  # None for a page that could not be read

MOST_WORKERS = 8  # beyond this the main process, which makes the facts, is the bottleneck
PAGES_PER_TASK = 8  # few enough for smooth progress, and for scanned pages to be shared out
PAGES_PER_OPENING = 200  # pdfium keeps what it has parsed until the document is closed
MOST_LOST_PAGES = 3  # each may cost a minute, so a file with more that bring down their process is given up


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(slots=True)
class OpenedPdf:
    name: str
    path: Path
    password: str | None = field(repr=False)
    pages: int = 0
    runs: list[Future[Pages]] = field(default_factory=list)  # the pages in order, a few to each
    lost: list[int] = field(default_factory=list)  # the pages that brought down their process


class PagePool:
    def __init__(self, workers: int | None = None) -> None:
        self._workers = [Worker() for _ in range(workers or min(usable_cores(), MOST_WORKERS))]
        self._idle = list(self._workers)  # the last to work is taken first, so a short file starts only one process
        self._threads = ThreadPoolExecutor(len(self._workers))
        self._latest: list[Future[OpenedPdf]] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.interrupt()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def submit(self, name: str, path: Path, password: str | None) -> Future[OpenedPdf]:
        self._latest = [self._threads.submit(self._open, OpenedPdf(name, path.resolve(), password), self._latest)]
        return self._latest[0]

    def _open(self, pdf: OpenedPdf, earlier: list[Future[OpenedPdf]]) -> OpenedPdf:
        try:
            pdf.pages = self._call(count_pages, pdf.path, pdf.password, pdf.name)
        except WorkerLost:
            raise breaks_the_reader(pdf.name) from None
        finally:
            wait(earlier)  # files are finished in order, so their pages are read in order
        for first in range(1, pdf.pages + 1, PAGES_PER_TASK):
            pages = range(first, min(first + PAGES_PER_TASK, pdf.pages + 1))
            pdf.runs.append(self._threads.submit(self._read, pdf, pages))
        return pdf

    def _read(self, pdf: OpenedPdf, pages: range, again: bool = False) -> Pages:
        if self._closed or len(pdf.lost) > MOST_LOST_PAGES:
            raise breaks_the_reader(pdf.name)
        try:
            return self._call(_read_pages, pdf.path, pdf.password, pages)
        except WorkerLost:
            if not again:  # a page that brings its process down costs that page alone
                return [self._read(pdf, range(page, page + 1), again=True)[0] for page in pages]
        pdf.lost.append(pages[0])
        return [None]

    def _call(self, job: Callable[..., T], *arguments: object) -> T:
        worker = self._idle.pop()
        try:
            return worker.call(job, *arguments)
        finally:
            self._idle.append(worker)


class _LastOpened:
    """In a worker, the document stays open from one run of pages to the next."""

    def __init__(self) -> None:
        self._stack, self._pages_read = ExitStack(), 0
        self._file: tuple[Path, str | None] | None = None

    def document(self, path: Path, password: str | None, pages: int) -> Any:
        if (path, password) != self._file or self._pages_read > PAGES_PER_OPENING:
            self._stack.close()
            self._file = None
            self._document = self._stack.enter_context(open_pdf(path, password))
            self._file, self._pages_read = (path, password), 0
        self._pages_read += pages
        return self._document


_last_opened = _LastOpened()


def _read_pages(path: Path, password: str | None, pages: range) -> Pages:
    from index.pdf.page import read_page

    try:
        document = _last_opened.document(path, password, len(pages))
    except TieoutError:
        raise TieoutError(f"{path.name} was moved or changed while it was being read. Add it again.") from None
    read: Pages = []
    for page in pages:
        restart_clock()
        read.append(read_page(document, page))
    return read
