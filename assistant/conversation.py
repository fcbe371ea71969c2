"""One conversation of a workspace: asking, correcting and exporting."""

import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from assistant import corrections
from assistant.expression import Operand, Source
from assistant.history import History, Summary
from assistant.report_names import ReportName, expanded
from assistant.turn import Turn
from index.errors import TieoutError
from index.store import Entry

if TYPE_CHECKING:
    from assistant.workspace import Workspace

MAX_QUESTION_LENGTH = 5000  # characters; a question wrapped in a page of instructions is half that
# What pasting brings along: colour codes, odd spaces, control characters and bytes that are no text.
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[^\S\n]|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
ANSWERING = threading.RLock()  # all workspaces share the models, whose tokenizers are not thread-safe


class Conversation:
    """A handle: each call reads and writes the saved state, so any number may point at one conversation.

    Turns are numbered from 0.
    """

    def __init__(self, workspace: "Workspace", history: History, conversation_id: int) -> None:
        self.id = conversation_id
        self._workspace = workspace
        self._history = history

    @property
    def summary(self) -> Summary:
        return self._history.summary(self.id)

    @property
    def title(self) -> str:
        return self.summary.title

    @property
    def turns(self) -> list[Turn]:
        return self._history.turns(self.id)

    @property
    def reports(self) -> list[Entry]:
        """Those that it covers and that are still in the library."""
        entries, ids = {entry.id: entry for entry in self._workspace.reports()}, self.summary.report_ids
        return [entries[each] for each in (entries if ids is None else ids) if each in entries]

    def ask(self, question: str) -> Turn:
        question = checked_question(question)
        return self._change(lambda turns: [*turns, self._workspace._answer(self.reports, turns, question)])[-1]

    def keep(self, turn: Turn) -> None:
        """Adds an answer that is already worked out, such as a key figure, for later questions to build on."""
        self._change(lambda turns: [*turns, turn])

    def suggestions(self) -> list[str]:
        """Follow-ups that can be answered."""
        with ANSWERING:
            return self._workspace._dialogue(self.reports, self.turns).suggestions()

    def swap_operand(self, turn: int, old: Operand | Source, new: Operand) -> list[Turn]:
        """`new` is one of the turn's `runners_up`, or from `Workspace.operand_at`. Returns all turns, recomputed."""
        return self._change(lambda turns: corrections.swap_operand(turns, turn, old, new))

    def edit_formula(self, turn: int, formula: str) -> list[Turn]:
        """`formula` is an edited `Turn.program`. Returns all turns, recomputed."""
        return self._change(lambda turns: corrections.edit_formula(turns, turn, formula))

    def cover(self, reports: Sequence[ReportName] | None) -> None:
        """Chooses the reports for later questions; None is the whole library."""
        self._history.cover(self.id, self._workspace._ids(reports))

    def rename(self, title: str) -> None:
        self._history.rename(self.id, title)

    def delete(self) -> None:
        self._history.delete(self.id)

    def export(self, path: Path | str) -> Path:
        """The ending chooses the format: .xlsx, .md or .html."""
        from assistant.export import export

        return export(self.title, self.turns, expanded(path))

    def _change(self, change: Callable[[list[Turn]], list[Turn]]) -> list[Turn]:
        with ANSWERING:
            before = self.turns
            after = change(list(before))
            self._history.save(self.id, before, after)
        return after


def checked_question(question: str) -> str:
    if len(question) > MAX_QUESTION_LENGTH:
        raise TieoutError(f"The question is longer than {MAX_QUESTION_LENGTH:,} characters; shorten it.")
    question = _UNSEEN.sub(" ", question).strip()
    if not question:
        raise TieoutError('The question is empty; type one, such as "What was revenue?"')
    return question
