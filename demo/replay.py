"""The replay tab: ConvFinQA conversations turn by turn beside the gold, or a whole file at once."""

import base64
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr

from assistant.benchmarks.convfinqa import Record, load_records
from assistant.benchmarks.convfinqa_replay import Replay
from assistant.workspace import Workspace
from demo.panels import explained, panel, render
from demo.replay_page import marked_page

EXAMPLE = Path(__file__).with_name("sample") / "replay.json"


@dataclass(frozen=True, slots=True)
class Loaded:
    name: str
    records: Sequence[Record]


class ReplayTab:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._loaded = gr.State(Loaded("The example file", load_records(EXAMPLE)))
        with gr.Row(elem_id="replay-controls"):
            self._picker = gr.Dropdown(label="Conversation", show_label=False, container=False, interactive=True)
            self._upload = gr.UploadButton("Load a ConvFinQA file", size="md", scale=0, min_width=190)
            self._run = gr.Button("Run the whole file", variant="primary", size="md", scale=0, min_width=170)
        self._summary = panel("replay-summary")
        self._steps = panel("replay")

    def listen(self, tab: gr.Tab) -> None:
        chosen = [self._loaded, self._picker]
        opening = [*chosen, self._summary]
        for opened in (
            tab.select(self._open, chosen, [self._picker, self._summary], show_progress="hidden"),
            self._upload.upload(self._load, self._upload, opening, show_progress="hidden"),
        ):
            opened.success(self._first_turn, chosen, self._steps, show_progress="minimal")
        self._picker.input(self._first_turn, chosen, self._steps, show_progress="hidden", trigger_mode="always_last")
        self._steps.select(self._go_to_turn, chosen, self._steps, show_progress="hidden")
        self._run.click(self._run_all, self._loaded, self._summary)

    def _open(self, loaded: Loaded, picked: int | None) -> Any:
        return _offer(loaded) if picked is None else gr.skip()

    def _load(self, upload: str) -> tuple[Loaded, gr.Dropdown, str]:
        path = Path(upload)
        try:
            with explained():
                loaded = Loaded(path.name, load_records(path))
        finally:
            path.unlink(missing_ok=True)
        return loaded, *_offer(loaded)

    def _first_turn(self, loaded: Loaded, picked: int | None) -> str:
        return self._turn(loaded.records[picked or 0], 0)

    def _go_to_turn(self, loaded: Loaded, picked: int | None, event: gr.EventData) -> str:
        return self._turn(loaded.records[picked or 0], int(event.arguments["turn"]))

    def _turn(self, record: Record, number: int) -> str:
        with explained():
            results = self._workspace.replay([record]).results
        number = min(max(number, 0), len(results) - 1)
        page = marked_page(record, results[number].turn.sources)
        return render("replay", record=record, results=results, number=number, page=page)

    def _run_all(self, loaded: Loaded, progress: gr.Progress = gr.Progress()) -> str:  # noqa: B008
        with explained():
            run = self._workspace.replay(loaded.records, lambda *done: progress(done, unit="conversations"))
        return render("replay_summary", loaded=loaded, run=run, predictions=_predictions_url(run))


def _offer(loaded: Loaded) -> tuple[gr.Dropdown, str]:
    choices = [(f"{record.id}: {record.questions[0]}", number) for number, record in enumerate(loaded.records)]
    return gr.Dropdown(choices=choices, value=0), render("replay_summary", loaded=loaded, run=None)


def _predictions_url(run: Replay) -> str:
    with tempfile.TemporaryDirectory() as folder:
        content = run.write_predictions(Path(folder, "predictions.json")).read_bytes()
    return f"data:application/json;base64,{base64.b64encode(content).decode()}"
