"""The left of the screen: the reports, and the saved conversations."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from assistant.workspace import Progress, Workspace
from demo.panels import render
from demo.shelf import PAGE_SIZE, has_words, paged, reports_with
from demo.view import Shelf, Spot, View, anew, covered_by, entries_among, on_same_reports, showing
from index.report import Period
from index.store import Entry, Failure

WHOLE_YEAR = 4
FILTER_FROM = 8  # reports or conversations: fewer are in sight at once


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
            self.cover_listed,
            self.cover_none,
            self.filter_library,
            self.list_reports,
            self.list_conversations,
            self.edit_report,
            self.remove_report,
            self.new_conversation,
            self.open_conversation,
            self.rename_conversation,
            self.delete_conversation,
        )

    def html(self, view: View) -> str:
        entries, shelf = self._workspace.reports(), view.shelf
        saved = [each for each in self._workspace.conversations() if each.turn_count]
        return render(
            "library",
            view=view,
            offer_filter=bool(shelf.words) or max(len(entries), len(saved)) >= FILTER_FROM,
            reports=paged(reports_with(entries, shelf.words), shelf.reports_page),
            covered={entry.id for entry in covered_by(self._workspace, view)},
            locked=list(self._locked),
            conversations=paged(
                [each for each in saved if has_words(each.title, shelf.words)], shelf.conversations_page
            ),
        )

    def add(
        self, view: View, uploads: Sequence[Path], password: str | None = None, progress: Progress | None = None
    ) -> View:
        """Opens a new conversation on the reports. The library takes a copy, so the uploads are deleted."""
        results = self._workspace.add(uploads, password, progress)
        failures = [result for result in results if isinstance(result, Failure)]
        earlier = list(self._locked.values())
        self._locked = {name: path for name, path in self._locked.items() if path not in uploads}
        self._locked |= {failure.path.name: failure.path for failure in failures if failure.needs_password}
        for upload in {*uploads, *earlier} - set(self._locked.values()):
            upload.unlink(missing_ok=True)
        if added := tuple(result.id for result in results if isinstance(result, Entry)):
            place = [entry.id for entry in self._workspace.reports()].index(added[0])
            view = anew(replace(view, shelf=Shelf(reports_page=place // PAGE_SIZE)), reports=added, spot=Spot(added[0]))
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
        return anew(view, reports=(report,), spot=Spot(report))

    def toggle_report(self, view: View, report: str) -> View:
        return self._cover(view, {entry.id for entry in covered_by(self._workspace, view)} ^ {report})

    def cover_listed(self, view: View) -> View:
        """Those that the filter lets through, on every page, and no others."""
        words = view.shelf.words
        return self._cover(
            view, {each.id for each in reports_with(self._workspace.reports(), words)} if words else None
        )

    def cover_none(self, view: View) -> View:
        return self._cover(view, set())

    def filter_library(self, view: View, words: str) -> View:
        return replace(view, shelf=Shelf(words.strip()))

    def list_reports(self, view: View, page: int) -> View:
        return replace(view, shelf=replace(view.shelf, reports_page=page))

    def list_conversations(self, view: View, page: int) -> View:
        return replace(view, shelf=replace(view.shelf, conversations_page=page))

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
        return on_same_reports(self._workspace, view)

    def open_conversation(self, view: View, conversation: int) -> View:
        opened = self._workspace.conversation(conversation)
        turns = opened.turns
        return showing(anew(view, conversation=conversation, reports=opened.summary.report_ids), turns, len(turns) - 1)

    def rename_conversation(self, view: View, conversation: int, title: str) -> View:
        self._workspace.conversation(conversation).rename(title)
        return view

    def delete_conversation(self, view: View, conversation: int) -> View:
        after = self.new_conversation(view) if conversation == view.conversation else view
        self._workspace.conversation(conversation).delete()
        return after

    def _cover(self, view: View, ids: set[str] | None) -> View:
        entries = None if ids is None else entries_among(self._workspace, ids)
        if view.conversation is not None:
            self._workspace.conversation(view.conversation).cover(entries)
        reports = None if entries is None else tuple(entry.id for entry in entries)
        return replace(view, reports=reports, compared=replace(view.compared, cell=None))
