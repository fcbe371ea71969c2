"""A library: reports in SQLite, and a copy of each PDF to show its pages from."""

import json
import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from index import schema
from index.cache import SizedCache
from index.cluster import ClusterReader
from index.copies import Copies
from index.errors import PasswordError, SetupError, TieoutError
from index.indexing import Embedded, Finish, Indexed, LocalReader, Reader, Searchable, embed, texts_in
from index.pdf.document import check_page, draw_page
from index.pdf.worker import isolated
from index.read import READER_VERSION, Pdf, rare_collection
from index.report import Profile, Report

if TYPE_CHECKING:
    from PIL.Image import Image

    from index.encoder import Vectors

Progress = Callable[[str, int, int], None]  # name, pages done, pages

CACHED_FACTS = 150_000  # for all libraries of the process: some thirty annual reports, in about 150 MB
BUSY_SECONDS = 60  # to wait for another process that is writing
_reports = SizedCache[Report](CACHED_FACTS, lambda report: report.size)


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    name: str
    pages: int
    profile: Profile
    unread_pages: tuple[int, ...] = ()
    outdated: bool = False  # an older reader read it


@dataclass(frozen=True, slots=True)
class Failure:
    path: Path
    message: str
    needs_password: bool = False


Outcome = Entry | Failure


class Library:
    """Safe to share between threads, and between processes."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)
        self._copies = Copies(self.folder)
        with self._connect() as connection:
            schema.migrate(connection)

    def add(
        self,
        paths: Sequence[Path],
        password: str | None = None,
        progress: Progress | None = None,
        scheduler: str | None = None,
    ) -> list[Outcome]:
        """An outcome for each path, in order. A file whose content is already here gives the entry that it has.

        With the address of a Dask `scheduler`, the files are read on its workers.
        """
        return self._read((self._unless_stored(Path(path), password) for path in paths), progress, scheduler)

    def reread(
        self, ids: Sequence[str], progress: Progress | None = None, scheduler: str | None = None
    ) -> list[Outcome]:
        """Reads the library's own copies again. Ids, names and corrections stay, and a failure changes nothing."""
        return self._read((self._copy_of(self._find(id)[1]) for id in ids), progress, scheduler)

    def entries(self) -> list[Entry]:
        """In the order in which they were read."""
        with self._connect() as connection:
            return [entry for _, entry in _select(connection, "1")]

    def entry(self, id: str) -> Entry | None:
        with self._connect() as connection:
            return next((entry for _, entry in _select(connection, "id = ?", id)), None) if id.isascii() else None

    def report(self, id: str) -> Report:
        def load() -> Report:
            with rare_collection():
                content = schema.read_content(connection, key)
            return Report(entry.id, entry.name, entry.pages, entry.profile, *content, entry.unread_pages)

        with self._connect("BEGIN") as connection:  # one transaction, so that no writer comes between the two
            key, entry = _find(connection, id)
            return _reports.get((self.folder, key, entry), load)

    def vectors(self, id: str, kind: Searchable) -> tuple[list[str], "Vectors"]:
        """The gists of a report's figures, or its headings, with embeddings: those stored if they fit, or new ones."""
        with self._connect("BEGIN") as connection:
            key, _ = _find(connection, id)
            query = "SELECT texts, float16 FROM vectors WHERE report = ? AND kind = ?"
            stored = connection.execute(query, (key, kind)).fetchone()
        report, found = self.report(id), stored and Embedded(*stored).unpacked()
        if not found or found[0] != texts_in(report, kind):
            rebuilt = embed(report, kind)
            with suppress(SetupError), self._connect() as connection:  # a full disk need not stop a question
                connection.execute("REPLACE INTO vectors VALUES (?, ?, ?, ?)", (key, kind, *rebuilt))
            found = rebuilt.unpacked()
        assert found
        return found

    def revision(self, id: str) -> int:
        """Changes whenever the report is read anew, so that what is derived from it can be cached."""
        return self._find(id)[0]

    def rename(self, id: str, name: str) -> None:
        if not (name := " ".join(name.split())):
            raise TieoutError("A report's name cannot be empty. Give it a name.")
        with self._connect("BEGIN IMMEDIATE") as connection:
            key, _ = _find(connection, id)
            if _select(connection, "name = ? AND key != ?", name, key):
                raise TieoutError(f"Another report is already called {name}. Choose a different name.")
            connection.execute("UPDATE reports SET name = ? WHERE key = ?", (name, key))

    def set_profile(self, id: str, profile: Profile) -> None:
        with self._connect("BEGIN IMMEDIATE") as connection:
            key, _ = _find(connection, id)
            connection.execute("UPDATE reports SET profile = ? WHERE key = ?", (schema.profile_text(profile), key))

    def remove(self, id: str) -> None:
        with self._connect("BEGIN IMMEDIATE") as connection:
            key, _ = _find(connection, id)
            self._copies.mark(id)
            connection.execute("DELETE FROM reports WHERE key = ?", (key,))
        self._settle()

    def page_image(self, id: str, page: int, scale: float) -> "Image":
        """`scale` is in pixels per point."""
        _, entry = self._find(id)
        check_page(entry.name, page, entry.pages)
        if not scale > 0:
            raise TieoutError(f"A page cannot be drawn at a scale of {scale}. Give a positive one, such as 2.")
        if isinstance(copy := self._copy_of(entry), Failure):
            raise TieoutError(copy.message)
        return isolated(f"Page {page} of {entry.name}", draw_page, copy.path.resolve(), page, scale, entry.name)

    @contextmanager
    def _connect(self, begin: str = "") -> Iterator[sqlite3.Connection]:
        database = self.folder / "library.sqlite"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(database, timeout=BUSY_SECONDS)) as connection:
                connection.executescript(f"PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; {begin}")
                with connection:
                    yield connection
        except (sqlite3.DatabaseError, OSError) as error:
            remedy = "Check that the folder can be written to and has space, or choose another with TIEOUT_HOME."
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                remedy = f"Restore {database.name}, or move it aside and run `tieout add {self._copies.folder}`."
            raise SetupError(f"The library in {self.folder} cannot be used ({error}). {remedy}") from error

    def _find(self, id: str) -> tuple[int, Entry]:
        with self._connect() as connection:
            return _find(connection, id)

    def _copy_of(self, entry: Entry) -> Pdf | Failure:
        if not (path := self._copies.path(entry.id)).exists():
            return Failure(path, f"The library's copy of {entry.name} is missing. Add the file again.")
        return Pdf(path, entry.id, entry.name, is_copy=True)

    def _is_current(self, entry: Entry) -> bool:
        return not entry.outdated and self._copies.path(entry.id).exists()

    def _unless_stored(self, path: Path, password: str | None) -> Pdf | Outcome:
        try:
            pdf = Pdf.at(path, password)
        except TieoutError as error:
            return _failure(path, error)
        entry = self.entry(pdf.id)
        return entry if entry and self._is_current(entry) else pdf

    def _read(self, files: Iterable[Pdf | Outcome], progress: Progress | None, scheduler: str | None) -> list[Outcome]:
        outcomes: list[Outcome] = []
        waiting: deque[tuple[Pdf, Finish] | Outcome] = deque()
        try:
            with ClusterReader(scheduler) if scheduler else LocalReader() as reader:
                for file in files:
                    waiting.append(_start(file, reader) if isinstance(file, Pdf) else file)
                    if len(waiting) > reader.files_ahead:
                        outcomes.append(self._finish(waiting.popleft(), progress))
                while waiting:
                    outcomes.append(self._finish(waiting.popleft(), progress))
        finally:
            with suppress(SetupError):  # the next writer will do it
                self._settle()
        return outcomes

    def _finish(self, job: tuple[Pdf, Finish] | Outcome, progress: Progress | None) -> Outcome:
        if not isinstance(job, tuple):
            return job
        pdf, finish = job
        try:
            return self._store(finish(partial(progress, pdf.name) if progress else None), pdf)
        except TieoutError as error:
            return _failure(pdf.path, error)

    def _store(self, indexed: Indexed, pdf: Pdf) -> Entry:
        """All of the report or none of it."""
        report, content = indexed.report, b"" if pdf.is_copy else pdf.content()
        with self._connect("BEGIN IMMEDIATE") as connection:
            earlier = [_find(connection, pdf.id)] if pdf.is_copy else _select(connection, "id = ?", pdf.id)
            if not earlier:
                name, profile = _free_name(connection, report.name), report.profile
            elif self._is_current(earlier[0][1]) and not pdf.is_copy:
                return earlier[0][1]  # another writer was quicker
            else:
                key, entry = earlier[0]
                name, profile = (
                    entry.name,
                    _corrected(report.profile, entry.profile, schema.profile_as_read(connection, key)),
                )
                connection.execute("DELETE FROM reports WHERE key = ?", (key,))
            key = schema.write_report(connection, report, name, profile, READER_VERSION)
            vectors = [(key, kind, *embedded) for kind, embedded in indexed.embedded.items()]
            connection.executemany("INSERT INTO vectors VALUES (?, ?, ?, ?)", vectors)
            if content:
                self._copies.write(pdf.id, content)
            return _find(connection, pdf.id)[1]

    def _settle(self) -> None:
        with self._connect("BEGIN IMMEDIATE") as connection:
            self._copies.settle(lambda id: bool(_select(connection, "id = ?", id)))


