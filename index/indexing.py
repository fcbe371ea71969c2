"""A PDF to all that a library keeps of it: the report, and the embeddings that search needs."""

import json
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, Self

from index.base_model import SEARCH_MODEL, model_folder
from index.gists import GIST_TOKENS, gists_in
from index.pdf.pool import PagePool, usable_cores
from index.read import PageProgress, Pdf, Reading, rare_collection
from index.report import Report

if TYPE_CHECKING:
    from index.encoder import Vectors

Searchable = Literal["figures", "headings"]
# The figures' gists take as long again as reading does, so they wait until a report is first asked about.
SEARCHABLE: tuple[Searchable, ...] = ("headings",)
LENGTH_TOLERANCE = 0.01  # of a unit vector kept in 16 bits


class Embedded(NamedTuple):
    """Texts and their vectors, as they are stored."""

    texts: str  # a JSON list
    float16: bytes

    def unpacked(self) -> tuple[list[str], "Vectors"] | None:
        """None if they are damaged."""
        import numpy as np

        from index.encoder import DIMENSIONS

        try:
            texts = json.loads(self.texts)
            vectors = np.frombuffer(self.float16, "<f2").reshape(len(texts), DIMENSIONS).astype(np.float32)
        except (TypeError, ValueError):
            return None
        return (texts, vectors) if np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=LENGTH_TOLERANCE) else None


class Indexed(NamedTuple):
    report: Report
    embedded: dict[Searchable, Embedded]


Finish = Callable[[PageProgress | None], Indexed]


class Reader(Protocol):
    @property
    def files_ahead(self) -> int:
        """How many may be under way while one is stored."""

    def start(self, pdf: Pdf) -> Finish:
        """Either step raises SetupError if no file could be read, and another TieoutError for a fault of this one."""


def texts_in(report: Report, kind: Searchable) -> list[str]:
    if kind == "figures":
        return gists_in(report)
    return list(dict.fromkeys(passage.headings[-1] for passage in report.passages if passage.headings))


def embed(report: Report, kind: Searchable) -> Embedded:
    from index.encoder import encode

    texts = texts_in(report, kind)
    # Headings are embedded while the other cores are reading pages.
    vectors = encode(texts, GIST_TOKENS, usable_cores()) if kind == "figures" else encode(texts)
    return Embedded(json.dumps(texts), vectors.astype("<f2").tobytes())


class LocalReader:
    """Reads on this computer's cores."""

    files_ahead = 2  # more would only take memory

    def __init__(self, workers: int | None = None) -> None:
        self._pool = PagePool(workers)
        self._loading = threading.Thread(target=_load_encoder)
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._stack.enter_context(self._pool)
        self._stack.enter_context(rare_collection())
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def start(self, pdf: Pdf) -> Finish:
        reading = Reading(pdf, self._pool)
        if self._loading.ident is None:
            model_folder(SEARCH_MODEL)  # if it cannot be fetched, that is said before any waiting
            self._loading.start()
            self._stack.callback(self._loading.join)
        return partial(self._finish, reading)

    def _finish(self, reading: Reading, progress: PageProgress | None) -> Indexed:
        report = reading.finish(progress)
        self._loading.join()
        return Indexed(report, {kind: embed(report, kind) for kind in SEARCHABLE})


def _load_encoder() -> None:
    from index.encoder import encode

    with suppress(Exception):  # the first embedding meets the same failure, and reports it
        encode([])
