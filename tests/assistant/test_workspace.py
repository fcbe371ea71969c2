import pytest
from reportlab.pdfgen.canvas import Canvas

from assistant.workspace import Workspace, checked_question
from index.errors import TieoutError
from index.report import Period


@pytest.fixture
def workspace(tmp_path, sample_pdf):
    workspace = Workspace(tmp_path / "home")
    workspace.add(sample_pdf)
    return workspace


def write_letter(path):
    canvas = Canvas(str(path))
    canvas.drawString(72, 720, "Revenue was $12 million in 2024, and the outlook for the year ahead is good.")
    canvas.save()
    return path


def test_a_report_is_found_however_it_is_named(workspace, sample_pdf):
    (entry,) = workspace.reports()
    for name in (entry, entry.id, "Annual Report.pdf", " annual report ", "ANNUAL REPORT.PDF", sample_pdf):
        assert workspace.entry(name) == entry


def test_part_of_a_name_is_only_a_suggestion(workspace):
    with pytest.raises(TieoutError, match="did you mean 'Annual Report.pdf'"):
        workspace.remove_report("annual")


def test_another_file_of_the_same_name_is_another_report(workspace, tmp_path):
    (entry,) = workspace.obtain([write_letter(tmp_path / "Annual Report.pdf")])
    assert (entry.pages, len(workspace.reports())) == (1, 2)
    assert workspace.entry(tmp_path / "Annual Report.pdf") == entry


def test_a_folder_gives_its_pdfs_and_an_empty_one_says_so(workspace, tmp_path):
    for folder in ("filings/2024", "empty"):
        (tmp_path / folder).mkdir(parents=True)
    write_letter(tmp_path / "filings/2024/letter.PDF")
    for clutter in ("._letter.pdf", "notes.txt"):
        (tmp_path / "filings" / clutter).write_text("not a PDF")
    added, failure = workspace.add([tmp_path / "filings", tmp_path / "empty"])
    assert added.name == "letter.PDF"
    assert "no PDF in" in failure.message


def test_a_folder_does_not_hide_a_report_of_the_same_name(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "annual report").mkdir()
    assert workspace.obtain(["annual report"]) == workspace.reports()


def test_a_corrected_company_or_period_leaves_the_other(workspace):
    workspace.correct_profile("annual report", company=" Larkspur ")
    workspace.correct_profile("annual report", period=Period(2026, 2026))
    profile = Workspace(workspace.home).report("annual report").profile
    assert (profile.company, profile.period.name) == ("Larkspur", "FY2026")


def test_a_click_finds_the_figure_under_it_and_nothing_in_the_margin(workspace):
    fact = next(fact for fact in workspace.report("annual report").facts if fact.value == 4342e6)
    page, (left, top, _, _) = fact.location.page, fact.location.bbox
    assert workspace.operand_at("annual report", page, left - 1, top + 1).source.bbox == fact.location.bbox
    assert workspace.operand_at("annual report", page, 2, 2) is None
    assert workspace.page_image("annual report", page, 1).size == (612, 792)


def test_a_conversation_does_not_widen_when_its_report_is_removed(workspace, tmp_path):
    chosen, whole = workspace.start("annual report"), workspace.start()
    workspace.add(write_letter(tmp_path / "letter.pdf"))
    workspace.remove_report("annual report")
    assert chosen.reports == []
    assert [entry.name for entry in whole.reports] == ["letter.pdf"]
    chosen.cover(["letter"])
    assert Workspace(workspace.home).conversation(chosen.id).reports == whole.reports


def test_removing_a_report_deletes_its_data(workspace):
    workspace.remove_report("annual report")
    files = [path for path in workspace.home.rglob("*") if path.is_file()]
    assert not [path for path in files if any(mark in path.read_bytes() for mark in (b"Larkspur", b"%PDF"))]


def test_only_saved_conversations_are_listed(workspace):
    saved, _ = workspace.start(), workspace.start(save=False)
    assert [summary.id for summary in workspace.conversations()] == [saved.id]


def test_a_pasted_question_is_the_same_as_a_typed_one():
    assert checked_question("\x1b[32mNet\xa0sales?\x1b[0m\x00\udcff\r\n") == "Net sales?"
