import shutil
import sqlite3
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.errors import TieoutError
from index.read import read_report
from index.search import Search, query_vector
from index.store import Entry, Failure, Library
from tests.index.pages import Pages


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    page = Pages(tmp_path_factory.mktemp("pdf") / "orchard.pdf")
    page.cover("10-K", "For the fiscal year ended December 31, 2023").income_statement()
    page.heading("Litigation").text("A former supplier has sued us for breach of contract.")
    page.heading("People").text("Our staff are trained at the depots in which they work.")
    return page.save()


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


@pytest.fixture(scope="module")
def searched(tmp_path_factory, pdf):
    library = Library(tmp_path_factory.mktemp("library"))
    return Search(library), library.report(library.add([pdf])[0].id)


def test_a_stored_report_is_the_report_that_was_read(library, pdf):
    [entry] = library.add([pdf])
    assert Library(library.folder).report(entry.id) == read_report(pdf)


def test_pages_keep_their_order_across_workers(page):
    for number in range(1, 21):
        page.down(number).text(f"Depot {'x' * number} sold ${number} million of tools.").turn()
    seen = []
    report = read_report(page.save(), progress=lambda done, pages: seen.append((done, pages)))
    assert [(fact.location.page, fact.value) for fact in report.facts] == [(n, n * 1e6) for n in range(1, 21)]
    assert seen == sorted(seen) and seen[-1] == (20, 20)


def test_the_same_content_is_stored_once(library, pdf, tmp_path):
    first, second = library.add([pdf, shutil.copy(pdf, tmp_path / "copy.pdf")])
    assert [first] == [second] == library.entries()


def test_two_files_of_one_name_are_both_kept(library, pdf, tmp_path):
    library.add([pdf, Pages(tmp_path / pdf.name).income_statement().save()])
    assert [entry.name for entry in library.entries()] == ["orchard.pdf", "orchard (2).pdf"]


def test_each_bad_file_gets_its_cause_and_the_others_are_added(library, pdf, tmp_path):
    contents = {"not a PDF": b"Dear sir", "empty": b"", "cut off": pdf.read_bytes()[:700]}
    for at, content in enumerate(contents.values()):
        (tmp_path / f"{at}.pdf").write_bytes(content)
    Pages(tmp_path / "3.pdf").turn().save()
    *failures, added = library.add([*(tmp_path / f"{at}.pdf" for at in range(5)), pdf])
    for failure, cause in zip(failures, [*contents, "No text", "no file"], strict=True):
        assert cause in failure.message and "\n" not in failure.message
    assert library.entries() == [added]


def test_a_password_opens_a_file_and_is_not_kept(library, pdf, tmp_path):
    locked = Pages(tmp_path / "locked.pdf", encrypt="opensesame").income_statement().save()
    for wrong in (None, "guess"):
        [failure] = library.add([locked], wrong)
        assert isinstance(failure, Failure) and failure.needs_password
    entry, unlocked = library.add([locked, pdf], "opensesame")
    assert isinstance(unlocked, Entry)
    assert Library(library.folder).page_image(entry.id, 1, 1).size == (612, 792)
    assert not any(b"opensesame" in file.read_bytes() for file in library.folder.rglob("*") if file.is_file())


def test_a_report_can_be_renamed_corrected_and_removed(library, pdf):
    [entry] = library.add([pdf])
    library.report(entry.id)
    library.rename(entry.id, "Orchard 2023")
    library.set_profile(entry.id, replace(entry.profile, ticker="ORCH"))
    assert (library.report(entry.id).name, library.report(entry.id).profile.ticker) == ("Orchard 2023", "ORCH")
    library.remove(entry.id)
    assert library.entries() == list(library.folder.rglob("*.pdf")) == []
    with pytest.raises(TieoutError, match="no longer"):
        library.report(entry.id)


def test_a_report_is_stored_whole_or_not_at_all(library, pdf):
    (library.folder / "reports").write_text("in the way of the copy, which is written last")
    with pytest.raises(TieoutError, match="cannot be used"):
        library.add([pdf])
    assert library.entries() == []


def test_a_library_from_a_newer_version_is_left_alone(library):
    connection = sqlite3.connect(library.folder / "library.sqlite")
    connection.execute("PRAGMA user_version = 999")
    connection.close()
    with pytest.raises(TieoutError, match="newer"):
        Library(library.folder)


def test_figures_are_found_by_meaning(searched):
    search, report = searched
    gists = search.gists(report.id)
    assert max(gists, key=lambda text: gists[text] @ query_vector("cost of goods sold")) == "cost of sales"


def test_passages_are_found_by_heading_by_word_and_by_meaning(searched):
    search, report = searched
    closeness = {at: search.closeness(report.id, "a legal dispute", at) for at in range(len(report.passages))}
    for scores in (search.by_heading(report.id, "any lawsuits?"), search.by_words(report.id, ["suppliers"]), closeness):
        assert "sued" in report.passages[max(scores, key=scores.get)].text


@given(st.text() | st.sampled_from(['"', "a AND", "NEAR(", "text:*", "\ud800"]))
def test_any_text_is_a_safe_query(searched, query):
    search, report = searched
    found = {*search.by_words(report.id, [query, "staff"]), *search.by_heading(report.id, query)}
    assert found and found <= set(range(len(report.passages)))
