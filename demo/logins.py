"""Who may use a shared app, and who is signed in. Neither a password nor a session's token is stored."""

import hashlib
import hmac
import re
import secrets
import shutil
import sqlite3
import time
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from index.errors import TieoutError

NAME = re.compile(r"\w[\w.@+-]{0,63}")  # an e-mail address will do
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 256
# N, r and p: 32 MB and about 0.2 s a guess. Each hash carries its own, so they can be raised.
SCRYPT_COST = (2**15, 8, 3)
SESSION_SECONDS = 14 * 24 * 3600
FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS logins (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, hash TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS sessions (
    digest TEXT PRIMARY KEY, login TEXT NOT NULL REFERENCES logins ON DELETE CASCADE, expires REAL NOT NULL
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclass(frozen=True, slots=True)
class Login:
    name: str
    home: Path  # named by a random id, so that a name which is used again inherits nothing


class Logins:
    """Every call reads the file, so a change made on the command line holds at once in a running app."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "logins"

    def all(self) -> list[Login]:
        with self._connect() as db:
            return [self._login(*row) for row in db.execute("SELECT id, name FROM logins ORDER BY name")]

    def named(self, name: str) -> Login:
        found = next((login for login in self.all() if login.name == plain_name(name)), None)
        if found is None:
            raise TieoutError(f"There is no login {name!r}; `tieout logins list` shows them.")
        return found

    def check_free(self, name: str) -> None:
        if not NAME.fullmatch(plain_name(name)):
            raise TieoutError("A login's name is up to 64 letters, digits and . @ + - _ with no space; choose another.")
        if any(login.name == plain_name(name) for login in self.all()):
            raise TieoutError(f"There is a login {name!r} already; `tieout logins change` sets its password.")

    def add(self, name: str, password: str) -> Login:
        self.check_free(name)
        row = (secrets.token_hex(8), plain_name(name), _new_hash(password))
        with self._connect() as db:
            db.execute("INSERT INTO logins VALUES (?, ?, ?)", row)
        return self._login(*row[:2])

    def change_password(self, name: str, password: str) -> None:
        """Signs the login out everywhere."""
        login, hashed = self.named(name).home.name, _new_hash(password)
        with self._connect() as db:
            db.execute("UPDATE logins SET hash = ? WHERE id = ?", (hashed, login))
            db.execute("DELETE FROM sessions WHERE login = ?", (login,))

    def remove(self, name: str) -> None:
        """Deletes its reports and conversations too."""
        home = self.named(name).home
        with self._connect() as db:
            db.execute("DELETE FROM logins WHERE id = ?", (home.name,))
        try:
            if home.exists():
                shutil.rmtree(home)
        except OSError as error:
            raise TieoutError(f"The login is gone, but not all of {home} ({error.strerror}); delete it.") from None

    def sign_in(self, name: str, password: str) -> str | None:
        """A new session's token, if the password is right."""
        with self._connect() as db:
            found = db.execute("SELECT id, hash FROM logins WHERE name = ?", (plain_name(name),)).fetchone()
        login, stored = found or (None, _settings(salt="00"))  # an unknown name takes as long as a known one
        if not hmac.compare_digest(_hash(password, stored), stored):
            return None
        token = secrets.token_urlsafe(32)
        with self._connect() as db:
            db.execute("DELETE FROM sessions WHERE expires < ?", (time.time(),))
            # The password may have been changed while it was being checked.
            opening = "INSERT INTO sessions SELECT ?, id, ? FROM logins WHERE id = ? AND hash = ?"
            opened = db.execute(opening, (_digest(token), time.time() + SESSION_SECONDS, login, stored)).rowcount
        return token if opened else None

    def signed_in(self, token: str) -> Login | None:
        query = "SELECT id, name FROM logins JOIN sessions ON login = id WHERE digest = ? AND expires > ?"
        with self._connect() as db:
            found = db.execute(query, (_digest(token), time.time())).fetchone()
        return self._login(*found) if found else None

    def sign_out(self, token: str) -> None:
        with self._connect() as db:
            db.execute("DELETE FROM sessions WHERE digest = ?", (_digest(token),))

    def _login(self, id: str, name: str) -> Login:
        return Login(name, self._folder / id)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        path = self._folder / "logins.sqlite"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(path)) as db:
                db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise TieoutError(f"{path} was written by a newer tieout; upgrade to open it.")
                if not version:
                    db.executescript(_SCHEMA)
                with db:
                    yield db
        except (sqlite3.Error, OSError) as error:
            raise TieoutError(f"Cannot use the logins in {path} ({error}); check the disk and try again.") from error


def plain_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _new_hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise TieoutError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters; choose another.")
    return _hash(password, _settings(secrets.token_hex(16)))


def _settings(salt: str) -> str:
    return "$".join(map(str, ("scrypt", *SCRYPT_COST, salt)))


def _hash(password: str, like: str) -> str:
    """With the cost and the salt that `like` starts with."""
    settings = like.split("$")[:5]
    n, r, p = map(int, settings[1:4])
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")  # keyboards differ in how they spell é
    key = hashlib.scrypt(typed, salt=bytes.fromhex(settings[4]), n=n, r=r, p=p, maxmem=256 * n * r)
    return "$".join([*settings, key.hex()])


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
