"""Serves a conversation's exports, made at the moment of the click."""

import re
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from assistant.export import FORMATS, render
from assistant.workspace import Workspace
from index.errors import TieoutError

NAME_LENGTH = 60  # characters of the title that go into the file's name


def export_route(workspace: Workspace) -> Route:
    def export(request: Request) -> Response:
        suffix = f".{request.path_params['format']}"
        try:
            if suffix not in FORMATS:
                raise TieoutError(f"There is no such format; choose one of {', '.join(FORMATS)}.")
            conversation = workspace.conversation(request.path_params["conversation"])
            content = render(conversation.title, conversation.turns, suffix)
        except TieoutError as error:
            return PlainTextResponse(str(error), 404)
        name = " ".join(re.findall(r"\w+", conversation.title))[:NAME_LENGTH] or "conversation"
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name + suffix)}"}
        return Response(content, headers=headers | {"Cache-Control": "no-store"}, media_type="application/octet-stream")

    return Route("/exports/{conversation:int}.{format}", export)
