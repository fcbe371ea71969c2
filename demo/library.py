"""The left of the screen: the reports, and the saved conversations."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from assistant.workspace import Progress, Workspace
from demo.panels import render
from demo.view import Spot, View, covered_by, showing
from index.report import Period
from index.store import Entry, Failure

WHOLE_YEAR = 4


class LibraryArea:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._locked: dict[str, Path] = {}  # uploads that wait for their password, by file name
        self.actions = (
            self.add_sample,
            self.unlock,
            self.discard_locked,
            self.dismiss_failures,
            self.open_report,
            self.toggle_report,
            self.edit_report,
            self.remove_report,
            self.new_conversation,
            self.open_conversation,
            self.rename_conversation,
            self.delete_conversation,
        )

    def html(self, view: View) -> str:
        return render(
            "library",
            view=view,
            reports=self._workspace.reports(),
            covered=[entry.id for entry in covered_by(self._workspace, view)],
            locked=list(self._locked),
            conversations=[saved for saved in self._workspace.conversations() if saved.turn_count],
        )

    def add(
        self, view: View, uploads: Sequence[Path], password: str | None = None, progress: Progress | None = None
    ) -> View:
        """Opens a new conversation on the reports. The library takes a copy, so the uploads are deleted."""
        results = self._workspace.add(uploads, password, progress)
        failures = [result for result in results if isinstance(result, Failure)]
        self._locked |= {failure.path.name: failure.path for failure in failures if failure.needs_password}
        for upload in set(uploads) - {failure.path for failure in failures if failure.needs_password}:
            upload.unlink(missing_ok=True)
            self._locked.pop(upload.name, None)
        if added := tuple(result.id for result in results if isinstance(result, Entry)):
            view = View(reports=added, spot=Spot(added[0]))
        return replace(view, failures=tuple(each.message for each in failures if not each.needs_password))

    def add_sample(self, view: View) -> View:
        from demo.sample import SAMPLE_NAME, write_sample

        with tempfile.TemporaryDirectory() as folder:
            return self.add(view, [write_sample(Path(folder, SAMPLE_NAME))])

    def unlock(self, view: View, name: str, password: str) -> View:
        if name in self._locked:
            view = self.add(view, [self._locked[name]], password)
        if name in self._locked:
            return replace(view, failures=(f"That password does not open {name}; try again.",))
        return view

    def discard_locked(self, view: View, name: str) -> View:
        if upload := self._locked.pop(name, None):
            upload.unlink(missing_ok=True)
        return self.dismiss_failures(view)

    def dismiss_failures(self, view: View) -> View:
        return replace(view, failures=())

    def open_report(self, view: View, report: str) -> View:
        return View(reports=(report,), spot=Spot(report))

    def toggle_report(self, view: View, report: str) -> View:
        covered = [entry.id for entry in covered_by(self._workspace, view)]
        reports = tuple(each for each in covered if each != report) if report in covered else (*covered, report)
        if view.conversation is not None:
            self._workspace.conversation(view.conversation).cover(reports)
        return replace(view, reports=reports)

    def edit_report(self, view: View, report: str, name: str, company: str, quarter: int, year: int = 0) -> View:
        period = self._workspace.entry(report).profile.period
        if year and not (period and (period.fiscal_year, period.quarter or WHOLE_YEAR) == (year, quarter)):
            period = Period(year, year, 12 if quarter == WHOLE_YEAR else 3, quarter)
        self._workspace.rename_report(report, name)
        self._workspace.correct_profile(report, company, period)
        return view

    def remove_report(self, view: View, report: str) -> View:
        self._workspace.remove_report(report)
        return replace(view, spot=None, choice=None) if view.spot and view.spot.report == report else view

    def new_conversation(self, view: View) -> View:
        return View(reports=tuple(entry.id for entry in covered_by(self._workspace, view)), spot=view.spot)

    def open_conversation(self, view: View, conversation: int) -> View:
        opened = self._workspace.conversation(conversation)
        turns = opened.turns
        return showing(View(conversation, opened.summary.report_ids), turns, len(turns) - 1)

    def rename_conversation(self, view: View, conversation: int, title: str) -> View:
        self._workspace.conversation(conversation).rename(title)
        return view

    def delete_conversation(self, view: View, conversation: int) -> View:
        after = self.new_conversation(view) if conversation == view.conversation else view
        self._workspace.conversation(conversation).delete()
        return after
