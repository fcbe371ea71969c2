"""A computer with no network, and no model yet."""

import os
import socket
import subprocess
import sys

import pytest

from index.base_model import SEARCH_MODEL, copy_model


@pytest.fixture
def offline(tmp_path):
    """Runs a command with empty caches, and with the hub at a port of this computer on which nothing listens."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        usual = {key: value for key, value in os.environ.items() if not key.upper().endswith("_PROXY")}
        usual = {key: value for key, value in usual.items() if not key.startswith(("HF_", "TIEOUT_MODELS"))}
        empty = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "HF_HOME"), str(tmp_path / "nothing"))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "HF_HUB_DISABLE_TELEMETRY": "1"}

        def run(*arguments, **variables):
            command = [sys.executable, "-m", "tieout", *map(str, arguments)]
            return subprocess.run(command, env=usual | empty | hub | variables, capture_output=True, text=True)

        yield run


def test_a_missing_model_is_named_with_the_way_to_bring_it(offline, sample_pdf):
    done = offline("add", sample_pdf)
    fetching, complaint = done.stderr.splitlines()
    assert done.returncode == 1 and SEARCH_MODEL in fetching
    assert "could not be fetched" in complaint and "tieout fetch --to" in complaint


def test_models_that_were_brought_in_a_folder_serve(offline, sample_pdf, tmp_path):
    assert "lacks the model" in offline("add", sample_pdf, TIEOUT_MODELS=str(tmp_path / "models")).stderr
    copy_model(SEARCH_MODEL, tmp_path / "models")
    done = offline("add", sample_pdf, TIEOUT_MODELS=str(tmp_path / "models"))
    assert (done.returncode, done.stderr) == (0, "")
