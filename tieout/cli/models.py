"""The options that put another model in the shipped one's place."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from index.errors import TieoutError
from tieout.cli.output import complain

if TYPE_CHECKING:
    from assistant.systems.endpoint import Endpoint
    from assistant.systems.prompted import EndpointProposer

Model = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="An OpenAI-compatible endpoint to use. Report text is sent to it."),
]
ModelName = Annotated[str | None, typer.Option(metavar="NAME", help="Which of the endpoint's models.")]
KeyVariable = Annotated[
    str | None, typer.Option(metavar="NAME", help="The environment variable that holds the endpoint's key.")
]
Timeout = Annotated[float | None, typer.Option(metavar="SECONDS", help="To wait for a reply. By default, 120.")]


def is_address(model: str | None) -> bool:
    return model is not None and "://" in model


def endpoint_for(
    model: str | None, name: str | None, key_variable: str | None, timeout: float | None, max_tokens: int | None = None
) -> "Endpoint | None":
    """None unless one was asked for. Otherwise it says what will be sent, and where."""
    if model is None:
        if any(option is not None for option in (name, key_variable, timeout, max_tokens)):
            raise TieoutError("Those options are for an endpoint; give its address with --model.")
        return None
    from assistant.systems.endpoint import MAX_TOKENS, TIMEOUT, Endpoint

    key = None if key_variable is None else os.environ.get(key_variable, "")
    if key is not None and not key.strip():  # the option is not repeated here, in case it was the key itself
        raise TieoutError("--key-variable names no variable that is set; give the variable's name, not the key.")
    endpoint = Endpoint(model, name or "", key, TIMEOUT if timeout is None else timeout, max_tokens or MAX_TOKENS)
    complain(endpoint.notice)
    return endpoint


def proposer_for(
    model: str | None, name: str | None, key_variable: str | None, timeout: float | None
) -> "EndpointProposer | None":
    if endpoint := endpoint_for(model, name, key_variable, timeout):
        from assistant.systems.prompted import EndpointProposer

        return EndpointProposer(endpoint, complain)
    return None
