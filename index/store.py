"""A library: reports in SQLite, and a copy of each PDF to show its pages from."""

import json
import shutil
import sqlite3
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from index import schema
from index.encoder import DIMENSIONS, Vectors, encode
from index.errors import PasswordError, TieoutError
from index.pdf.document import check_page, draw_page, save_unlocked
from index.pdf.pool import PagePool
from index.read import Reading, rare_collection
from index.report import Profile, Report

if TYPE_CHECKING:
    from PIL.Image import Image

Progress = Callable[[str, int, int], None]  # name, pages done, pages
Searchable = Literal["rows", "headings"]

READER_VERSION = 1  # raise it when reading improves: adding a file that an older reader stored then reads it again
FILES_AHEAD = 2  # being read while one is stored; more would only take memory
CACHED_REPORTS = 24  # about 10 MB each
BUSY_SECONDS = 60  # to wait for another process that is writing


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    name: str
    pages: int
    profile: Profile
    unread_pages: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Failure:
    path: Path
    message: str
    needs_password: bool = False


class Library:
    """Safe to share between threads, and between processes."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)
        self._load = lru_cache(CACHED_REPORTS)(self._read_report)
        with self._connect() as connection:
            schema.migrate(connection)

    def add(
        self, paths: Sequence[Path], password: str | None = None, progress: Progress | None = None
    ) -> list[Entry | Failure]:
        """An outcome for each path, in order. A file whose content is already here gives the entry that it has."""
        outcomes: list[Entry | Failure] = []
        waiting: deque[Reading | Entry | Failure] = deque()
        with PagePool() as pool, rare_collection():
            for path in paths:
                waiting.append(self._start(Path(path), password, pool))
                if len(waiting) > FILES_AHEAD:
                    outcomes.append(self._finish(waiting.popleft(), progress))
            outcomes += [self._finish(job, progress) for job in waiting]
        return outcomes

    def entries(self) -> list[Entry]:
        """In the order in which they were added."""
        return [entry for _, entry in self._select("1")]

    def report(self, id: str) -> Report:
        return self._load(*self._find(id))

    def vectors(self, id: str, kind: Searchable) -> tuple[list[str], Vectors]:
        """A report's distinct row labels or headings, and their embeddings."""
        key, _ = self._find(id)
        with self._connect() as connection:
            query = "SELECT texts, float16 FROM vectors WHERE report = ? AND kind = ?"
            texts, packed = connection.execute(query, (key, kind)).fetchone()
        return json.loads(texts), np.frombuffer(packed, "<f2").reshape(-1, DIMENSIONS).astype(np.float32)

    def revision(self, id: str) -> int:
        """Changes whenever the report is read anew, so that what is derived from it can be cached."""
        return self._find(id)[0]

    def rename(self, id: str, name: str) -> None:
        key, _ = self._find(id)
        if not (name := " ".join(name.split())):
            raise TieoutError("A report's name cannot be empty. Give it a name.")
        with self._connect() as connection:
            if connection.execute("SELECT 1 FROM reports WHERE name = ? AND key != ?", (name, key)).fetchone():
                raise TieoutError(f"Another report is already called {name}. Choose a different name.")
            connection.execute("UPDATE reports SET name = ? WHERE key = ?", (name, key))

    def set_profile(self, id: str, profile: Profile) -> None:
        key, _ = self._find(id)
        with self._connect() as connection:
            connection.execute("UPDATE reports SET profile = ? WHERE key = ?", (schema.profile_text(profile), key))

    def remove(self, id: str) -> None:
        key, entry = self._find(id)
        with self._connect() as connection:
            connection.execute("DELETE FROM reports WHERE key = ?", (key,))
        self._pdf(entry.id).unlink(missing_ok=True)

    def page_image(self, id: str, page: int, scale: float) -> "Image":
        """`scale` is in pixels per point."""
        _, entry = self._find(id)
        check_page(entry.name, page, entry.pages)
        if not self._pdf(entry.id).exists():
            raise TieoutError(f"The library's copy of {entry.name} is missing. Add the file again.")
        return draw_page(self._pdf(entry.id), page, scale)

    def _pdf(self, id: str) -> Path:
        return self.folder / "reports" / f"{id}.pdf"

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.folder / "library.sqlite", timeout=BUSY_SECONDS)) as connection:
                connection.execute("PRAGMA foreign_keys = ON")
                with connection:
                    yield connection
        except (sqlite3.DatabaseError, OSError) as error:
            remedy = "Check that the folder can be written to and has space, or choose another with TIEOUT_HOME."
            raise TieoutError(f"The library in {self.folder} cannot be used ({error}). {remedy}") from error

    def _select(self, condition: str, *values: object) -> list[tuple[int, Entry]]:
        with self._connect() as connection:
            query = f"SELECT key, id, name, pages, profile, unread_pages FROM reports WHERE {condition} ORDER BY key"
            return [
                (key, Entry(id, name, pages, schema.profile_from(profile), tuple(json.loads(unread))))
                for key, id, name, pages, profile, unread in connection.execute(query, values)
            ]

    def _find(self, id: str) -> tuple[int, Entry]:
        if found := self._select("id = ?", id):
            return found[0]
        raise TieoutError("That report is no longer in the library. Add it again.")

    def _read_report(self, key: int, entry: Entry) -> Report:
        with self._connect() as connection, rare_collection():
            connection.execute("BEGIN")
            content = schema.read_content(connection, key)
        return Report(entry.id, entry.name, entry.pages, entry.profile, *content, entry.unread_pages)

    def _start(self, path: Path, password: str | None, pool: PagePool) -> Reading | Entry | Failure:
        try:
            reading = Reading(path, password)
        except TieoutError as error:
            return Failure(path, str(error), isinstance(error, PasswordError))
        stored = self._select("id = ? AND reader = ?", reading.id, READER_VERSION)
        if stored and self._pdf(reading.id).exists():
            return stored[0][1]
        reading.start(pool)
        return reading

    def _finish(self, job: Reading | Entry | Failure, progress: Progress | None) -> Entry | Failure:
        if not isinstance(job, Reading):
            return job
        encode([])  # loads the model while the pages are being read
        try:
            report = job.finish(partial(progress, job.name) if progress else None)
        except TieoutError as error:
            return Failure(job.path, str(error))
        return self._store(report, job)

    def _store(self, report: Report, source: Reading) -> Entry:
        """All of the report or none of it."""
        searchable = {
            "rows": list(dict.fromkeys(f.labels.row for f in report.facts if f.kind == "cell" and f.labels.row)),
            "headings": list(dict.fromkeys(p.headings[-1] for p in report.passages if p.headings)),
        }
        vectors = [
            (kind, json.dumps(texts), encode(texts).astype("<f2").tobytes()) for kind, texts in searchable.items()
        ]
        with self._connect() as connection:
            connection.execute("BEGIN IMMEDIATE")
            earlier = connection.execute("DELETE FROM reports WHERE id = ? RETURNING name", (report.id,)).fetchall()
            report = replace(report, name=earlier[0][0] if earlier else _free_name(connection, report.name))
            row = (
                report.id,
                report.name,
                report.pages,
                schema.profile_text(report.profile),
                json.dumps(report.unread_pages),
            )
            key = connection.execute(
                "INSERT INTO reports VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*row, READER_VERSION)
            ).lastrowid
            assert key is not None
            schema.write_content(connection, key, report)
            connection.executemany("INSERT INTO vectors VALUES (?, ?, ?, ?)", [(key, *entry) for entry in vectors])
            self._keep_copy(source)
        return Entry(report.id, report.name, report.pages, report.profile, report.unread_pages)

    def _keep_copy(self, source: Reading) -> None:
        target = self._pdf(source.id)
        target.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            if source.password:
                save_unlocked(source.path, source.password, draft)
            else:
                shutil.copyfile(source.path, draft)
            draft.replace(target)


def _free_name(connection: sqlite3.Connection, name: str) -> str:
    """Two different files of one name are both kept: the second becomes "name (2).pdf"."""
    taken = {row[0] for row in connection.execute("SELECT name FROM reports")}
    numbered = (f"{Path(name).stem} ({number}){Path(name).suffix}" for number in range(2, len(taken) + 2))
    return next(candidate for candidate in (name, *numbered) if candidate not in taken)
