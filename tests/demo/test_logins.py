import io
import sqlite3
from contextlib import closing

import pytest

from assistant.workspace import Workspace
from demo.guard import Audience
from demo.logins import Logins
from index.errors import TieoutError
from tieout.cli import run


@pytest.fixture
def logins(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path))
    return Logins(tmp_path)


@pytest.fixture
def command(logins, monkeypatch, capsys):
    def run_with(*arguments, piped=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(piped))
        return run(list(arguments)), "".join(capsys.readouterr())

    return run_with


def test_logins_are_added_changed_and_removed_on_the_command_line(command, logins):
    assert command("logins", "add", "Zoé", piped="first secret\r\n") == (0, "Added the login zoé\n")
    token, home = logins.sign_in(" ZOE\u0301", "first secret"), logins.named("zoé").home
    assert logins.signed_in(token).name == "zoé"
    assert str(Workspace(home).home) in command("logins", "list")[1]

    assert command("logins", "change", "zoé", piped="second secret\n")[0] == 0
    assert (logins.signed_in(token), logins.sign_in("zoé", "first secret")) == (None, None)
    token = logins.sign_in("zoé", "second secret")

    assert "--yes" in command("logins", "remove", "zoé")[1]
    assert logins.signed_in(token)
    assert command("logins", "remove", "zoé", "--yes")[0] == 0
    assert (logins.signed_in(token), logins.all(), home.exists()) == (None, [], False)


@pytest.mark.parametrize(
    ("arguments", "piped", "cause"),
    [
        (("add", "../up"), "long enough", "letters, digits"),
        (("add", "ana"), "short", "8 to 256 characters"),
        (("change", "nobody"), "long enough", "no login 'nobody'"),
    ],
)
def test_a_bad_name_or_password_is_one_line(command, logins, arguments, piped, cause):
    status, said = command("logins", *arguments, piped=piped)
    assert (status, len(said.splitlines()), logins.all()) == (1, 1, [])
    assert cause in said


def test_only_salted_hashes_are_stored_and_sessions_expire(logins, tmp_path):
    logins.add("ana", "the same secret"), logins.add("ben", "the same secret")
    with pytest.raises(TieoutError, match="already"):
        logins.add("ANA", "another secret")
    token, file = logins.sign_in("ana", "the same secret"), tmp_path / "logins" / "logins.sqlite"
    assert b"same secret" not in file.read_bytes() and token.encode() not in file.read_bytes()
    with closing(sqlite3.connect(file)) as db, db:
        assert len({row[0].split("$")[-1] for row in db.execute("SELECT hash FROM logins")}) == 2
        db.execute("UPDATE sessions SET expires = 1")
    assert logins.signed_in(token) is None


@pytest.mark.parametrize("options", [("--name", "reports.test"), ("--logins",)])
def test_sharing_is_refused_until_there_is_a_login(command, options):
    status, said = command("serve", *options)
    assert (status, len(said.splitlines())) == (1, 1)
    assert "tieout logins add" in said


@pytest.mark.parametrize(
    ("host", "shared"),
    [("127.0.0.1", False), ("localhost", False), ("::1", False), ("0.0.0.0", True), ("::", True), ("192.0.2.7", True)],
)
def test_any_address_beyond_loopback_counts_as_sharing(host, shared):
    assert Audience(host).is_shared == shared


def test_a_shared_app_goes_by_its_names_and_any_address():
    shared, private = Audience("0.0.0.0", ("https://Reports.test/",)), Audience()
    headers = ("localhost:7860", "[::1]:7860", "reports.test", "192.0.2.7:7860", "reports.test.other.test", "", "[")
    assert [shared.goes_by(each) for each in headers] == [True] * 4 + [False] * 3
    assert [private.goes_by(each) for each in headers] == [True] * 2 + [False] * 5
    with pytest.raises(TieoutError, match="no address or host name"):
        Audience("")
