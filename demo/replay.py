"""The replay tab: a benchmark's conversations or problems one by one beside the gold, or a whole file at once."""

import shutil
from functools import cache
from typing import Any

import gradio as gr

from assistant.benchmarks.finchain_replay import solve_all
from assistant.benchmarks.misses import parts
from demo.desk import Desks
from demo.panels import explained, panel, render
from demo.replay_file import Loaded, ReplayFile
from demo.uploads import LARGEST_UPLOAD, TOO_LARGE
from index.errors import TieoutError

TITLE_LENGTH = 160  # characters of a question in the list


class ReplayTab:
    def __init__(self, desks: Desks) -> None:
        self._desks, self._file_of = desks, cache(ReplayFile)
        with gr.Row(elem_id="replay-controls"):
            self._picker = gr.Dropdown(label="Conversation", show_label=False, container=False, interactive=True)
            loading = render("replay_upload", parts=parts(), largest=LARGEST_UPLOAD, too_large=TOO_LARGE)
            self._upload = panel("replay-upload", loading, script="upload.js")
            self._run = gr.Button("Run the whole file", variant="primary", size="md", scale=0, min_width=170)
        self._summary = panel("replay-summary")
        self._steps = panel("replay")

    def listen(self, tab: gr.Tab) -> None:
        picker, opening = self._picker, [self._picker, self._summary]
        for opened in (
            tab.select(self._open, picker, opening, show_progress="hidden"),
            self._upload.upload(self._load, None, opening, show_progress="hidden"),
            self._summary.apply(self._forget, None, opening, show_progress="hidden"),
        ):
            opened.success(self._first_turn, picker, self._steps, show_progress="minimal")
        picker.input(self._first_turn, picker, self._steps, show_progress="hidden", trigger_mode="always_last")
        self._steps.select(self._go_to_turn, picker, self._steps, show_progress="hidden")
        self._run.click(self._run_all, None, self._summary)

    def _file(self, request: gr.Request) -> ReplayFile:
        return self._file_of(self._desks.of(request).workspace)

    def _open(self, picked: int | None, request: gr.Request) -> Any:
        return _offer(self._file(request).loaded) if picked is None else gr.skip()

    def _load(self, event: gr.EventData, request: gr.Request) -> tuple[gr.Dropdown, str]:
        file, uploads = self._file(request), self._desks.of(request).uploads.claim(event.tickets)
        try:
            with explained():
                if len(uploads) != 1:
                    raise TieoutError(str(next(iter(event.failures), "Load one file at a time.")))
                file.load(uploads[0])
        finally:
            for upload in uploads:
                shutil.rmtree(upload.parent, ignore_errors=True)
        return _offer(file.loaded)

    def _forget(self, request: gr.Request) -> tuple[gr.Dropdown, str]:
        self._file(request).forget()
        return _offer(self._file(request).loaded)

    def _first_turn(self, picked: int | None, request: gr.Request) -> str:
        return _shown(self._file(request), picked or 0, 0)

    def _go_to_turn(self, picked: int | None, event: gr.EventData, request: gr.Request) -> str:
        return _shown(self._file(request), picked or 0, int(event.arguments["turn"]))

    def _run_all(self, request: gr.Request, progress: gr.Progress = gr.Progress()) -> str:  # noqa: B008
        file = self._file(request)
        unit = "conversations" if file.loaded.records else "problems"
        with explained():
            file.run_all(lambda *done: progress(done, unit=unit))
        return _summary(file.loaded)


def _shown(file: ReplayFile, picked: int, turn: int) -> str:
    loaded = file.loaded
    with explained():
        if picked >= len(loaded.records or loaded.problems):
            raise TieoutError("Another file has been loaded in another window; reload this one.")
        if loaded.problems:
            (solved,) = solve_all([loaded.problems[picked]], file.workspace)
            return render("replay_problem", parts=parts(), solved=solved)
        results = file.workspace.replay([loaded.records[picked]]).results
        return render("replay", parts=parts(), results=results, number=min(max(turn, 0), len(results) - 1))


def _offer(loaded: Loaded) -> tuple[gr.Dropdown, str]:
    choices = [(f"{at + 1}. {title[:TITLE_LENGTH]}", at) for at, title in enumerate(loaded.titles)]
    return gr.Dropdown(choices=choices, value=0), _summary(loaded)


def _summary(loaded: Loaded) -> str:
    return render("replay_summary", parts=parts(), loaded=loaded)
