"""The middle of the screen: questions and answers, or a report's key figures until the first question."""

from dataclasses import replace

from assistant.explain import answer, describe
from assistant.moves import LOOKUP
from assistant.workspace import Conversation, Workspace
from demo.page import highlighted_figure
from demo.panels import render
from demo.view import Spot, View, anew, conversation_for, covered_by, showing, turns_in
from index.errors import TieoutError
from index.store import Entry

DOUBTFUL_BELOW = 0.7  # the model then gives other readings a real chance, which the reader should be told
REPORTS_NAMED = 4  # more are only counted
PRIVATE, SHARED = "It stays on this computer.", "No other login can see it."


class ConversationArea:
    def __init__(self, workspace: Workspace, shared: bool, sends_out: bool) -> None:
        """`sends_out` is whether an outside model answers."""
        self._workspace, self._shared, self._sends_out = workspace, shared, sends_out
        self.actions = (self.show_key_figures, self.start_from_key_figure, self.keep_highlighted, self.edit_formula)

    def heading(self, view: View) -> str:
        title = "" if view.conversation is None else self._workspace.conversation(view.conversation).title
        covered = covered_by(self._workspace, view)
        return render("heading", view=view, title=title, covered=covered, most_named=REPORTS_NAMED)

    def html(self, view: View, pending: str = "") -> str:
        """`pending` is a question that is still being answered."""
        return render(
            "conversation",
            view=view,
            turns=turns_in(self._workspace, view),
            pending=pending,
            covered={entry.id for entry in covered_by(self._workspace, view)},
            names={entry.id: entry.name for entry in self._workspace.reports()},
            has_overview=bool(self._opened_report(view)),
            privacy="" if self._sends_out else SHARED if self._shared else PRIVATE,
            doubtful_below=DOUBTFUL_BELOW,
        )

    def overview(self, view: View, waiting: bool = False) -> str:
        """While `waiting`, only the frame: the figures may have to wait for the models to load."""
        entry = self._opened_report(view)
        if entry is None:
            return ""
        covered = covered_by(self._workspace, view)
        figures = None if waiting else self._workspace.overview(entry)
        return render(
            "overview", entry=entry, figures=figures, choices=covered if len(covered) <= REPORTS_NAMED else []
        )

    def suggestions(self, view: View) -> str:
        if view.conversation is not None:
            if self._sends_out:  # each follow-up would be tried on it, at the user's expense
                return ""
            return render("suggestions", questions=self._workspace.conversation(view.conversation).suggestions())
        covered = covered_by(self._workspace, view)
        questions = self._workspace.suggestions(covered) if covered and not view.comparing else []
        return render("suggestions", questions=questions)

    def ask(self, view: View, question: str) -> View:
        conversation = conversation_for(self._workspace, view)
        try:
            conversation.ask(question)
        finally:
            if not conversation.summary.turn_count:
                conversation.delete()
        return _at_latest_answer(view, conversation)

    def show_key_figures(self, view: View, report: str) -> View:
        return replace(view, spot=Spot(report))

    def keep_highlighted(self, view: View) -> View:
        """For a figure that the user found on the page, so that later questions can build on it."""
        figure = highlighted_figure(self._workspace, view)
        if figure is None:
            raise TieoutError("No figure is highlighted; click one on the page.")
        conversation = conversation_for(self._workspace, view)
        conversation.keep(replace(answer(describe(figure), figure), confidence=1.0, move=LOOKUP))
        return _at_latest_answer(view, conversation)

    def start_from_key_figure(self, view: View, report: str, number: int) -> View:
        conversation = conversation_for(self._workspace, view)
        conversation.keep(self._workspace.overview(report)[number])
        return _at_latest_answer(view, conversation)

    def edit_formula(self, view: View, conversation: int, turn: int, formula: str) -> View:
        return showing(view, self._workspace.conversation(conversation).edit_formula(turn, formula), turn)

    def _opened_report(self, view: View) -> Entry | None:
        covered = covered_by(self._workspace, view) if view.conversation is None and not view.comparing else []
        on_show = [entry for entry in covered if view.spot and entry.id == view.spot.report]
        return next(iter(on_show or (covered if len(covered) <= REPORTS_NAMED else [])), None)


def _at_latest_answer(view: View, conversation: Conversation) -> View:
    turns = conversation.turns
    view = anew(
        view, conversation=conversation.id, reports=view.reports, spot=view.spot and replace(view.spot, bbox=None)
    )
    # A highlighted figure beside "not found" would pass for the answer.
    return view if turns[-1].kind in ("clarify", "not_found") else showing(view, turns, len(turns) - 1)
