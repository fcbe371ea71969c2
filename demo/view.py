"""What one browser tab is looking at. The browser keeps it, so it outlives a reload and a restart."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from assistant.expression import Source
from assistant.turn import Turn
from assistant.workspace import Conversation, Workspace
from index.errors import TieoutError
from index.report import Box
from index.store import Entry


@dataclass(frozen=True, slots=True)
class Spot:
    """A page of a report, and what is highlighted on it."""

    report: str
    page: int = 1
    bbox: Box | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    """The source of an answer that the user is checking, and may replace."""

    turn: int
    source: int  # index into Turn.sources


@dataclass(frozen=True, slots=True)
class Shelf:
    """The part of the library that is listed. Pages count from 0."""

    words: str = ""
    reports_page: int = 0
    conversations_page: int = 0


@dataclass(frozen=True, slots=True)
class Compared:
    """What is, or was last, compared, as it was typed."""

    metrics: str = "revenue, operating margin, net income, free cash flow"
    periods: str = ""
    cell: tuple[int, int] | None = None  # the row and column whose working is open


@dataclass(frozen=True, slots=True)
class View:
    conversation: int | None = None  # a conversation is saved with its first question
    reports: tuple[str, ...] | None = None  # those that it will cover until then; None is the whole library
    spot: Spot | None = None
    choice: Choice | None = None
    failures: tuple[str, ...] = ()  # of the last upload
    shelf: Shelf = Shelf()
    finding: str = ""  # words sought in the report on show
    comparing: bool = False
    compared: Compared = Compared()


_FORMAT = TypeAdapter(View)


def to_browser(workspace: Workspace, view: View) -> Any:
    return _FORMAT.dump_python(view, mode="json") | {"home": workspace.home.name}


def from_browser(workspace: Workspace, stored: Any) -> View:
    """Forgets a view that another login left in this browser, and a conversation that has since been deleted."""
    try:
        view = _FORMAT.validate_python(stored)
    except ValidationError:
        return View()
    if stored.get("home", workspace.home.name) != workspace.home.name:
        return View()
    try:
        if view.conversation is not None:
            workspace.conversation(view.conversation)
    except TieoutError:
        return View(reports=view.reports)
    return view


def anew(view: View, **fields: Any) -> View:
    """Leaves the conversation, but keeps the user's place in the library and their choice of metrics."""
    return View(shelf=view.shelf, compared=replace(view.compared, cell=None), **fields)


def on_same_reports(workspace: Workspace, view: View) -> View:
    return anew(view, reports=covered_ids(workspace, view), spot=view.spot and replace(view.spot, bbox=None))


def turns_in(workspace: Workspace, view: View) -> list[Turn]:
    return [] if view.conversation is None else workspace.conversation(view.conversation).turns


def covered_ids(workspace: Workspace, view: View) -> tuple[str, ...] | None:
    """None is the whole library."""
    return view.reports if view.conversation is None else workspace.conversation(view.conversation).summary.report_ids


def covered_by(workspace: Workspace, view: View) -> list[Entry]:
    return entries_among(workspace, covered_ids(workspace, view))


def entries_among(workspace: Workspace, ids: Iterable[str] | None) -> list[Entry]:
    """The workspace is given entries, never text from the browser, which it could take for a path on the server."""
    wanted = None if ids is None else set(ids)
    return [entry for entry in workspace.reports() if wanted is None or entry.id in wanted]


def conversation_for(workspace: Workspace, view: View) -> Conversation:
    """The one that is open, else a new one."""
    if view.conversation is None:
        return workspace.start(None if view.reports is None else covered_by(workspace, view))
    return workspace.conversation(view.conversation)


def spot_of(source: Source) -> Spot:
    return Spot(source.report_id, source.page, source.bbox)


def showing(view: View, turns: list[Turn], turn: int, source: int = 0) -> View:
    """Opens the page at a source of that answer, if it has one."""
    sources = turns[turn].sources if 0 <= turn < len(turns) else ()
    if not 0 <= source < len(sources):
        return replace(view, choice=None)
    return replace(view, spot=spot_of(sources[source]), choice=Choice(turn, source), finding="")
