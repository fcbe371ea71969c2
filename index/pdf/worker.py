"""Runs pdfium in another process, so that a PDF that crashes it, or never lets it finish, costs nothing else.

The process is a plain subprocess: forking is unsafe beside the app's threads, and multiprocessing's other ways would
run a calling script again unless it guards its main block. Jobs and their results travel pickled over its pipes.
"""

import atexit
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from index.errors import TieoutError

T = TypeVar("T")

PAGE_SECONDS = 30.0  # of the processor; OCR takes three, and a page that takes this long will never finish
WAITING_FACTOR = 16  # by the clock a job may take this many times as long: it has several pages, and shares the machine
MOST_MEMORY = 4 << 30  # bytes; OCR takes a quarter of it


class WorkerLost(Exception):
    """The job crashed its process, or ran out of time or memory."""


def page_seconds() -> float:
    with suppress(ValueError):
        return max(0.1, float(os.environ.get("TIEOUT_PAGE_SECONDS", PAGE_SECONDS)))
    raise TieoutError("TIEOUT_PAGE_SECONDS is not a number. Set it to the seconds that a page may take, or unset it.")


class Worker:
    """One job at a time. Its process starts with the first job, and again after one that brought it down."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def call(self, job: Callable[..., T], *arguments: object) -> T:
        with self._lock:
            process = self._started()
            assert process.stdin and process.stdout
            # For a process that is stuck without working, and for Windows, where it cannot time itself.
            watchdog = threading.Timer(page_seconds() * WAITING_FACTOR, process.kill)
            watchdog.daemon = True
            watchdog.start()
            try:
                pickle.dump((job, arguments), process.stdin)
                process.stdin.flush()
                result: T | TieoutError = pickle.load(process.stdout)
            except BaseException as error:  # after an interruption too, the pipes are out of step
                self.close()
                if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                    raise WorkerLost from None
                raise
            finally:
                watchdog.cancel()
        if isinstance(result, TieoutError):
            raise result
        return result

    def interrupt(self) -> None:
        """From any thread."""
        if process := self._process:
            process.kill()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError, ValueError):
                process.communicate()

    def _started(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.close()
            single = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
            # -P and the explicit path: the user's working folder may hold a module named like one of ours.
            environment = os.environ | single | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            command, pipe = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"], subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
            )
        return self._process


_standing = Worker()
atexit.register(_standing.close)


def isolated(name: str, job: Callable[..., T], *arguments: object) -> T:
    """For a single job on the PDF called `name`, such as drawing a page."""
    try:
        return _standing.call(job, *arguments)
    except WorkerLost:
        raise breaks_the_reader(name) from None


def breaks_the_reader(name: str) -> TieoutError:
    return TieoutError(f"{name} crashes or hangs the PDF reader. Print it to a new PDF, and add that.")


def restart_clock() -> None:
    """Gives the job in this process another page's time. The system ends it after that, whatever it is doing."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, page_seconds())


def serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints must not mix with the answers
    gc.set_threshold(100_000)  # a page makes thousands of small objects and hardly any cycles
    _cap_memory()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        job, arguments = pickle.load(sys.stdin.buffer)
        restart_clock()
        try:
            result = job(*arguments)
        except TieoutError as error:
            result = error
        pickle.dump(result, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, hard))
