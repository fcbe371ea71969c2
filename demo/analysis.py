"""The main tab: lays out library, conversation and page, and joins their events to their actions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import gradio as gr
from pydantic import ValidationError, validate_call

from assistant.workspace import Workspace, checked_question
from demo.conversation import ConversationArea
from demo.library import LibraryArea
from demo.page import PageArea
from demo.panels import explained, panel
from demo.view import View, from_browser, to_browser
from index.errors import TieoutError

Updates = dict[Any, Any]  # new values, by component
QUIET: dict[str, Any] = {"show_progress": "hidden", "concurrency_limit": None}


class AnalysisTab:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._library, self._page = LibraryArea(workspace), PageArea(workspace)
        self._conversation = ConversationArea(workspace)
        actions: tuple[Callable[..., View], ...] = (
            *self._library.actions,
            *self._conversation.actions,
            *self._page.actions,
            *self._page.looks,
        )
        self._actions = {action.__name__: validate_call(action) for action in actions}
        self._lay_out()

    def _lay_out(self) -> None:
        # The key is named for the data folder, because ids mean nothing in another. The view holds no secret.
        self._view = gr.BrowserState({}, storage_key=f"tieout {self._workspace.home}", secret="tieout")
        with gr.Row(elem_id="areas"):
            with gr.Column(elem_id="library-area", min_width=0):
                self._upload = gr.File(label="Add reports", show_label=False, file_count="multiple", elem_id="upload")
                self._reports = panel("library")
            with gr.Column(elem_id="conversation-area", min_width=0):
                self._heading = panel("heading")
                with gr.Column(elem_id="thread", min_width=0):
                    self._overview = panel("overview")
                    self._turns = panel("conversation")
                self._suggestions = panel("suggestions")
                self._question = gr.Textbox(
                    label="Question",
                    show_label=False,
                    placeholder="Ask about a figure, then build on it",
                    submit_btn="Ask",
                    max_lines=6,
                    autofocus=True,
                    elem_id="question",
                )
            with gr.Column(elem_id="page-area", min_width=0):
                self._picture = panel("page")

    def listen(self, app: gr.Blocks) -> None:
        view, late = self._view, [self._overview, self._suggestions]
        panels = [self._reports, self._heading, self._turns, self._picture, *late]
        screen = [view, self._question, *panels]
        acts, looks, asks = ([getattr(each, event) for each in panels] for event in ("apply", "select", "submit"))
        changes = [
            app.load(self._restore, view, screen, **QUIET),
            gr.on(acts, self._act, view, screen, **QUIET),
            gr.on(asks, self._ask_offered, view, screen, **QUIET),
            self._question.submit(self._ask_typed, [view, self._question], screen, **QUIET),
            self._upload.upload(
                self._add, [view, self._upload], [*screen, self._upload], show_progress_on=self._upload
            ),
        ]
        for change in changes:
            change.then(self._finish, view, late, trigger_mode="always_last", **QUIET)
        # Looking at a page changes nothing else, so it skips the queue and redraws one panel.
        gr.on(looks, self._look, view, [view, self._picture], queue=False, trigger_mode="always_last", **QUIET)

    def _restore(self, stored: Any) -> Updates:
        with suppress(TieoutError):
            return self._draw(from_browser(self._workspace, stored))
        with explained():  # a damaged conversation must not leave every reload blank
            return self._draw(View())

    def _act(self, stored: Any, event: gr.EventData) -> Updates:
        with explained():
            return self._draw(self._perform(stored, event))

    def _look(self, stored: Any, event: gr.EventData) -> tuple[Any, str]:
        with explained():
            view = self._perform(stored, event)
            return to_browser(view), self._page.html(view)

    def _ask_offered(self, stored: Any, event: gr.EventData) -> Iterator[Updates]:
        yield from self._ask(stored, str(event.name), {})

    def _ask_typed(self, stored: Any, question: str) -> Iterator[Updates]:
        yield from self._ask(stored, question, {self._question: ""})

    def _ask(self, stored: Any, question: str, on_accepting: Updates) -> Iterator[Updates]:
        with explained():
            view, question = from_browser(self._workspace, stored), checked_question(question)
            waiting = self._conversation.html(view, pending=question)
            yield {self._turns: waiting, self._overview: "", self._suggestions: "", **on_accepting}
            try:
                yield self._draw(self._conversation.ask(view, question))
            except TieoutError:
                yield self._draw(view) | {self._question: question}
                raise

    def _add(self, stored: Any, uploads: list[str], progress: gr.Progress = gr.Progress()) -> Updates:  # noqa: B008
        def report_progress(name: str, done: int, pages: int) -> None:
            progress((done, pages), desc=name, unit="pages")

        progress(0, desc="Reading")
        with explained():
            view = from_browser(self._workspace, stored)
            view = self._library.add(view, [Path(upload) for upload in uploads], progress=report_progress)
            return self._draw(view) | {self._upload: None}

    def _perform(self, stored: Any, event: gr.EventData) -> View:
        try:
            return self._actions[event.name](from_browser(self._workspace, stored), **event.arguments)
        except ValidationError as error:
            fault = error.errors()[0]
            raise TieoutError(f"The {fault['loc'][0]} is not valid ({fault['msg'].lower()}); correct it.") from None

    def _draw(self, view: View) -> Updates:
        return {
            self._view: to_browser(view),
            self._reports: self._library.html(view),
            self._heading: self._conversation.heading(view),
            self._overview: self._conversation.overview(view, waiting=True),
            self._turns: self._conversation.html(view),
            self._suggestions: "",
            self._picture: self._page.html(view),
        }

    def _finish(self, stored: Any) -> tuple[str, str]:
        """Draws what needs the models, once the rest is on the screen."""
        with explained():
            view = from_browser(self._workspace, stored)
            return self._conversation.overview(view), self._conversation.suggestions(view)
