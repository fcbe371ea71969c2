"""Whatever happens, a report is either fully in the library or absent from it."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace

import psutil
import pypdfium2
import pytest

from index.errors import TieoutError
from index.read import read_report
from index.search import Search
from index.store import Entry, Library
from tests.index.pages import Pages, annual_report, endless_page

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and resource limits")


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pdfs")
    return [annual_report(folder, "Orchard Tools", year, year) for year in range(2018, 2024)]


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


def start_adding(library, *paths, limits=""):
    environment = os.environ | {"TIEOUT_HOME": str(library.folder.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    command = ["bash", "-c", f'{limits}\nexec "$@"', "-", sys.executable, "-m", "tieout", "add", *map(str, paths)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def execute(library, statement):
    with closing(sqlite3.connect(library.folder / "library.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def whole_reports(folder):
    """The names of the reports, each checked. The next writer must leave no file but theirs."""
    library = Library(folder)
    assert execute(library, "PRAGMA integrity_check") == [("ok",)]
    entries = library.entries()
    assert execute(library, "SELECT count(*) FROM vectors WHERE kind = 'headings'") == [(len(entries),)]
    for entry in entries:
        assert sum(fact.kind == "cell" for fact in library.report(entry.id).facts) == 8
        assert library.page_image(entry.id, 2, 0.5).size == (306, 396)
    library.add([])
    files = {path.name for path in folder.glob("*/*")}
    assert files == {f"{entry.id}.pdf" for entry in entries}
    return [entry.name for entry in entries]


@contextmanager
def every_state_on_disk(folder, copies):
    """Copies the folder at each line of the store's code at which it has changed: all that a kill could leave."""
    seen = []

    def trace(frame, *_):
        if not frame.f_code.co_filename.endswith(("store.py", "copies.py", "schema.py")):
            return None
        state = sorted((str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in folder.rglob("*"))
        if state not in seen:
            seen.append(state)
            copies.append(shutil.copytree(folder, folder.with_name(f"moment {len(copies)}")))
        return trace

    usual = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(usual)


def test_a_kill_at_any_line_of_adding_rereading_or_removing_leaves_the_library_whole(library, pdfs):
    [kept] = library.add(pdfs[:1])
    moments = []
    with every_state_on_disk(library.folder, moments):
        [entry] = library.add(pdfs[1:2])
        library.reread([kept.id])
        library.remove(entry.id)
    found = [sorted(whole_reports(moment)) for moment in moments]
    assert len(found) > 10
    assert {tuple(names) for names in found} == {(kept.name,), (kept.name, entry.name)}


def test_a_killed_add_leaves_no_process_and_is_finished_by_the_next(library, pdfs):
    adding = start_adding(library, *pdfs)
    while not any(library.folder.glob("unsettled/*")) and adding.poll() is None:
        time.sleep(0.001)
    workers = psutil.Process(adding.pid).children()
    adding.kill()
    adding.communicate()
    assert adding.returncode == -signal.SIGKILL and workers
    assert all(left.status() == psutil.STATUS_ZOMBIE for left in psutil.wait_procs(workers, timeout=5)[1])
    assert len(whole_reports(library.folder)) < len(pdfs)
    library.add(pdfs)
    assert whole_reports(library.folder) == [pdf.name for pdf in pdfs]


@pytest.mark.parametrize("too_large", ["database", "copy"])
def test_a_full_disk_is_named_and_loses_nothing(library, pdfs, sample_pdf, tmp_path, too_large):
    library.add(pdfs[:1])
    padded = tmp_path / "padded.pdf"
    padded.write_bytes(pdfs[1].read_bytes().replace(b"\nxref\n", b"\n%" + b" " * 500_000 + b"\nxref\n"))
    kilobytes = (library.folder / "library.sqlite").stat().st_size // 1024 + 40
    adding = start_adding(library, padded if too_large == "copy" else sample_pdf, limits=f"ulimit -f {kilobytes}")
    (complaint,) = adding.communicate()[1].splitlines()
    assert adding.returncode == 1 and "has space" in complaint
    assert whole_reports(library.folder) == [pdfs[0].name]


def test_two_writers_and_a_reader_share_a_library_that_does_not_yet_exist(tmp_path, pdfs):
    library = Library(tmp_path / "library")
    shutil.rmtree(library.folder)
    writers = [start_adding(library, *order) for order in (pdfs, pdfs[::-1])]
    library = Library(library.folder)
    while any(writer.poll() is None for writer in writers):
        for entry in library.entries():
            assert library.report(entry.id).facts and library.vectors(entry.id, "figures")[0]
        time.sleep(0.02)
    for writer in writers:
        out, err = writer.communicate()
        assert (writer.returncode, out.count("Added"), err) == (0, len(pdfs), "")
    assert sorted(whole_reports(library.folder)) == [pdf.name for pdf in pdfs]


def test_a_pdf_that_hangs_the_reader_fails_alone_and_one_such_page_costs_that_page(
    library, pdfs, tmp_path, monkeypatch
):
    monkeypatch.setenv("TIEOUT_PAGE_SECONDS", "1.2")
    endless = endless_page(Pages(tmp_path / "endless.pdf")).save()
    mixed = endless_page(Pages(tmp_path / "mixed.pdf").income_statement().turn()).save()
    failure, partial, sound = library.add([endless, mixed, pdfs[0]])
    assert "endless.pdf crashes or hangs" in failure.message
    assert (partial.unread_pages, sound.unread_pages) == ((2,), ())
    with pytest.raises(TieoutError, match="Page 2 of mixed.pdf crashes or hangs"):
        library.page_image(partial.id, 2, 1)
    assert library.page_image(partial.id, 1, 1).size == (612, 792)


def test_pages_whose_process_crashes_are_read_by_another(page):
    for number in range(1, 101):
        page.down(number % 20).text(f"Depot {'x' * (number % 50)} sold ${number} million of tools.").turn()
    others, crashed = set(psutil.Process().children()), []

    def crash(done, pages):
        for worker in set(psutil.Process().children()) - others if not done else ():
            worker.send_signal(signal.SIGSEGV)
            crashed.append(worker)

    report = read_report(page.save(), progress=crash)
    assert crashed and [fact.value for fact in report.facts] == [n * 1e6 for n in range(1, 101)]


def test_a_file_that_changes_while_it_is_read_is_refused(library, pdfs, tmp_path):
    growing = shutil.copy(pdfs[0], tmp_path / "growing.pdf")

    def append(name, done, pages):
        with growing.open("ab") as file:
            file.write(b"\n")

    [failure] = library.add([growing], progress=append)
    assert "changed while" in failure.message and whole_reports(library.folder) == []


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM vectors",
        "UPDATE vectors SET float16 = substr(float16, 1, 101)",
        "UPDATE vectors SET float16 = zeroblob(length(float16))",
        "UPDATE vectors SET texts = '[\"cut off'",
        "UPDATE vectors SET texts = replace(texts, 'sales', 'sails')",
    ],
)
def test_a_lost_or_damaged_index_is_rebuilt(library, pdfs, damage):
    [entry] = library.add(pdfs[:1])
    gists = list(Search(library).gists(entry.id))
    sound = execute(library, "SELECT * FROM vectors WHERE kind = 'figures'")
    execute(library, damage)
    assert "cost of sales" in gists and list(Search(library).gists(entry.id)) == gists
    assert execute(library, "SELECT * FROM vectors WHERE kind = 'figures'") == sound


