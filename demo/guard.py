"""Keeps the app, and the reports in it, to this computer's own browser tabs."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
# Gradio's other routes hand out any upload, fetch any URL and run any handler by name. The page needs none of them.
GRADIO_ROUTES_IN_USE = re.compile(
    r"/gradio_api/(queue/(join|data)|run/predict|upload|upload_progress|heartbeat/\w+|cancel|reset|startup-events|app_id|info)/?"
)
# The browser itself refuses anything from elsewhere. Gradio's own scripts need the two "unsafe" sources.
CONTENT_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'"


class OwnPagesOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = CONTENT_POLICY
            await send(message)

        if scope["type"] == "http" and not _is_allowed(scope["path"], Headers(scope=scope)):
            await PlainTextResponse("Only tieout's own page may ask for this.", 403)(scope, receive, send)
        else:
            await self._app(scope, receive, send_with_policy)


def _is_allowed(path: str, headers: Headers) -> bool:
    own_origin = f"http://{headers.get('host')}"
    if headers.get("origin", own_origin) != own_origin:
        return False
    return not path.startswith("/gradio_api/") or bool(GRADIO_ROUTES_IN_USE.fullmatch(path))


GUARDS = (Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"]), Middleware(OwnPagesOnly))
