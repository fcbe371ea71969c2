"""Builds the app and serves it on this computer only."""

import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress

import gradio as gr

from assistant.workspace import Workspace
from demo.analysis import AnalysisTab
from demo.downloads import export_route
from demo.guard import GUARDS, HOST
from demo.panels import STATIC, panel, render
from demo.replay import ReplayTab
from demo.theme import theme
from index.errors import TieoutError

MAX_UPLOAD = "300mb"  # above ConvFinQA's largest file, and several times the largest annual reports


def build(workspace: Workspace) -> gr.Blocks:
    with gr.Blocks(title="tieout", analytics_enabled=False, fill_width=True) as app:
        panel("masthead", render("masthead"))
        with gr.Tabs(elem_id="tabs"):
            with gr.Tab("Reports"):
                AnalysisTab(workspace).listen(app)
            with gr.Tab("Replay", elem_id="replay-tab") as tab:
                ReplayTab(workspace).listen(tab)
    return app


def serve(port: int | None = None, workspace: Workspace | None = None) -> None:
    """Runs until interrupted. With no port, it takes the first free one from 7860."""
    workspace = workspace or Workspace()
    # Gradio's default is a folder that all users share and that nothing empties.
    with tempfile.TemporaryDirectory(prefix="tieout-uploads-") as uploads:
        os.environ.update(GRADIO_TEMP_DIR=uploads, GRADIO_ANALYTICS_ENABLED="False")
        app = build(workspace)
        url = _launch(app, workspace, port)
        print(f"tieout is running at {url} (Ctrl+C stops it)", file=sys.stderr, flush=True)
        threading.Thread(target=_warm_up, args=[workspace], daemon=True).start()
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the uploads are deleted then too
        with suppress(KeyboardInterrupt):
            while app.is_running:
                time.sleep(1)
        app.close(verbose=False)


def _launch(app: gr.Blocks, workspace: Workspace, port: int | None) -> str:
    try:
        _, url, _ = app.launch(
            server_name=HOST,
            server_port=port,
            share=False,
            quiet=True,
            prevent_thread_lock=True,
            run_history=False,
            enable_monitoring=False,
            mcp_server=False,
            ssr_mode=False,
            footer_links=[],
            max_file_size=MAX_UPLOAD,
            theme=theme(),
            css_paths=sorted(STATIC.glob("*.css")),
            js=(STATIC / "window.js").read_text(encoding="utf-8"),
            favicon_path=STATIC / "icon.svg",
            app_kwargs={"middleware": GUARDS, "routes": [export_route(workspace)]},
        )
    except OSError:
        raise TieoutError(f"Cannot listen on port {port or 7860}; choose a free one with --port.") from None
    return url


def _warm_up(workspace: Workspace) -> None:
    with suppress(TieoutError):  # the first question meets the same failure, and shows it
        workspace.warm_up()
