"""Says whom the app is served to, and keeps other sites' pages away from it."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from index.errors import TieoutError

LOOPBACK = "127.0.0.1"
# Gradio's other routes take and hand out files, fetch any URL and run any handler by name. The page needs none.
GRADIO_ROUTES_IN_USE = re.compile(
    r"/gradio_api/(queue/(join|data)|run/predict|heartbeat/\w+|cancel|reset|startup-events|app_id|info)/?"
)
# The browser itself refuses anything from elsewhere. Gradio's own scripts need the two "unsafe" sources.
CONTENT_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'"
UNKNOWN_NAME = "tieout is not served under this name. To allow it, start it with `tieout serve --name NAME`."


@dataclass(frozen=True, slots=True)
class Audience:
    host: str = LOOPBACK  # the address to listen on
    names: tuple[str, ...] = ()  # by which others reach the app, perhaps through a proxy

    def __post_init__(self) -> None:
        for name in (self.host, *self.names):
            if not re.fullmatch(r"[\w.-]+|[\da-f:.]+", _host_name(name)):
                raise TieoutError(f"{name!r} is no address or host name; give one such as reports.example.com.")

    @property
    def is_shared(self) -> bool:
        return not all(_is_loopback(_host_name(name)) for name in (self.host, *self.names))

    @property
    def listening_on(self) -> str:
        """As it is written in a URL."""
        name = _host_name(self.host)
        return f"[{name}]" if ":" in name else name

    def goes_by(self, host_header: str) -> bool:
        """Another site can point a name of its own at this server, but it cannot do so with an address."""
        name = _host_name(host_header)
        if _is_loopback(name) or not self.is_shared:
            return _is_loopback(name)
        return bool(_address(name)) or name in map(_host_name, (self.host, *self.names, socket.gethostname()))


class OwnPagesOnly:
    def __init__(self, app: ASGIApp, audience: Audience) -> None:
        self._app, self._audience = app, audience

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = CONTENT_POLICY
            await send(message)

        refusal = self._refusal(scope["path"], Headers(scope=scope)) if scope["type"] != "lifespan" else None
        try:
            await (refusal or self._app)(scope, receive, send_with_policy)
        except RuntimeError as error:
            # A reload in the middle of an event leaves a stream with no tab, which Gradio ends with a traceback.
            if scope.get("path") != "/gradio_api/queue/data" or not isinstance(error.__cause__, HTTPException):
                raise
            await send({"type": "http.response.body"})

    def _refusal(self, path: str, headers: Headers) -> PlainTextResponse | None:
        host = headers.get("host", "")
        if not self._audience.goes_by(host):
            return PlainTextResponse(UNKNOWN_NAME, 400)
        own_page = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        if not own_page or (path.startswith("/gradio_api/") and not GRADIO_ROUTES_IN_USE.fullmatch(path)):
            return PlainTextResponse("Only tieout's own page may ask for this.", 403)
        return None


def _host_name(text: str) -> str:
    """Of an address, a name with or without its port, or a URL; empty for anything else."""
    if _address(text):
        return text.lower()
    try:
        return urlsplit(text if "://" in text else f"//{text}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
