"""Reading reports on a Dask cluster, with the code that reads them here.

A task carries its PDF and returns all that is stored, so workers share no disk with the library or each other. The
scheduler keeps a task until it is done, and gives it to another worker if its own is lost.
"""

import logging
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path
from typing import Any, Self

from index.errors import SetupError, TieoutError
from index.indexing import Finish, Indexed, LocalReader
from index.read import READER_VERSION, PageProgress, Pdf

CONNECT_SECONDS = 10
IDLE_SECONDS = 60  # to wait for a first worker, or for one to replace the last
POLL_SECONDS = 2
FILES_PER_THREAD, MOST_FILES_AHEAD = 2, 64  # so that no worker waits, and the scheduler holds only so many PDFs


class ClusterReader:
    def __init__(self, address: str) -> None:
        self._address = address

    def __enter__(self) -> Self:
        try:
            from distributed import Client
        except ImportError:
            raise SetupError(
                "Reading on a cluster needs Dask. Install tieout with its extra, as tieout[cluster]."
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks for what we report in a line
        try:
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            remedy = "Check the address, which looks like tcp://host:8786."
            raise SetupError(f"No Dask scheduler answers at {self._address}. {remedy}") from error
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    @property
    def files_ahead(self) -> int:
        return min(MOST_FILES_AHEAD, FILES_PER_THREAD * max(1, self._threads()))

    def start(self, pdf: Pdf) -> Finish:
        content = pdf.content()  # unlocked here, so that no password travels
        with warnings.catch_warnings():
            # Data that is scattered, as Dask advises, would be lost with its worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            task = self._client.submit(read_remotely, content, pdf.id, pdf.name, READER_VERSION, pure=False)
        return partial(self._finish, task, pdf.name)

    def _finish(self, task: Any, name: str, progress: PageProgress | None) -> Indexed:
        from distributed import KilledWorker

        try:
            indexed: Indexed = self._result(task)
        except KilledWorker:
            raise TieoutError(f"Each worker that read {name} died. Give them more memory, or add it here.") from None
        except TieoutError:
            raise
        except Exception as error:  # Dask's own, or whatever a worker that lacks tieout raises
            raise self._gone(error) from error
        finally:
            task.release()
        if progress:
            progress(indexed.report.pages, indexed.report.pages)
        return indexed

    def _result(self, task: Any) -> Any:
        staffed = time.monotonic()
        while time.monotonic() - staffed < IDLE_SECONDS:
            try:
                task.exception(POLL_SECONDS)  # only waits; fetching a large result may take longer than a poll
                return task.result()
            except TimeoutError:
                staffed = time.monotonic() if self._threads() else staffed
        raise SetupError(f"The scheduler has no workers. Start some with `dask worker {self._address}`.")

    def _threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except (OSError, RuntimeError, AttributeError) as error:  # a client that has given up has no scheduler
            raise self._gone(error) from error

    def _gone(self, error: BaseException) -> SetupError:
        remedy = "Check that it runs and its workers have tieout, then add the files again; those added so far stay."
        return SetupError(f"The cluster at {self._address} failed ({type(error).__name__}). {remedy}")


def read_remotely(content: bytes, id: str, name: str, reader_version: int) -> Indexed:
    """On one core, which is what Dask gives a task."""
    if reader_version != READER_VERSION:
        raise SetupError("A worker has another version of tieout. Install the same one on all machines.")
    with tempfile.TemporaryDirectory(prefix="tieout-") as folder, LocalReader(workers=1) as reader:
        path = Path(folder, "report.pdf")
        path.write_bytes(content)
        return reader.start(Pdf(path, id, name, is_copy=True))(None)
