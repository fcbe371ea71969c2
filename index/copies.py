"""The library's copies of its PDFs, kept in step with its database even if the process is killed.

A copy is marked as unsettled before a change that may leave it without a report, and the next writer deletes it if
that came about. No other copy is ever deleted, so the reports can be read again if the database is lost.
"""

import os
from collections.abc import Callable
from pathlib import Path


class Copies:
    """All but `path` are for the holder of the database's write lock."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._unsettled = folder / "reports", folder / "unsettled"

    def path(self, id: str) -> Path:
        return self.folder / f"{id}.pdf"

    def write(self, id: str, content: bytes) -> None:
        self.folder.mkdir(exist_ok=True)
        if self.path(id).exists():
            return
        self.mark(id)
        draft = self._unsettled / f"{id}.draft"
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path(id))

    def mark(self, id: str) -> None:
        self._unsettled.mkdir(exist_ok=True)
        (self._unsettled / id).touch()

    def settle(self, is_stored: Callable[[str], bool]) -> None:
        for mark in list(self._unsettled.glob("*")):
            if not is_stored(mark.stem):
                self.path(mark.stem).unlink(missing_ok=True)
            mark.unlink()
