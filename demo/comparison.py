"""The middle of the screen while comparing: chosen metrics by company and period."""

import hashlib
import re
import threading
from collections import OrderedDict
from dataclasses import replace

from assistant.comparison import Comparison
from assistant.turn import Turn
from assistant.workspace import Workspace
from demo.panels import render
from demo.view import Compared, View, anew, conversation_for, covered_by, on_same_reports, showing, spot_of
from index.errors import TieoutError

COMPARISONS_KEPT = 8  # more than one person has tabs comparing
_BETWEEN_ITEMS = re.compile(r";|,(?![^()]*\))(?!\d{3}\b)")  # not the commas in "max(a, b)" or "1,000"


class ComparisonArea:
    """A comparison is kept once made, so that a click on a cell is instant and an export is the table on show."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._kept: OrderedDict[str, Comparison] = OrderedDict()
        self._keeping = threading.Lock()
        self.actions = (self.start_comparing, self.compare, self.open_cell, self.start_from_cell)

    def table(self, view: View, waiting: bool = False) -> str:
        """While `waiting`, the figures are drawn only if they are at hand."""
        if not view.comparing:
            return ""
        key = self._key(view)
        try:
            comparison, problem = self._kept.get(key) if waiting else self._made(view), ""
        except TieoutError as error:
            comparison, problem = None, str(error)
        return render("comparison", comparison=comparison, problem=problem, key=key)

    def working(self, view: View) -> str:
        """Of the cell that is open."""
        found = self._cell(view, self._kept.get(self._key(view))) if view.comparing else None
        return render("compared_cell", turn=found, cell=view.compared.cell) if found else ""

    def kept(self, key: str) -> Comparison:
        if comparison := self._kept.get(key):
            return comparison
        raise TieoutError("There is no such comparison any more; press Compare again.")

    def start_comparing(self, view: View) -> View:
        view = on_same_reports(self._workspace, view)
        return self.compare(view, view.compared.metrics, view.compared.periods)

    def compare(self, view: View, metrics: str, periods: str) -> View:
        view = replace(view, comparing=True, compared=Compared(metrics, periods))
        with self._keeping:
            self._kept.pop(self._key(view), None)  # the glossary may have changed
        return view

    def open_cell(self, view: View, row: int, column: int) -> View:
        view = replace(view, compared=replace(view.compared, cell=(row, column)), finding="")
        turn = self._cell(view, self._made(view))
        return replace(view, spot=spot_of(turn.sources[0])) if turn and turn.sources else view

    def start_from_cell(self, view: View) -> View:
        turn = self._cell(view, self._made(view))
        if turn is None:
            raise TieoutError("That figure is no longer in the table; click one again.")
        conversation = conversation_for(self._workspace, view)
        conversation.keep(turn)
        return showing(anew(view, conversation=conversation.id, reports=view.reports), [turn], 0)

    def _key(self, view: View) -> str:
        asked = (view.compared.metrics, view.compared.periods, covered_by(self._workspace, view))
        return hashlib.sha256(repr(asked).encode()).hexdigest()[:16]

    def _made(self, view: View) -> Comparison:
        key, covered = self._key(view), covered_by(self._workspace, view)
        if not covered:
            raise TieoutError("Tick the reports to compare.")
        asked = view.compared
        comparison = self._kept.get(key) or self._workspace.compare(
            _items(asked.metrics), covered, _items(asked.periods)
        )
        with self._keeping:
            self._kept[key] = comparison
            self._kept.move_to_end(key)
            if len(self._kept) > COMPARISONS_KEPT:
                self._kept.popitem(last=False)
        return comparison

    @staticmethod
    def _cell(view: View, comparison: Comparison | None) -> Turn | None:
        if comparison is None or view.compared.cell is None:
            return None
        row, column = view.compared.cell
        in_table = 0 <= row < len(comparison.rows) and 0 <= column < len(comparison.periods)
        return comparison.rows[row].cells[column] if in_table else None


def _items(text: str) -> list[str]:
    return [item.strip() for item in _BETWEEN_ITEMS.split(text) if item.strip()]
