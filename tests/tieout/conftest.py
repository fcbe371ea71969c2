import json
from dataclasses import dataclass

import pytest

from tieout.cli import run


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def records(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def complaint(self):
        assert self.status != 0
        (line,) = self.err.splitlines()
        return line


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, so that the models are loaded once."""
    return lambda *arguments: Outcome(run(list(map(str, arguments))), *capsys.readouterr())
