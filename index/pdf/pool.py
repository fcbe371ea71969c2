"""Reading pages on all cores.

pdfium is not thread-safe, so the work goes to processes. They are plain subprocesses: forking is unsafe beside the
app's threads, and multiprocessing's other ways would run a calling script again unless it guards its main block.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Self

from index.meaning.blocks import Block

Pages = list[list[Block] | None]  # None for a page that could not be read

MOST_WORKERS = 8  # beyond this the main process, which makes the facts, is the bottleneck
PAGES_PER_TASK = 8  # few enough for smooth progress, and for scanned pages to be shared out
SECONDS_PER_PAGE = 60  # OCR takes a few; a page that takes this long will never finish


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class PagePool:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(min(_cores(), MOST_WORKERS))
        self._own = threading.local()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.kill()
            with suppress(OSError):
                worker.communicate()

    def submit(self, path: Path, password: str | None, pages: int) -> list[Future[Pages]]:
        """The pages in order, a few to each future."""
        runs = (range(first, min(first + PAGES_PER_TASK, pages + 1)) for first in range(1, pages + 1, PAGES_PER_TASK))
        return [self._threads.submit(self._read, path.resolve(), password, run) for run in runs]

    def _read(self, path: Path, password: str | None, pages: range) -> Pages:
        if self._closed:
            return [None] * len(pages)
        worker = self._worker()
        assert worker.stdin and worker.stdout
        watchdog = threading.Timer(SECONDS_PER_PAGE * len(pages), worker.kill)
        watchdog.start()
        try:
            pickle.dump((path, password, pages), worker.stdin)
            worker.stdin.flush()
            answer: Pages = pickle.load(worker.stdout)
            return answer
        except (EOFError, OSError, pickle.UnpicklingError):
            worker.kill()
            self._own.worker = None
        finally:
            watchdog.cancel()
        # A page that brings its process down costs that page alone.
        if len(pages) == 1:
            return [None]
        return [self._read(path, password, range(page, page + 1))[0] for page in pages]

    def _worker(self) -> "subprocess.Popen[bytes]":
        if getattr(self._own, "worker", None) is None:
            single = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
            # -P and the explicit path: the user's working folder may hold a module named like one of ours.
            environment = os.environ | single | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            command = [sys.executable, "-P", "-m", "index.pdf.worker"]
            pipe = subprocess.PIPE
            self._own.worker = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
            )
            self._workers.append(self._own.worker)
        worker: subprocess.Popen[bytes] = self._own.worker
        return worker
