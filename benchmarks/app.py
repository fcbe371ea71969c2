"""Times the app: from starting to the page being served, and from a click to the highlighted page being painted.

    python benchmarks/app.py [REPORT.pdf] [--library COUNT]

Without a report it uses the sample. `--library` adds one-page reports until there are that many, and also times the
library's panel. It needs Chromium on the PATH, and the base model already fetched.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from playwright.sync_api import Page, sync_playwright
from reportlab.pdfgen.canvas import Canvas

from assistant.explain import answer
from assistant.expression import fact_operand
from assistant.history import History
from assistant.workspace import Workspace
from demo.sample import SAMPLE_NAME, write_sample

STARTS = 3
PAGES = 20  # spread evenly over those that have tables
# Runs in the browser, so that Playwright's own round trips are not counted.
TIME_CLICK = """async (link) => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  link.click();
  while (document.querySelector("[data-shown]").dataset.shown !== link.dataset.place) await frame();
  await document.querySelector("#page img").decode();
  await frame();
  return (performance.now() - start) / 1000;
}"""
TIME_CHANGE = """async (control, text) => {
  const library = document.getElementById("library");
  const [before, start] = [library.innerHTML, performance.now()];
  if (text) Object.assign(control, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
  else control.click();
  while (library.innerHTML === before) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""


def save_conversation(workspace: Workspace, pdf: Path) -> None:
    """A turn for each page, so that every first click has to draw its page."""
    report = workspace.report(workspace.obtain([pdf])[0])
    cells = list({fact.location.page: fact for fact in report.facts if fact.kind == "cell"}.values())
    turns = [answer("A figure", fact_operand(report, fact)) for fact in cells[:: max(1, len(cells) // PAGES)][:PAGES]]
    History(workspace.home / "conversations.sqlite").save(workspace.start().id, [], turns)


def fill_library(workspace: Workspace, folder: Path, count: int) -> None:
    folder.mkdir()
    for number in range(1, count):
        canvas = Canvas(str(folder / f"filing {number}.pdf"))
        canvas.drawString(72, 700, f"Revenue was ${number} million in 2025.")
        canvas.save()
    workspace.add(folder)


@contextmanager
def served(home: Path) -> Iterator[tuple[str, float]]:
    """The app's address, and when it was started."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [str(Path(sys.executable).with_name("tieout")), "serve", "--port", str(port)]
    url, start = f"http://127.0.0.1:{port}", time.perf_counter()
    with subprocess.Popen(command, env=os.environ | {"TIEOUT_HOME": str(home)}, stderr=subprocess.DEVNULL) as server:
        try:
            while not responds(url):
                if server.poll() is not None:
                    sys.exit("The app did not start; run `tieout serve` to see why.")
                time.sleep(0.05)
            yield url, start
        finally:
            server.terminate()


def responds(url: str) -> bool:
    try:
        with urlopen(url):
            return True
    except OSError:
        return False


def time_clicks(page: Page) -> list[float]:
    return [link.evaluate(TIME_CLICK) for link in page.locator(".turn .sources button").all()[:-1]]


def time_library(page: Page) -> dict[str, list[float]]:
    onward, box = page.get_by_label("Next reports"), page.get_by_label("Filter the library")
    if not onward.count():
        return {}
    return {
        "next page of the library": [onward.evaluate(TIME_CHANGE) for _ in range(5) if onward.is_enabled()],
        "tick or untick a report": [page.locator("#library .check").first.evaluate(TIME_CHANGE) for _ in range(4)],
        "last key to filtered library": [box.evaluate(TIME_CHANGE, f"filing {digit}") for digit in range(2, 7)],
    }


def measure(home: Path) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(STARTS):
            with browser.new_page(viewport={"width": 1280, "height": 720}) as page, served(home) as (url, start):
                times.setdefault("start to page served", []).append(time.perf_counter() - start)
                page.goto(url)
                page.wait_for_selector("#library .item")
                times.setdefault("start to library on screen", []).append(time.perf_counter() - start)
                page.locator("#library .item").first.click()
                page.wait_for_selector(".overview summary", timeout=120_000)
                times.setdefault("start to key figures on screen", []).append(time.perf_counter() - start)
                page.get_by_role("list", name="Conversations").locator(".item").click()
                page.wait_for_selector(".highlight")
                times.setdefault("click to highlight, new page", []).extend(time_clicks(page))
                times.setdefault("click to highlight, page seen before", []).extend(time_clicks(page))
                for name, seconds in time_library(page).items():
                    times.setdefault(name, []).extend(seconds)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", nargs="?", type=Path)
    parser.add_argument("--library", type=int, default=1, metavar="COUNT")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pdf = options.report or write_sample(Path(folder, SAMPLE_NAME))
        workspace = Workspace(Path(folder, "home"))
        save_conversation(workspace, pdf)
        fill_library(workspace, Path(folder, "filings"), options.library)
        for name, seconds in measure(workspace.home).items():
            print(f"{name:38} median {median(seconds):5.2f} s, slowest {max(seconds):5.2f} s, of {len(seconds)}")


if __name__ == "__main__":
    main()