def _start(pdf: Pdf, reader: Reader) -> tuple[Pdf, Finish] | Failure:
    try:
        return pdf, reader.start(pdf)
    except TieoutError as error:
        return _failure(pdf.path, error)


def _failure(path: Path, error: TieoutError) -> Failure:
    if isinstance(error, SetupError):
        raise error
    return Failure(path, str(error), isinstance(error, PasswordError))


def _select(connection: sqlite3.Connection, condition: str, *values: object) -> list[tuple[int, Entry]]:
    query = f"SELECT key, id, name, pages, profile, unread_pages, reader FROM reports WHERE {condition} ORDER BY key"
    return [(row[0], _entry(*row[1:])) for row in connection.execute(query, values)]


@lru_cache(maxsize=1 << 14)
def _entry(id: str, name: str, pages: int, profile: str, unread: str, reader: int) -> Entry:
    return Entry(id, name, pages, schema.profile_from(profile), tuple(json.loads(unread)), reader < READER_VERSION)


def _find(connection: sqlite3.Connection, id: str) -> tuple[int, Entry]:
    if found := _select(connection, "id = ?", id):
        return found[0]
    raise TieoutError("That report is no longer in the library. Add it again.")


def _corrected(new: Profile, stored: Profile, as_read: Profile | None) -> Profile:
    """What the user changed outlives a new reading. Where nobody recorded that, so do the company and the period."""
    old = as_read or replace(stored, company="", period=None)
    changed = (field.name for field in fields(Profile) if getattr(stored, field.name) != getattr(old, field.name))
    return replace(new, **{name: getattr(stored, name) for name in changed})


def _free_name(connection: sqlite3.Connection, name: str) -> str:
    """Two different files of one name are both kept: the second becomes "name (2).pdf"."""
    taken = {row[0] for row in connection.execute("SELECT name FROM reports")}
    numbered = (f"{Path(name).stem} ({number}){Path(name).suffix}" for number in range(2, len(taken) + 2))
    return next(candidate for candidate in chain([name], numbered) if candidate not in taken)
