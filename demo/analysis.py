"""The main tab: lays out library, conversation and page, and joins their events to their actions."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import gradio as gr

from assistant.workspace import checked_question
from demo.desk import Desk, Desks
from demo.panels import explained, panel, render
from demo.uploads import LARGEST_UPLOAD, TOO_LARGE, Reading
from demo.view import View, from_browser, to_browser
from index.errors import TieoutError

Updates = dict[Any, Any]  # new values, by component
QUIET: dict[str, Any] = {"show_progress": "hidden", "concurrency_limit": None}


class AnalysisTab:
    def __init__(self, desks: Desks) -> None:
        self._desks = desks
        # The key is named for the data folder, because ids mean nothing in another. The view holds no secret.
        self._view = gr.BrowserState({}, storage_key=f"tieout {desks.workspace.home}", secret="tieout")
        with gr.Row(elem_id="areas"):
            with gr.Column(elem_id="library-area", min_width=0):
                drop_zone = render("upload", largest=LARGEST_UPLOAD, too_large=TOO_LARGE)
                self._upload = panel("upload", drop_zone, script="upload.js")
                self._progress = panel("progress")
                self._reports = panel("library")
            with gr.Column(elem_id="conversation-area", min_width=0):
                self._heading = panel("heading")
                with gr.Column(elem_id="thread", min_width=0):
                    self._overview = panel("overview")
                    self._turns = panel("conversation")
                    self._table = panel("comparison")
                self._cell = panel("compared-cell")
                self._suggestions = panel("suggestions")
                if desks.notice:
                    panel("outside", render("outside", notice=desks.notice))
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
        self._late = [self._overview, self._suggestions, self._table, self._cell]

    def listen(self, app: gr.Blocks) -> None:
        view, late = self._view, self._late
        panels = [self._reports, self._heading, self._turns, self._picture, *late]
        screen = [view, self._question, *panels]
        acts, looks, asks = ([getattr(each, event) for each in panels] for event in ("apply", "select", "submit"))
        changes = [
            app.load(self._restore, view, screen, **QUIET),
            gr.on(acts, self._act, view, screen, **QUIET),
            gr.on(asks, self._ask_offered, view, screen, **QUIET),
            self._question.submit(self._ask_typed, [view, self._question], screen, **QUIET),
            self._upload.upload(self._add, view, [*screen, self._progress], trigger_mode="multiple", **QUIET),
        ]
        for change in changes:
            change.then(self._finish, view, late, trigger_mode="always_last", **QUIET)
        # Looking at a page or through the library changes nothing else, so it skips the queue and redraws little.
        looked_at = [view, self._picture, self._reports, self._cell]
        gr.on(looks, self._look, view, looked_at, queue=False, trigger_mode="always_last", **QUIET)

    def _restore(self, stored: Any, request: gr.Request) -> Updates:
        with suppress(TieoutError):
            return self._draw(*self._resume(stored, request))
        with explained():  # a damaged conversation must not leave every reload blank
            return self._draw(self._desks.of(request), View())

    def _act(self, stored: Any, event: gr.EventData, request: gr.Request) -> Updates:
        with explained():
            desk, view = self._resume(stored, request)
            return self._draw(desk, desk.perform(event.name, view, event.arguments))

    def _look(self, stored: Any, event: gr.EventData, request: gr.Request) -> Updates:
        with explained():
            desk, view = self._resume(stored, request)
            view = desk.perform(event.name, view, event.arguments)
            updates: Updates = {self._view: to_browser(desk.workspace, view)}
            if event.in_library:
                return updates | {self._reports: desk.library.html(view)}
            return updates | {self._picture: desk.page.html(view), self._cell: desk.comparison.working(view)}

    def _ask_offered(self, stored: Any, event: gr.EventData, request: gr.Request) -> Iterator[Updates]:
        yield from self._ask(stored, request, str(event.name), {})

    def _ask_typed(self, stored: Any, question: str, request: gr.Request) -> Iterator[Updates]:
        emptied: Updates = {self._question: ""}
        yield from self._ask(stored, request, question, emptied) if question.strip() else [emptied]

    def _ask(self, stored: Any, request: gr.Request, question: str, on_accepting: Updates) -> Iterator[Updates]:
        with explained():
            (desk, view), question = self._resume(stored, request), checked_question(question)
            waiting = desk.conversation.html(view, pending=question)
            yield {self._turns: waiting, **dict.fromkeys(self._late, ""), **on_accepting}
            try:
                yield self._draw(desk, desk.conversation.ask(view, question))
            except TieoutError:
                yield self._draw(desk, view) | {self._question: question}
                raise

    def _add(self, stored: Any, event: gr.EventData, request: gr.Request) -> Iterator[Updates]:
        with explained():
            desk, view = self._resume(stored, request)
            files = desk.uploads.claim(event.tickets)
            reading = Reading(files, lambda progress: desk.library.add(view, files, progress=progress))
            for stage in reading.stages():
                yield {self._progress: render("progress", stage=stage)}
            yield {self._progress: ""}
            after = reading.result()
            yield self._draw(desk, replace(after, failures=(*map(str, event.failures), *after.failures)))

    def _finish(self, stored: Any, request: gr.Request) -> Updates:
        """Draws what needs the models or many reports, once the rest is on the screen."""
        with explained():
            desk, view = self._resume(stored, request)
            return {
                self._overview: desk.conversation.overview(view),
                self._suggestions: desk.conversation.suggestions(view),
                self._table: desk.comparison.table(view),
                self._cell: desk.comparison.working(view),
            }

    def _resume(self, stored: Any, request: gr.Request) -> tuple[Desk, View]:
        desk = self._desks.of(request)
        return desk, from_browser(desk.workspace, stored)

    def _draw(self, desk: Desk, view: View) -> Updates:
        return {
            self._view: to_browser(desk.workspace, view),
            self._reports: desk.library.html(view),
            self._heading: desk.conversation.heading(view),
            self._overview: desk.conversation.overview(view, waiting=True),
            self._turns: desk.conversation.html(view),
            self._suggestions: "",
            self._table: desk.comparison.table(view, waiting=True),
            self._cell: desk.comparison.working(view),
            self._picture: desk.page.html(view),
        }
