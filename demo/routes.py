"""Files in and out: uploads, and exports made at the moment of the click."""

import re
from collections.abc import Callable
from urllib.parse import quote

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from assistant.export import FORMATS, render
from demo.desk import Desks
from index.errors import TieoutError

NAME_LENGTH = 60  # characters of the title that go into the file's name


def routes(desks: Desks) -> list[Route]:
    async def upload(request: Request) -> Response:
        try:
            name = request.query_params.get("name", "")
            return PlainTextResponse(await desks.of(request).uploads.receive(name, request.stream()))
        except (TieoutError, ClientDisconnect) as error:
            return PlainTextResponse(str(error), 400)

    def export_conversation(request: Request) -> Response:
        def made(suffix: str) -> tuple[str, bytes]:
            conversation = desks.of(request).workspace.conversation(request.path_params["conversation"])
            return conversation.title, render(conversation.title, conversation.turns, suffix)

        return _download(request, made)

    def export_comparison(request: Request) -> Response:
        def made(suffix: str) -> tuple[str, bytes]:
            comparison = desks.of(request).comparison.kept(request.path_params["key"])
            return comparison.title, comparison.render(suffix)

        return _download(request, made)

    return [
        Route("/uploads", upload, methods=["PUT"]),
        Route("/exports/{conversation:int}.{format}", export_conversation),
        Route("/exports/comparisons/{key}.{format}", export_comparison),
    ]


def _download(request: Request, make: Callable[[str], tuple[str, bytes]]) -> Response:
    """`make` takes the file's ending, and gives a title and the content."""
    suffix = f".{request.path_params['format']}"
    try:
        if suffix not in FORMATS:
            raise TieoutError(f"There is no such format; choose one of {', '.join(FORMATS)}.")
        title, content = make(suffix)
    except TieoutError as error:
        return PlainTextResponse(str(error), 404)
    name = " ".join(re.findall(r"\w+", title))[:NAME_LENGTH] or "conversation"
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name + suffix)}"}
    return Response(content, headers=headers | {"Cache-Control": "no-store"}, media_type="application/octet-stream")
