"""In a shared app, lets nothing past without a login."""

import asyncio
import hashlib
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from demo.logins import SESSION_SECONDS, Login, Logins, plain_name
from demo.panels import render
from index.errors import TieoutError

STARTING_UP = "/gradio_api/startup-events"  # Gradio calls it on itself; it gives nothing away
LARGEST_FORM = 4096  # bytes: the longest name and password, escaped
TRIES_A_MINUTE = 5  # for one name from one address: enough for typing slips, too few for guessing


class LoginsOnly:
    """Leaves the login in the request's state, as `login`."""

    def __init__(self, app: ASGIApp, home: Path) -> None:
        self._app, self._logins = app, Logins(home)
        # Browsers send a host's cookies to all its ports, and so to any other tieout on it.
        self._cookie = f"tieout-{hashlib.sha256(bytes(home)).hexdigest()[:8]}"
        self._checking = asyncio.Lock()  # one password at a time, so that guesses cannot take every core
        self._misses: list[tuple[float, tuple[str, str]]] = []  # when, and the name and address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = None
        if scope["type"] == "http" and scope["path"] != STARTING_UP:
            try:
                response = await self._intercept(Request(scope, receive))
            except TieoutError as error:
                response = PlainTextResponse(str(error), 503)
        await (response or self._app)(scope, receive, send)

    async def _intercept(self, request: Request) -> Response | None:
        token, route = request.cookies.get(self._cookie, ""), (request.method, request.scope["path"])
        if route == ("POST", "/login"):
            return await self._sign_in(request)
        if route == ("POST", "/logout"):
            self._logins.sign_out(token)
            return _to("/login")
        login = request.state.login = self._logins.signed_in(token)
        if route[1] in ("/login", "/logout"):
            return _to("/") if login else _form()
        if login:
            return None
        return _to("/login") if route[1] == "/" else PlainTextResponse("Sign in first.", 401)

    async def _sign_in(self, request: Request) -> Response:
        if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > LARGEST_FORM:
            return _form("That name or password is too long.", 413)
        fields = dict(parse_qsl((await request.body()).decode(errors="replace")))
        name = fields.get("name", "")
        who = (plain_name(name), request.client.host if request.client else "")
        async with self._checking:
            self._misses = [(when, whose) for when, whose in self._misses if time.monotonic() - when < 60]
            if sum(whose == who for _, whose in self._misses) >= TRIES_A_MINUTE:
                return _form("Too many tries. Wait a minute, then try again.", 429, name)
            token = await run_in_threadpool(self._logins.sign_in, name, fields.get("password", ""))
            if token is None:
                self._misses.append((time.monotonic(), who))
                return _form("That name and password do not match.", 401, name)
        response = _to("/")
        encrypted = request.headers.get("origin", "").startswith("https://")  # the browser's view, whatever the proxy
        response.set_cookie(self._cookie, token, SESSION_SECONDS, httponly=True, secure=encrypted, samesite="lax")
        return response


class OwnTabsOnly:
    """Gradio's `auth_dependency`. Gradio keeps a tab's results under a number that it takes on trust.

    Each number is tied to the login that first used it. That also stops a tab left open by one login from acting on
    the workspace of the next to sign in.
    """

    def __init__(self) -> None:
        self._owners: dict[str, Login] = {}

    async def __call__(self, request: Request) -> str | None:
        login: Login = request.state.login
        tabs = [*request.query_params.getlist("session_hash"), request.path_params.get("session_hash")]
        if request.method == "POST":
            with suppress(ValueError, AttributeError):
                tabs.append((await request.json()).get("session_hash"))
        return login.name if all(self._owners.setdefault(str(tab), login) == login for tab in tabs if tab) else None


def _form(problem: str = "", status: int = 200, name: str = "") -> Response:
    return HTMLResponse(render("login", problem=problem, name=name), status, {"Cache-Control": "no-store"})


def _to(path: str) -> Response:
    return RedirectResponse(path, 303)
