"""One user's library and conversations: the single door for the app, the command line and Python.

Wherever a report is asked for, its entry, id, name (in any case, with or without ".pdf") or path will do.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from assistant import corrections
from assistant.conversation import ANSWERING, Conversation, checked_question
from assistant.expression import Operand
from assistant.glossary import Glossary, Term, load_glossary, save_definition
from assistant.history import History, Summary
from assistant.report_names import ReportName, expanded, find_entry, path_meant, pdfs_at
from assistant.turn import Turn
from index.errors import TieoutError
from index.report import Period, Report
from index.store import Entry, Failure, Library, Progress

if TYPE_CHECKING:
    from PIL.Image import Image

    from assistant.benchmarks.convfinqa import Record
    from assistant.benchmarks.convfinqa_replay import Replay
    from assistant.comparison import Comparison
    from assistant.dialogue import Dialogue
    from assistant.models.proposer import Proposer
    from assistant.routing.router import Router
    from index.search import Search


__all__ = ["Conversation", "Progress", "ReportName", "Workspace", "checked_question", "default_home"]


def default_home() -> Path:
    return Path(os.environ.get("TIEOUT_HOME") or user_data_path("tieout", appauthor=False))


class Workspace:
    def __init__(self, home: Path | str | None = None, proposer: "Proposer | None" = None) -> None:
        """`proposer` takes the place of the shipped model."""
        self.home, self.proposer = expanded(home or default_home()), proposer
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise TieoutError(f"Cannot use {self.home}: {error.strerror}; set TIEOUT_HOME to a folder.") from None
        self.glossary_file = self.home / "glossary.toml"
        self._library = Library(self.home / "library")

    def warm_up(self) -> None:
        """Loads the models, so that the first question does not wait for them."""
        with ANSWERING:
            from assistant import dialogue

            dialogue.warm_up()

    def add(
        self,
        paths: Sequence[Path | str] | Path | str,
        password: str | None = None,
        progress: Progress | None = None,
        scheduler: str | None = None,
    ) -> list[Entry | Failure]:
        """Adds PDFs or folders of them, here or on a Dask `scheduler`. One bad file does not stop the others."""
        files: list[Path] = []
        empty: list[Entry | Failure] = []
        for path in map(expanded, [paths] if isinstance(paths, Path | str) else paths):
            found = pdfs_at(path)
            files += found
            if not found:
                empty.append(Failure(path, f"There is no PDF in {path}; name a PDF, or a folder that holds some."))
        return self._library.add(files, password, progress, scheduler) + empty

    def reread(
        self,
        reports: Sequence[ReportName] | ReportName | None = None,
        progress: Progress | None = None,
        scheduler: str | None = None,
    ) -> list[Entry | Failure]:
        """Reads reports again from the library's copies; by default, those that an older reader read."""
        if reports is None:
            reports = [entry for entry in self.reports() if entry.outdated]
        return self._library.reread([self.entry(report).id for report in _several(reports)], progress, scheduler)

    def reports(self) -> list[Entry]:
        return self._library.entries()

    def entry(self, report: ReportName) -> Entry:
        wanted = report.id if isinstance(report, Entry) else str(report)
        return self._library.entry(wanted) or find_entry(self.reports(), wanted)

    def obtain(
        self, reports: Sequence[ReportName], password: str | None = None, progress: Progress | None = None
    ) -> list[Entry]:
        """Like `entry` for each, but a path to a PDF or a folder is added first."""
        entries: list[Entry] = []
        stored = {entry.id: entry for entry in self.reports()}
        for report in reports:
            if entry := stored.get(report.id if isinstance(report, Entry) else str(report)):
                entries.append(entry)
                continue
            path = None if isinstance(report, Entry) else path_meant(list(stored.values()), str(report))
            for result in self.add(path, password, progress) if path else [self.entry(report)]:
                if isinstance(result, Failure):
                    raise TieoutError(result.message)
                entries.append(result)
        return list({entry.id: entry for entry in entries}.values())

    def report(self, report: ReportName) -> Report:
        return self._library.report(self.entry(report).id)

    def rename_report(self, report: ReportName, name: str) -> None:
        self._library.rename(self.entry(report).id, name)

    def remove_report(self, report: ReportName) -> None:
        """Deletes the file's copy and all that was read from it. Saved answers keep what they quoted."""
        self._library.remove(self.entry(report).id)

    def correct_profile(self, report: ReportName, company: str | None = None, period: Period | None = None) -> None:
        """Changes whichever of the two is given."""
        entry = self.entry(report)
        company = entry.profile.company if company is None else company.strip()
        self._library.set_profile(
            entry.id, replace(entry.profile, company=company, period=period or entry.profile.period)
        )

    def page_image(self, report: ReportName, page: int, scale: float = 2) -> "Image":
        """`scale` is pixels per point, and pages count from 1."""
        return self._library.page_image(self.entry(report).id, page, scale)

    def operand_at(self, report: ReportName, page: int, x: float, y: float) -> Operand | None:
        """The figure at a point of a page (in points from its top left), for `Conversation.swap_operand`."""
        return corrections.operand_at(self.report(report), page, x, y)

    def overview(self, report: ReportName) -> list[Turn]:
        """Its key figures and ratios, each traceable like any answer."""
        from assistant.catalogue.companies import Companies
        from assistant.overview import key_figures

        companies = Companies([self.report(report)], self.glossary())
        return [turn for name in companies.reports for turn in key_figures(companies.calculator(name))]

    def suggestions(self, reports: Sequence[ReportName] | None = None) -> list[str]:
        """Opening questions that those reports, or the whole library, can answer."""
        return self.start(reports, save=False).suggestions()

    def compare(
        self,
        metrics: Sequence[str] | str,
        reports: Sequence[ReportName] | ReportName | None = None,
        periods: Sequence[str] | str = (),
        companies: Sequence[str] | str = (),
    ) -> "Comparison":
        """Glossary metrics by company and period. By default: the whole library, and each company's last years."""
        from assistant.comparison import compare

        entries = self.reports() if reports is None else self.obtain(_several(reports))
        metrics, periods, companies = (
            [each] if isinstance(each, str) else each for each in (metrics, periods, companies)
        )
        return compare(metrics, periods, companies, entries, self._library.report, self.glossary())

    def replay(self, records: Sequence["Record"], progress: Callable[[int, int], None] | None = None) -> "Replay":
        """ConvFinQA conversations, which take their turn at the model like any question."""
        with ANSWERING:
            from assistant.benchmarks.convfinqa_replay import replay_records

            return replay_records(records, progress)

    def glossary(self) -> Glossary:
        return load_glossary(self.glossary_file)

    def define(self, definition: str) -> Term:
        """Saves a definition such as "net debt = total debt - cash" for every later question."""
        return save_definition(self.glossary_file, definition)

    def start(self, reports: Sequence[ReportName] | ReportName | None = None, save: bool = True) -> Conversation:
        """A new conversation on those reports; None covers the whole library, and an empty list no report."""
        history = self._history if save else History(None)
        return Conversation(self, history, history.create(self._ids(reports)))

    def conversations(self) -> list[Summary]:
        return self._history.summaries()

    def conversation(self, conversation_id: int) -> Conversation:
        return Conversation(self, self._history, self._history.summary(conversation_id).id)

    @cached_property
    def _history(self) -> History:
        return History(self.home / "conversations.sqlite")

    @cached_property
    def _search(self) -> "Search":
        from index.search import Search

        return Search(self._library)

    def _dialogue(self, entries: Sequence[Entry], turns: Sequence[Turn]) -> "Dialogue":
        return self._dialogue_on(self._router(entries, turns), turns)

    def _answer(self, entries: Sequence[Entry], turns: Sequence[Turn], question: str) -> Turn:
        router = self._router(entries, turns, question)
        return router.clarification() or self._dialogue_on(router, turns).ask(question)

    def _router(self, entries: Sequence[Entry], turns: Sequence[Turn], question: str = "") -> "Router":
        from assistant.routing.router import Router

        return Router(entries, self._library.report, self.glossary(), turns, question)

    def _dialogue_on(self, router: "Router", turns: Sequence[Turn]) -> "Dialogue":
        from assistant.catalogue.companies import Companies
        from assistant.dialogue import Dialogue
        from assistant.routing.anchors import anchored

        reports, glossary = router.reports(), self.glossary()
        return Dialogue(reports, self._search, glossary, anchored(turns, Companies(reports, glossary)), self.proposer)

    def _ids(self, reports: Sequence[ReportName] | ReportName | None) -> list[str] | None:
        if reports is None:
            return None
        return [entry.id for entry in self.obtain(_several(reports))]


def _several(reports: Sequence[ReportName] | ReportName) -> Sequence[ReportName]:
    return [reports] if isinstance(reports, ReportName) else reports
