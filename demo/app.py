"""Builds the app and serves it: to this computer only, or to those who have a login."""

import gc
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware

from assistant.workspace import Workspace
from demo.analysis import QUIET, AnalysisTab
from demo.desk import Desks
from demo.guard import LOOPBACK, Audience, OwnPagesOnly
from demo.logins import Logins
from demo.panels import STATIC, panel, render
from demo.replay import ReplayTab
from demo.routes import routes
from demo.signing_in import LoginsOnly, OwnTabsOnly
from demo.theme import theme
from index.errors import TieoutError

# A click takes many short turns at Python's lock, and by default waits 5 ms for each while a report is being indexed.
SWITCH_SECONDS = 0.0003
NO_LOGINS = "Sharing the app needs logins, and there is none; add one with `tieout logins add NAME`."
UNENCRYPTED = "Passwords and reports travel unencrypted; beyond a network that you trust, serve through an HTTPS proxy."


def build(desks: Desks) -> gr.Blocks:
    def masthead_for(request: gr.Request) -> str:
        return render("masthead", login=desks.of(request).login)

    with gr.Blocks(title="tieout", analytics_enabled=False, fill_width=True) as app:
        masthead = panel("masthead", render("masthead", login=None))
        if desks.shared:
            app.load(masthead_for, None, masthead, **QUIET)
        with gr.Tabs(elem_id="tabs"):
            with gr.Tab("Reports"):
                AnalysisTab(desks).listen(app)
            with gr.Tab("Replay", elem_id="replay-tab") as tab:
                ReplayTab(desks).listen(tab)
    return app


def serve(
    port: int | None = None,
    workspace: Workspace | None = None,
    host: str = LOOPBACK,
    names: Sequence[str] = (),
    logins: bool = False,
) -> None:
    """Runs until interrupted. With no port, it takes the first free one from 7860.

    A host or a name that is not this computer's loopback turns `logins` on.
    """
    workspace, audience = workspace or Workspace(), Audience(host, tuple(names))
    shared = logins or audience.is_shared
    if shared and not Logins(workspace.home).all():
        raise TieoutError(NO_LOGINS)
    # Gradio is given it too: its default is a folder that all users share and that nothing empties.
    with tempfile.TemporaryDirectory(prefix="tieout-uploads-") as uploads:
        os.environ.update(GRADIO_TEMP_DIR=uploads, GRADIO_ANALYTICS_ENABLED="False")
        desks = Desks(workspace, Path(uploads), shared)
        app = build(desks)
        url = _launch(app, desks, audience, port)
        print(f"tieout is running at {url}{' with logins' * shared} (Ctrl+C stops it)", file=sys.stderr, flush=True)
        if Audience(host).is_shared:
            print(UNENCRYPTED, file=sys.stderr, flush=True)
        threading.Thread(target=_warm_up, args=[workspace], daemon=True).start()
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the uploads are deleted then too
        with suppress(KeyboardInterrupt):
            while app.is_running:
                time.sleep(1)
        app.close(verbose=False)


def _launch(app: gr.Blocks, desks: Desks, audience: Audience, port: int | None) -> str:
    guards = [Middleware(OwnPagesOnly, audience=audience)]
    if desks.shared:
        guards.append(Middleware(LoginsOnly, home=desks.workspace.home))
    try:
        _, url, _ = app.launch(
            server_name=audience.listening_on,
            server_port=port,
            share=False,
            quiet=True,
            prevent_thread_lock=True,
            run_history=False,
            enable_monitoring=False,
            mcp_server=False,
            ssr_mode=False,
            footer_links=[],
            auth_dependency=OwnTabsOnly() if desks.shared else None,
            theme=theme(),
            css_paths=sorted(STATIC.glob("*.css")),
            js=(STATIC / "window.js").read_text(encoding="utf-8"),
            favicon_path=STATIC / "icon.svg",
            app_kwargs={"middleware": guards, "routes": routes(desks)},
        )
    except OSError:
        remedy = "choose a free one with --port" + ", or check --host" * (audience.host != LOOPBACK)
        raise TieoutError(f"Cannot listen on port {port or 7860} of {audience.host}; {remedy}.") from None
    return url


def _warm_up(workspace: Workspace) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    with suppress(TieoutError):  # the first click or question meets the same failure, and shows it
        for entry in workspace.reports()[:1]:
            workspace.page_image(entry, 1)  # starts the process that draws pages
    with suppress(TieoutError):
        workspace.warm_up()
    gc.freeze()  # searching the libraries' million objects for garbage would now and then hold up a click
