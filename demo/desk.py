"""A workspace with the areas of the screen that work on it. In a shared app, each login has its own."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError, validate_call

from assistant.workspace import Workspace
from demo.comparison import ComparisonArea
from demo.conversation import ConversationArea
from demo.library import LibraryArea
from demo.logins import Login
from demo.page import PageArea
from demo.uploads import Uploads
from demo.view import View
from index.errors import TieoutError


class Desk:
    def __init__(self, workspace: Workspace, uploads: Path, login: Login | None, sends_out: bool) -> None:
        self.workspace, self.login, self.uploads = workspace, login, Uploads(uploads)
        self.library, self.page = LibraryArea(workspace), PageArea(workspace)
        self.conversation = ConversationArea(workspace, login is not None, sends_out)
        self.comparison = ComparisonArea(workspace)
        actions: tuple[Callable[..., View], ...] = (
            *self.library.actions,
            *self.conversation.actions,
            *self.page.actions,
            *self.comparison.actions,
        )
        self._actions = {action.__name__: validate_call(action) for action in actions}

    def perform(self, name: str, view: View, arguments: Mapping[str, Any]) -> View:
        try:
            return self._actions[name](view, **arguments)
        except ValidationError as error:
            fault = error.errors()[0]
            raise TieoutError(f"The {fault['loc'][0]} is not valid ({fault['msg'].lower()}); correct it.") from None


class Desks:
    def __init__(self, workspace: Workspace, uploads: Path, shared: bool) -> None:
        """In a shared app, `workspace` holds the logins and chooses the model. Nobody is shown its reports."""
        self.workspace, self.shared, self._uploads = workspace, shared, uploads
        self.notice: str = getattr(workspace.proposer, "notice", "")  # what an outside model is sent, and where
        self._desks: dict[Login | None, Desk] = {}
        self._opening = threading.Lock()

    def of(self, request: Any) -> Desk:
        """`request` is Gradio's or Starlette's."""
        login = getattr(request, "request", request).state.login if self.shared else None
        with self._opening:
            if login not in self._desks:
                workspace = Workspace(login.home, self.workspace.proposer) if login else self.workspace
                self._desks[login] = Desk(workspace, self._uploads, login, sends_out=bool(self.notice))
            return self._desks[login]
