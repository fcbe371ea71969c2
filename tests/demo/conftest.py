"""One server and one browser for all tests. Each test gets a fresh tab, and a library that holds only the sample."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from reportlab.pdfgen.canvas import Canvas

from assistant.explain import answer
from assistant.expression import fact_operand
from assistant.history import History
from assistant.workspace import Workspace
from demo.logins import Logins
from demo.sample import SAMPLE_NAME, write_sample

PATIENCE = 60_000  # milliseconds: the first answer waits for the models, perhaps on a busy machine
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Any attempt by the server to reach another machine is stopped and logged.
SERVE = """
import sys

def keep_local(event, arguments):
    address = {"socket.getaddrinfo": arguments, "socket.connect": arguments[-1:] and arguments[-1]}.get(event)
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "localhost", None):
        print("NETWORK", address, file=sys.stderr, flush=True)
        raise OSError("The app must not use the network")

sys.addaudithook(keep_local)
from tieout.cli import main
main()
"""


class Server:
    def __init__(self, folder, *options):
        self._options = options
        self.home, self.temporary, self._log = folder / "home", folder / "temporary", folder / "log"
        self.temporary.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        environment = os.environ | {"TIEOUT_HOME": str(self.home), "TMPDIR": str(self.temporary)}
        with self._log.open("w") as log:
            command = [sys.executable, "-c", SERVE, "serve", "--port", str(self.port), *self._options]
            self._process = subprocess.Popen(command, env=environment, stderr=log)
        while self.url not in self.log:
            with pytest.raises(subprocess.TimeoutExpired):
                print(self._process.wait(0.1), self.log)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    @property
    def log(self):
        return self._log.read_text()

    @property
    def uploads(self):
        return [path.name for path in self.temporary.glob("tieout-uploads-*/*/*")]


class Screen:
    """The app as a user works it."""

    def __init__(self, page, url):
        self.page, self._url = page, url
        self.turns, self.figures = page.locator(".turn"), page.locator(".turn .figure")
        self.question = page.locator("#question textarea")
        self.reports = page.get_by_role("list", name="Reports")
        self.conversations = page.get_by_role("list", name="Conversations")
        self.highlighted = page.get_by_label("The highlighted figure")

    def open(self):
        self.page.goto(self._url)
        expect(self.reports).to_be_visible()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def upload(self, *paths):
        self.page.locator("#upload input").set_input_files(paths)

    def ask(self, *questions):
        for question in questions:
            before = self.turns.count()
            self.question.fill(question)
            self.question.press("Enter")
            expect(self.turns).to_have_count(before + 1)

    def reopen_latest(self):
        self.open().conversations.locator(".item").first.click()
        expect(self.turns.first).to_be_visible()


@pytest.fixture(scope="session")
def sample_pdf(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample") / SAMPLE_NAME)


@pytest.fixture(scope="session")
def server(tmp_path_factory, sample_pdf):
    server = Server(tmp_path_factory.mktemp("app"))
    Workspace(server.home).add(sample_pdf)  # also fetches the base model, which the server may not
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory, server):
    """It listens on loopback, as it would behind a proxy called reports.test. Its first login is "ana"."""
    shared = Server(tmp_path_factory.mktemp("shared"), "--name", "reports.test")
    Logins(shared.home).add("ana", "ana's password")
    shared.start()
    yield shared
    shared.stop()
    assert "Traceback" not in shared.log


@pytest.fixture
def screen_with(browser, server, tmp_path):
    """Starts an app of its own with those options, on an empty library."""
    with ExitStack() as started:

        def start(*options):
            own = Server(tmp_path, *options)
            own.start()
            started.callback(own.stop)
            return Screen(started.enter_context(browser.new_page()), own.url).open()

        yield start


@pytest.fixture
def sign_in(browser, shared_server):
    """Gives a screen on the shared server, in a browser of its own unless `tab` is given."""
    contexts = []

    def sign_in(name, password=None, tab=None):
        if tab is None:
            contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}))
            contexts[-1].set_default_timeout(PATIENCE)
            tab = contexts[-1].new_page()
        tab.goto(shared_server.url)
        tab.get_by_label("Name").fill(name)
        tab.get_by_label("Password").fill(password or f"{name}'s password")
        tab.get_by_role("button", name="Sign in").click()
        return Screen(tab, shared_server.url)

    yield sign_in
    for context in contexts:
        context.close()


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("Browser tests need Chromium on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def workspace(server, sample_pdf):
    """The same data folder as the server's."""
    workspace = Workspace(server.home)
    for saved in workspace.conversations():
        workspace.conversation(saved.id).delete()
    for entry in workspace.reports():
        if entry.name != SAMPLE_NAME:
            workspace.remove_report(entry)
    if not workspace.reports():
        workspace.add(sample_pdf)
    return workspace


@pytest.fixture
def screen(browser, server, workspace):
    """Every test also checks that nothing was fetched from elsewhere, and that neither side raised an error."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(PATIENCE)
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else errors.append(dialog.message))
        logged = len(server.log)
        yield Screen(page, server.url)
    assert [url for url in requests if not url.startswith((server.url, "data:", "blob:"))] == []
    assert errors == []
    assert "NETWORK" not in server.log
    assert "Traceback" not in server.log[logged:]


@pytest.fixture
def letter(tmp_path):
    """Writes a PDF of one line."""

    def write(name, password=None):
        canvas = Canvas(str(tmp_path / name), encrypt=password)
        canvas.drawString(72, 700, f"This is {name}. Revenue was $12 million in 2025.")
        canvas.save()
        return tmp_path / name

    return write


@pytest.fixture
def cell(workspace):
    """The first cell in that row and year, as an operand."""

    def find(row, year, report=SAMPLE_NAME):
        read = workspace.report(report)
        cells = (fact for fact in read.facts if fact.kind == "cell" and fact.period and fact.period.year == year)
        return fact_operand(read, next(fact for fact in cells if row in fact.labels.row))

    return find


@pytest.fixture
def save(workspace):
    """Saves a conversation of given turns or expressions, for tests of what the screen does with them."""

    def save_turns(*parts):
        turns = [part if hasattr(part, "question") else answer("A saved question", part) for part in parts]
        History(workspace.home / "conversations.sqlite").save(workspace.start().id, [], turns)

    return save_turns
