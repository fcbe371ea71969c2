"""What one browser tab is looking at. The browser keeps it, so it outlives a reload and a restart."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from assistant.expression import Source
from assistant.turn import Turn
from assistant.workspace import Workspace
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
class View:
    conversation: int | None = None  # a conversation is saved with its first question
    reports: tuple[str, ...] | None = None  # those that it will cover until then; None is the whole library
    spot: Spot | None = None
    choice: Choice | None = None
    failures: tuple[str, ...] = ()  # of the last upload


_FORMAT = TypeAdapter(View)


def to_browser(view: View) -> Any:
    return _FORMAT.dump_python(view, mode="json")


def from_browser(workspace: Workspace, stored: Any) -> View:
    """Forgets a conversation that has since been deleted, here or elsewhere."""
    try:
        view = _FORMAT.validate_python(stored)
    except ValidationError:
        return View()
    if view.conversation is None or any(saved.id == view.conversation for saved in workspace.conversations()):
        return view
    return View(reports=view.reports)


def turns_in(workspace: Workspace, view: View) -> list[Turn]:
    return [] if view.conversation is None else workspace.conversation(view.conversation).turns


def covered_by(workspace: Workspace, view: View) -> list[Entry]:
    if view.conversation is not None:
        return workspace.conversation(view.conversation).reports
    return [entry for entry in workspace.reports() if view.reports is None or entry.id in view.reports]


def spot_of(source: Source) -> Spot:
    return Spot(source.report_id, source.page, source.bbox)


def showing(view: View, turns: list[Turn], turn: int, source: int = 0) -> View:
    """Opens the page at a source of that answer, if it has one."""
    sources = turns[turn].sources if 0 <= turn < len(turns) else ()
    if not 0 <= source < len(sources):
        return replace(view, choice=None)
    return replace(view, spot=spot_of(sources[source]), choice=Choice(turn, source))