def test_the_reports_outlive_a_damaged_database(library, pdfs):
    [entry] = library.add(pdfs[:1])
    (library.folder / "library.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(TieoutError, match="move it aside and run `tieout add"):
        Library(library.folder)
    (library.folder / "library.sqlite").unlink()
    afresh = Library(library.folder)
    afresh.add([])
    [again] = afresh.add(list(library.folder.glob("reports/*")))
    assert (again.id, again.profile) == (entry.id, entry.profile)


def test_a_lost_copy_is_named_and_comes_back_with_the_file(library, pdfs):
    [entry] = library.add(pdfs[:1])
    shutil.rmtree(library.folder / "reports")
    assert "Add the file again" in library.reread([entry.id])[0].message
    assert library.add(pdfs[:1]) == [entry] and whole_reports(library.folder) == [entry.name]


def test_a_protected_report_is_read_again_without_its_password_and_keeps_its_corrections(library, tmp_path):
    locked = Pages(tmp_path / "locked.pdf", encrypt="opensesame").cover("10-K", "For the year ended June 30, 2023")
    [entry] = library.add([locked.income_statement().save()], "opensesame")
    library.rename(entry.id, "Mine")
    library.set_profile(entry.id, replace(entry.profile, company="Orchard Hardware"))
    before = library.report(entry.id)
    execute(library, "UPDATE reports SET reader = 0")
    execute(library, "DELETE FROM facts")
    assert library.entries()[0].outdated
    [again] = library.reread([entry.id])
    assert isinstance(again, Entry) and not again.outdated and library.report(entry.id) == before


def test_input_beyond_the_limits_is_refused_within_little_memory_and_time(library, tmp_path):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.write(b"%PDF-1.7\n")
        file.truncate(200 << 30)  # a hole, which takes no room
    long = pypdfium2.PdfDocument.new()
    for _ in range(10_001):
        long.new_page(10, 10).close()
    long.save(tmp_path / "long.pdf")
    adding = start_adding(library, tmp_path / "huge.pdf", tmp_path / "long.pdf", limits="ulimit -d 1000000 -t 10")
    assert adding.communicate()[1].splitlines() == [
        "huge.pdf is larger than 500 MB. Split it and add the parts.",
        "long.pdf has more than 10,000 pages. Split it and add the parts.",
    ]
    assert whole_reports(library.folder) == []
