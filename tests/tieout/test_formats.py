"""What a released version stored must open, and go on working, in every later one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import tieout
from tests.index.pages import Pages

FORMATS = Path(__file__).with_name("formats")


@pytest.fixture
def workspace(home, tmp_path):
    (home / "library/reports").mkdir(parents=True)
    for dump, file in (("library-2.sql", "library/library.sqlite"), ("conversations-1.sql", "conversations.sqlite")):
        with closing(sqlite3.connect(home / file)) as database:
            database.executescript((FORMATS / dump).read_text("utf-8"))
    page = Pages(tmp_path / "orchard.pdf").cover("10-K", "For the fiscal year ended December 31, 2023")
    shutil.copy(page.income_statement().save(), home / "library/reports/587691e939f102ee.pdf")
    return tieout.Workspace()


def test_an_old_library_and_conversation_open_and_go_on(workspace):
    conversation = workspace.conversation(1)
    assert [turn.value for turn in conversation.turns] == [1200e6, 0.2]
    assert [entry.name for entry in conversation.reports] == ["orchard.pdf"]
    assert conversation.ask("What was net income in 2022?").value == 300e6
    assert conversation.export("old.xlsx").stat().st_size
    assert workspace.page_image("orchard", 2, 1).size == (612, 792)


def test_embeddings_of_a_kind_that_is_no_longer_made_do_no_harm(home, workspace):
    with closing(sqlite3.connect(home / "library/library.sqlite")) as database, database:
        database.execute("INSERT INTO vectors VALUES (1, 'rows', '[\"Net income\"]', zeroblob(768))")
    assert workspace.conversation(1).ask("What was net income in 2022?").value == 300e6


def test_an_old_report_is_read_again_and_keeps_its_corrected_company(workspace, cli):
    assert cli("reread", "orchard").out == "Read orchard.pdf (Orchard Hardware, 10-K, FY2023, 2 pages)\n"
    assert workspace.conversation(1).ask("What was net income in 2023?").value == 380e6
