"""Commands to serve the app, and to say who may use it when it is shared."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

import tieout
from index.errors import TieoutError
from tieout.cli.models import KeyVariable, Model, ModelName, Timeout, proposer_for
from tieout.cli.output import AsJson, complain, say, say_json

if TYPE_CHECKING:
    from demo.logins import Logins

logins = typer.Typer(help="Say who may use the app when it is shared.", rich_markup_mode=None)


def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default, the first free one.")] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="To listen on; 0.0.0.0 is all. Beyond loopback, it needs logins.")
    ] = "127.0.0.1",
    name: Annotated[
        list[str] | None, typer.Option(help="A host name by which others reach the app. It needs logins.")
    ] = None,
    with_logins: Annotated[bool, typer.Option("--logins", help="Ask for a login on this computer too.")] = False,
    model: Model = None,
    model_name: ModelName = None,
    key_variable: KeyVariable = None,
    timeout: Timeout = None,
) -> None:
    """Start the app, by default for this computer only."""
    from tieout import api

    api.serve(port, host, name or (), with_logins, proposer_for(model, model_name, key_variable, timeout))


@logins.command("list")
def show(as_json: AsJson = False) -> None:
    """List the logins, each with the folder of its workspace."""
    found = _logins().all()
    for login in found:
        if as_json:
            say_json({"name": login.name, "home": login.home})
        else:
            say(f"{login.name:<24} {login.home}")
    if not found:
        complain("There is no login; add one with `tieout logins add NAME`.")


@logins.command()
def add(name: str) -> None:
    """Add a login with an empty workspace. The password is asked for, or read from a pipe."""
    _logins().check_free(name)
    say(f"Added the login {_logins().add(name, _new_password()).name}")


@logins.command()
def change(name: str) -> None:
    """Set a login's password, and sign it out everywhere."""
    login = _logins().named(name)
    _logins().change_password(name, _new_password())
    say(f"Changed the password of {login.name}")


@logins.command()
def remove(name: str, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Remove a login, and delete its reports and conversations."""
    login = _logins().named(name)
    if not yes:
        if not sys.stdin.isatty():
            raise TieoutError(f"That deletes the reports and conversations of {login.name}; add --yes to go ahead.")
        typer.confirm(f"Delete {login.name} with its reports and conversations?", abort=True, err=True)
    _logins().remove(name)
    say(f"Removed the login {login.name}")


def _logins() -> "Logins":
    from demo.logins import Logins

    return Logins(tieout.Workspace().home)


def _new_password() -> str:
    """Never an option, which the shell's history and the list of processes would show."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n").removeprefix("\ufeff")
