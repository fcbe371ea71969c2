"""Saved conversations. A turn is stored whole and never worked out again, so a saved answer cannot drift."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.turn import Turn
from index.errors import TieoutError
from index.store import BUSY_SECONDS

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT_VERSION = 1
UNTITLED = "New conversation"
TITLE_LENGTH = 80  # of a title taken from the first question: one line of a list
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, reports TEXT NOT NULL, updated TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS turns (
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE, number INTEGER NOT NULL,
    body TEXT NOT NULL, PRIMARY KEY (conversation, number)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_SUMMARIES = """
SELECT id, title, reports, updated, (SELECT count(*) FROM turns WHERE conversation = id) FROM conversations
"""


@dataclass(frozen=True, slots=True)
class Summary:
    id: int
    title: str
    report_ids: tuple[str, ...] | None  # None covers the whole library, as it is at each question
    updated: datetime
    turn_count: int


class History:
    """Safe to share between threads. With no path, nothing is written to disk."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._explained():
            self._db = sqlite3.connect(path or ":memory:", timeout=BUSY_SECONDS, check_same_thread=False)
            self._db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise TieoutError(f"{path} was written by a newer tieout; upgrade to open it.")
            if not version:
                self._db.executescript(_SCHEMA)

    def create(self, report_ids: Sequence[str] | None) -> int:
        with self._transaction() as db:
            row = db.execute("INSERT INTO conversations VALUES (NULL, '', ?, ?)", (json.dumps(report_ids), _now()))
            return int(row.lastrowid or 0)

    def summaries(self) -> list[Summary]:
        """The most recently used first."""
        with self._transaction() as db:
            return [_summary(*row) for row in db.execute(_SUMMARIES + "ORDER BY updated DESC, id DESC")]

    def summary(self, conversation: int) -> Summary:
        with self._transaction() as db:
            row = db.execute(_SUMMARIES + "WHERE id = ?", (str(conversation),)).fetchone()
        if row is None:
            raise TieoutError(f"There is no conversation {conversation}; `tieout conversations` lists those saved.")
        return _summary(*row)

    def turns(self, conversation: int) -> list[Turn]:
        with self._transaction(conversation) as db:
            rows = db.execute("SELECT body FROM turns WHERE conversation = ? ORDER BY number", (conversation,))
            try:
                return [_turn_format().validate_json(body) for (body,) in rows]
            except ValueError:
                raise TieoutError(f"Conversation {conversation} is damaged; delete it or restore a backup.") from None

    def save(self, conversation: int, before: Sequence[Turn], after: Sequence[Turn]) -> None:
        """Writes what differs, unless another window has changed the conversation since `before` was read."""
        with self._transaction(conversation) as db:
            if self.turns(conversation) != list(before):
                raise TieoutError("The conversation was changed in another window; reopen it and try again.")
            for number, turn in enumerate(after):
                if number >= len(before) or turn != before[number]:
                    body = _turn_format().dump_json(turn).decode()
                    db.execute("REPLACE INTO turns VALUES (?, ?, ?)", (conversation, number, body))
            db.execute(
                "UPDATE conversations SET updated = ?, title = iif(title = '', ?, title) WHERE id = ?",
                (_now(), " ".join(after[0].question.split())[:TITLE_LENGTH], conversation),
            )

    def rename(self, conversation: int, title: str) -> None:
        if not title.strip():
            raise TieoutError("The title is empty; type one.")
        with self._transaction(conversation) as db:
            db.execute("UPDATE conversations SET title = ? WHERE id = ?", (" ".join(title.split()), conversation))

    def cover(self, conversation: int, report_ids: Sequence[str] | None) -> None:
        with self._transaction(conversation) as db:
            db.execute("UPDATE conversations SET reports = ? WHERE id = ?", (json.dumps(report_ids), conversation))

    def delete(self, conversation: int) -> None:
        with self._transaction(conversation) as db:
            db.execute("DELETE FROM conversations WHERE id = ?", (conversation,))

    @contextmanager
    def _transaction(self, existing: int | None = None) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._db.in_transaction:
                yield self._db
                return
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                if existing is not None:
                    self.summary(existing)
                yield self._db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            remedy = "check the disk, or move the file aside to start afresh"
            raise TieoutError(f"Cannot use the saved conversations in {self._path} ({error}); {remedy}.") from error


@cache
def _turn_format() -> "TypeAdapter[Turn]":
    from pydantic import TypeAdapter

    return TypeAdapter(Turn)


def _summary(conversation: int, title: str, reports: str, updated: str, turn_count: int) -> Summary:
    ids = json.loads(reports)
    covered = None if ids is None else tuple(ids)
    return Summary(conversation, title or UNTITLED, covered, datetime.fromisoformat(updated), turn_count)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
