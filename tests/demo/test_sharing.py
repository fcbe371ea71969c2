import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import uuid4

import httpx
import pytest
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect

from assistant.workspace import Workspace
from demo.logins import Logins
from demo.sample import SAMPLE_NAME
from demo.signing_in import TRIES_A_MINUTE

ITEMS = ("net income", "revenue", "operating income", "free cash flow", "gross margin")


class Tab:
    """Makes the requests that the page makes, without a browser's weight."""

    def __init__(self, server, name):
        self.http = httpx.Client(base_url=server.url, timeout=300, trust_env=False)
        self.http.post("/login", data={"name": name, "password": f"{name}'s password"})
        self.number, self.view = uuid4().hex, None
        self._handlers = {each["api_name"]: each["id"] for each in self.http.get("/config").json()["dependencies"]}

    def call(self, handler, *more, **event):
        """The screen after it, as text."""
        body = {"fn_index": self._handlers[handler], "data": [self.view, *more], "event_data": event}
        self.http.post("/gradio_api/queue/join", json=body | {"session_hash": self.number}).raise_for_status()
        lines = self.http.get("/gradio_api/queue/data", params={"session_hash": self.number}).text.splitlines()
        messages = (json.loads(line.removeprefix("data: ")) for line in lines if line)
        done = next(each for each in messages if each["msg"] == "process_completed")
        assert done["success"], done
        self.view = done["output"]["data"][0]
        return "".join(each for each in done["output"]["data"] if isinstance(each, str))

    def send(self, pdf):
        return self.http.put("/uploads", params={"name": pdf.name}, content=pdf.read_bytes()).text

    def add(self, ticket):
        return self.call("_add", tickets=[ticket], failures=[])


@pytest.fixture
def login(shared_server):
    def add():
        name = f"user-{uuid4().hex[:6]}"
        return Logins(shared_server.home).add(name, f"{name}'s password")

    return add


@pytest.fixture
def stranger(shared_server):
    with httpx.Client(base_url=shared_server.url, trust_env=False) as client:
        yield client


def test_nothing_but_the_form_is_served_without_a_login(stranger):
    assert stranger.get("/").headers["location"] == "/login"
    closed = (
        stranger.get("/config"),
        stranger.get("/exports/1.md"),
        stranger.put("/uploads"),
        stranger.post("/gradio_api/queue/join"),
    )
    assert {response.status_code for response in closed} == {401}


def test_the_app_answers_to_its_given_name_and_to_no_other(stranger):
    assert stranger.get("/login", headers={"Host": "other.test"}).status_code == 400
    form, proxied = {"name": "ana", "password": "ana's password"}, {"Host": "reports.test"}
    assert stranger.post("/login", data=form, headers=proxied | {"Origin": "https://other.test"}).status_code == 403
    cookie = stranger.post("/login", data=form, headers=proxied | {"Origin": "https://reports.test"}).headers[
        "set-cookie"
    ]
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))


def test_repeated_wrong_passwords_have_to_wait(stranger):
    tries = [stranger.post("/login", data={"name": "guess", "password": "x"}) for _ in range(TRIES_A_MINUTE + 1)]
    assert [each.status_code for each in tries] == [401] * TRIES_A_MINUTE + [429]


def test_two_people_at_one_browser_each_see_only_their_own(sign_in, login, sample_pdf):
    screen = sign_in("ana", "not her password")
    expect(screen.page.get_by_role("alert")).to_contain_text("do not match")
    sign_in("ana", tab=screen.page)
    expect(screen.reports).to_have_text("None yet.")
    screen.upload(sample_pdf)
    expect(screen.reports).to_contain_text(SAMPLE_NAME)
    screen.ask("What was net income in 2025?")
    expect(screen.highlighted).to_contain_text("$585m")
    screen.button("Sign out").click()
    screen.page.wait_for_url("**/login")

    other = login()
    sign_in(other.name, tab=screen.page)
    expect(screen.page.locator(".account")).to_contain_text(other.name)
    expect(screen.reports).to_have_text("None yet.")
    expect(screen.page.locator("#page")).to_contain_text("appears here")


def test_a_login_that_is_removed_is_sent_back_to_the_form(sign_in, login, shared_server):
    name = login().name
    screen = sign_in(name)
    expect(screen.reports).to_be_visible()
    Logins(shared_server.home).remove(name)
    with suppress(PlaywrightError):  # a request that the page made by itself may have sent it there already
        screen.page.evaluate("document.querySelector('[data-act=new_conversation]').click()")
    expect(screen.button("Sign in")).to_be_visible()


def test_one_login_cannot_reach_anothers_things_by_their_ids(shared_server, login, sample_pdf):
    owner, other = login(), login()
    theirs, mine = Tab(shared_server, owner.name), Tab(shared_server, other.name)
    ticket = theirs.send(sample_pdf)
    assert SAMPLE_NAME not in mine.add(ticket)
    assert SAMPLE_NAME in theirs.add(ticket)
    assert "data:image" in theirs.call("_ask_typed", "What was net income in 2025?")

    export = f"/exports/{theirs.view['conversation']}.md"
    assert [tab.http.get(export).status_code for tab in (theirs, mine)] == [200, 404]
    assert mine.http.get("/gradio_api/queue/data", params={"session_hash": theirs.number}).status_code == 401
    report = theirs.view["spot"]["report"]
    assert "data:image" not in mine.call("_act", name="open_report", arguments={"report": report})
    mine.call("_ask_typed", "What was net income?")
    mine.call("_act", name="toggle_report", arguments={"report": str(next(owner.home.rglob("*.pdf")))})
    assert Workspace(other.home).reports() == []


def test_ten_people_at_once_get_the_answers_that_one_would(shared_server, login, sample_pdf):
    def work(tab, item, start):
        start()
        tab.add(tab.send(sample_pdf))
        for question in (f"What was {item} in 2025?", "And in 2024?", "What was the change?"):
            screen = tab.call("_ask_typed", question)
        return re.findall(r'class="figure">([^<]+)', screen)

    alone = Tab(shared_server, login().name)
    expected = [work(alone, item, lambda: None) for item in ITEMS]
    assert expected[0] == ["$585m", "$482m", "$103m"]

    tabs, together = [Tab(shared_server, login().name) for _ in range(10)], threading.Barrier(10)
    with ThreadPoolExecutor(10) as people:
        assert list(people.map(work, tabs, ITEMS * 2, [together.wait] * 10)) == expected * 2
    assert shared_server.uploads == []
