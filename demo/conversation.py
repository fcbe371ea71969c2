"""The middle of the screen: questions and answers, or a report's key figures until the first question."""

from dataclasses import replace

from assistant.workspace import Conversation, Workspace
from demo.panels import render
from demo.view import View, covered_by, showing, turns_in
from index.store import Entry

DOUBTFUL_BELOW = 0.7  # the model then gives other readings a real chance, which the reader should be told


class ConversationArea:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.actions = (self.start_from_key_figure, self.edit_formula)

    def heading(self, view: View) -> str:
        title = "" if view.conversation is None else self._workspace.conversation(view.conversation).title
        return render("heading", view=view, title=title, covered=covered_by(self._workspace, view))

    def html(self, view: View, pending: str = "") -> str:
        """`pending` is a question that is still being answered."""
        return render(
            "conversation",
            view=view,
            turns=turns_in(self._workspace, view),
            pending=pending,
            covered=covered_by(self._workspace, view),
            library_is_empty=not self._workspace.reports(),
            doubtful_below=DOUBTFUL_BELOW,
        )

    def overview(self, view: View, waiting: bool = False) -> str:
        """While `waiting`, only the frame: the figures may have to wait for the models to load."""
        entry = self._opened_report(view)
        if entry is None:
            return ""
        return render("overview", entry=entry, figures=None if waiting else self._workspace.overview(entry))

    def suggestions(self, view: View) -> str:
        if view.conversation is not None:
            return render("suggestions", questions=self._workspace.conversation(view.conversation).suggestions())
        covered = covered_by(self._workspace, view)
        return render("suggestions", questions=self._workspace.suggestions(covered) if covered else [])

    def ask(self, view: View, question: str) -> View:
        conversation = self._current(view)
        try:
            conversation.ask(question)
        finally:
            if not conversation.summary.turn_count:
                conversation.delete()
        return _at_latest_answer(view, conversation)

    def start_from_key_figure(self, view: View, report: str, number: int) -> View:
        conversation = self._current(view)
        conversation.keep(self._workspace.overview(report)[number])
        return _at_latest_answer(view, conversation)

    def edit_formula(self, view: View, conversation: int, turn: int, formula: str) -> View:
        return showing(view, self._workspace.conversation(conversation).edit_formula(turn, formula), turn)

    def _current(self, view: View) -> Conversation:
        if view.conversation is None:
            return self._workspace.start(covered_by(self._workspace, view))
        return self._workspace.conversation(view.conversation)

    def _opened_report(self, view: View) -> Entry | None:
        covered = covered_by(self._workspace, view) if view.conversation is None else []
        on_show = [entry for entry in covered if view.spot and entry.id == view.spot.report]
        return next(iter(on_show or covered), None)


def _at_latest_answer(view: View, conversation: Conversation) -> View:
    turns = conversation.turns
    view = replace(
        view, conversation=conversation.id, spot=view.spot and replace(view.spot, bbox=None), choice=None, failures=()
    )
    # A highlighted figure beside "not found" would pass for the answer.
    return view if turns[-1].kind in ("clarify", "not_found") else showing(view, turns, len(turns) - 1)
