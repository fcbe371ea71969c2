"""A real Dask scheduler and two workers, each a process of its own, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from index import cluster as cluster_module
from index.errors import TieoutError
from index.store import Library
from tests.index.pages import Pages, annual_report

distributed = pytest.importorskip("distributed")
LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.workers = folder, stack, {}
        note = folder / "scheduler.json"
        self.scheduler = self.launch("scheduler", "dask_scheduler", "--port", "0", "--scheduler-file", note)
        while not (note.exists() and note.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(note.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def launch(self, name, program, *arguments):
        (self.folder / name).mkdir()
        command = [sys.executable, "-m", f"distributed.cli.{program}", *map(str, arguments), *LOCAL_ONLY]
        process = self.stack.enter_context(subprocess.Popen(command, cwd=self.folder / name, stderr=subprocess.DEVNULL))
        self.stack.callback(process.kill)
        return process

    def hire(self, *names):
        for name in names:
            options = ["--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
            self.workers[name] = self.launch(name, "dask_worker", self.address, *options)
        self.client.wait_for_workers(len(self.workers), timeout=120)

    def kill_a_busy_worker(self):
        names = {address: each["name"] for address, each in self.client.scheduler_info()["workers"].items()}
        busy = [names[address] for address, tasks in self.client.processing().items() if tasks]
        for name in busy[:1]:
            self.workers.pop(name).kill()


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


def test_a_cluster_that_loses_a_worker_midway_reads_what_this_computer_does(cluster, tmp_path):
    pdfs = [annual_report(tmp_path, "Orchard Tools", year, year) for year in range(2018, 2024)]
    pdfs.append(Pages(tmp_path / "locked.pdf", encrypt="opensesame").income_statement().save())
    pdfs.append(Pages(tmp_path / "blank.pdf").turn().save())
    cluster.hire("first", "second")

    def kill_one(name, done, pages):
        if len(cluster.workers) == 2:
            cluster.kill_a_busy_worker()

    there, here = Library(tmp_path / "there"), Library(tmp_path / "here")
    *entries, failure = there.add(pdfs, "opensesame", kill_one, cluster.address)
    assert len(cluster.workers) == 1
    assert [*entries, failure] == here.add(pdfs, "opensesame")
    assert "No text could be read from blank.pdf" in failure.message
    for entry in entries:
        assert there.report(entry.id) == here.report(entry.id)
        assert (there.vectors(entry.id, "headings")[1] == here.vectors(entry.id, "headings")[1]).all()
        assert there.page_image(entry.id, 1, 1).size == (612, 792)


def test_a_scheduler_with_no_workers_is_named(cluster, sample_pdf, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "IDLE_SECONDS", 1)
    with pytest.raises(TieoutError, match="no workers"):
        Library(tmp_path / "library").add([sample_pdf], scheduler=cluster.address)


def test_an_address_with_no_scheduler_is_named(sample_pdf, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf, pytest.raises(TieoutError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        Library(tmp_path / "library").add([sample_pdf], scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_worker_with_another_reader_refuses(sample_pdf):
    with pytest.raises(TieoutError, match="another version"):
        cluster_module.read_remotely(sample_pdf.read_bytes(), "id", "a.pdf", reader_version=0)
