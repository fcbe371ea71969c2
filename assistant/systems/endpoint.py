"""A language model behind an OpenAI-compatible address. There is no default address, and no default key."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from assistant.systems.system import Say
from index.base_model import cache_folder
from index.errors import TieoutError

if TYPE_CHECKING:
    from openai import OpenAI

Message = dict[str, str]
TIMEOUT, RETRIES = 120.0, 3  # seconds for a reply; tries after a time-out, a rate limit or a server's error
MAX_TOKENS = 2048  # room for a model that thinks aloud
QUOTED = 200  # characters of a server's complaint
EXAMPLE = "http://127.0.0.1:8000/v1"
THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
PLAIN_HEADERS = frozenset("host accept accept-encoding connection content-length content-type user-agent".split())


class _Said(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class Endpoint:
    def __init__(
        self,
        address: str,
        name: str,
        key: str | None = None,
        timeout: float = TIMEOUT,
        max_tokens: int = MAX_TOKENS,
        retries: int = RETRIES,
    ) -> None:
        """`name` is the model's, as the server knows it."""
        self.address, self.name, self._key = _checked(address), name.strip(), (key or "").strip()
        if not self.name:
            raise TieoutError("An endpoint needs the name of one of its models; give it with --model-name.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise TieoutError("The key has characters that no key has; copy it again.")
        if not 0 < timeout < math.inf:
            raise TieoutError("The time-out must be a number of seconds above 0.")
        self._timeout, self._retries = timeout, retries
        self._settings: dict[str, Any] = {"temperature": 0, "max_tokens": max_tokens}
        self._kept: dict[str, str] = {}
        self._journal: Path | None = None

    @property
    def notice(self) -> str:
        return f"Your questions, and text and figures from the reports, are sent to {self.name} at {self.address}."

    def reply(self, messages: Sequence[Message]) -> str:
        request = _digest([messages, self._settings.get("max_tokens")])
        if request in self._kept:
            return self._kept[request]
        text = self._ask(messages)
        if self._journal:
            self._journal.touch(0o600)
            with self._journal.open("a", encoding="utf-8") as journal:
                journal.write(f"\n{json.dumps([request, text])}")
        return text

    @contextmanager
    def resumable(self, task: object, say: Say) -> Iterator[None]:
        """Replies cost time or money, so they are kept until the task is done, and a second try starts from them."""
        self._journal = journal = cache_folder() / f"replies-{_digest([self.address, self.name, task])}.jsonl"
        for line in journal.read_text("utf-8").splitlines() if journal.exists() else ():
            with suppress(ValueError):  # a line cut short by an interruption
                self._kept.update([json.loads(line)])
        if self._kept:
            say(f"Going on from the {len(self._kept):,} replies of an unfinished run.")
        try:
            yield
            journal.unlink(missing_ok=True)
        except TieoutError as error:
            if journal.exists():
                raise TieoutError(f"{error} The replies so far are kept: run it again to go on.") from None
            raise
        finally:
            self._kept, self._journal = {}, None

    def _ask(self, messages: Sequence[Any]) -> str:
        import openai

        try:
            response = self._client.chat.completions.create(model=self.name, messages=messages, **self._settings)
            choice = _Completion.model_validate(response, from_attributes=True).choices[0]
        except ValueError:  # the client checks neither that a reply is JSON nor its shape
            raise TieoutError(f"{self.address} sent no chat completion; its address may be like {EXAMPLE}.") from None
        except openai.APIError as error:
            if isinstance(error, openai.BadRequestError) and error.param in self._settings:
                del self._settings[error.param]  # reasoning models refuse both settings, and say which
                return self._ask(messages)
            raise TieoutError(f"{self.address} {self._failure(error)}") from None
        text = (choice.message.content or "").encode("utf-8", "replace").decode().rpartition("</think>")[2]
        # A line that was cut off could still read as a program, and a wrong one.
        return (text.rpartition("\n")[0] if choice.finish_reason == "length" else text).strip()

    def _failure(self, error: Exception) -> str:
        import openai

        if isinstance(error, openai.APITimeoutError):
            return f"did not reply within {self._timeout:g} seconds; try again, or raise --timeout."
        if not isinstance(error, openai.APIStatusError):
            return "cannot be reached; check the address, and that the server is running."
        if error.status_code == 429:
            return "is over its rate limit or quota; wait, and try again."
        if error.status_code in (401, 403):
            return "did not accept the key; check it." if self._key else "wants a key; give one with --key-variable."
        if error.response.is_redirect:
            return "redirects elsewhere, and reports go only to the address that you name; give the final one."
        said = " ".join((error.message.replace(self._key, "…") if self._key else error.message).split())[:QUOTED]
        return f"failed with status {error.status_code} ({said}); check the address and the model's name."

    @cached_property
    def _client(self) -> "OpenAI":
        import openai

        transport = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=urlsplit(self.address).hostname not in THIS_COMPUTER,  # no proxy for a local server
            event_hooks={"request": [self._own_headers]},
        )
        return openai.OpenAI(
            base_url=self.address, api_key="-", timeout=self._timeout, max_retries=self._retries, http_client=transport
        )

    def _own_headers(self, request: Any) -> None:
        """The client adds keys, accounts and headers from OPENAI_* variables, which are meant for another address."""
        for name in set(request.headers) - PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"


def _checked(address: str) -> str:
    address = address.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(address)
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and address.isprintable()
    except ValueError:
        whole = False
    if not whole:
        raise TieoutError(f"That is not an endpoint's address; give one like {EXAMPLE}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise TieoutError("An endpoint's address takes no login or query; give a key with --key-variable.")
    return address


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, default=str).encode()).hexdigest()[:32]
