import pytest
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

from demo.sample import SAMPLE_NAME


@pytest.fixture
def letter(tmp_path):
    def write(name, password=None):
        canvas = Canvas(str(tmp_path / name), encrypt=password)
        canvas.drawString(72, 700, f"This is {name}. Revenue was $12 million in 2025.")
        canvas.save()
        return tmp_path / name

    return write


def test_bad_files_get_a_line_each_and_do_not_stop_the_others(screen, server, letter, sample_pdf, tmp_path):
    (tmp_path / "notes.pdf").write_text("not a report")
    (tmp_path / "cut.pdf").write_bytes(sample_pdf.read_bytes()[:2000])
    screen.open().upload(letter("one.pdf"), tmp_path / "notes.pdf", tmp_path / "cut.pdf", letter("two.pdf"))
    expect(screen.page.locator(".failure")).to_contain_text(["notes.pdf", "cut.pdf"])
    expect(screen.reports.locator("b")).to_have_text([SAMPLE_NAME, "one.pdf", "two.pdf"])
    assert server.uploads == []


def test_a_locked_report_asks_for_its_password_until_it_is_right(screen, server, letter):
    screen.open().upload(letter("locked.pdf", password="sesame"))
    password = screen.page.get_by_label("locked.pdf needs a password")
    password.fill("wrong")
    password.press("Enter")
    expect(screen.page.locator(".failure")).to_contain_text("does not open locked.pdf")
    password.fill("sesame")
    password.press("Enter")
    expect(screen.page.get_by_alt_text("Page 1 of locked.pdf")).to_be_visible()
    expect(password).to_have_count(0)
    assert server.uploads == []


def test_cancelling_the_password_prompt_deletes_the_upload(screen, server, letter):
    screen.open().upload(letter("locked.pdf", password="sesame"))
    screen.button("Cancel").click()
    expect(screen.page.get_by_text("needs a password")).to_have_count(0)
    assert server.uploads == []


def test_the_name_company_and_period_can_be_corrected(screen, workspace):
    screen.open().page.get_by_label(f"Edit {SAMPLE_NAME}").click()
    for field, text in {"Name": "Interim", "Company": "Larkspur Group", "Fiscal year": "2026"}.items():
        screen.reports.get_by_label(field, exact=True).fill(text)
    screen.reports.get_by_label("Period").select_option("Q2")
    screen.button("Save").click()
    expect(screen.reports.locator(".item")).to_contain_text("Q2 FY2026")
    assert workspace.entry("Interim").profile.company == "Larkspur Group"


def test_removing_a_report_deletes_its_data_and_keeps_saved_answers(screen, workspace, save, cell):
    save(cell("Net income", 2025))
    screen.reopen_latest()
    screen.page.get_by_label(f"Edit {SAMPLE_NAME}").click()
    screen.button("Remove").click()
    expect(screen.reports).to_have_text("None yet.")
    assert list(workspace.home.rglob("*.pdf")) == []
    screen.turns.get_by_role("button", name="$585m").click()
    expect(screen.page.get_by_text("no longer in the library")).to_be_visible()


def test_a_conversation_covers_the_ticked_reports(screen, workspace, letter):
    workspace.add(letter("other.pdf"))
    heading, other = screen.open().page.locator("#heading"), screen.page.get_by_label("Cover other.pdf")
    other.click()
    expect(other).not_to_be_checked()
    screen.ask("What was net income in 2025?")
    conversation = workspace.conversation(workspace.conversations()[0].id)
    assert [entry.name for entry in conversation.reports] == [SAMPLE_NAME]
    other.click()
    expect(heading).to_contain_text(f"Covers {SAMPLE_NAME}, other.pdf")
    assert len(conversation.reports) == 2


def test_a_missing_copy_is_explained_where_its_page_would_be(screen, workspace, letter):
    (entry,) = workspace.add(letter("lost.pdf"))
    next(workspace.home.rglob(f"{entry.id}.pdf")).unlink()
    screen.open().reports.locator(".item").last.click()
    expect(screen.page.locator("#page")).to_contain_text("Add the file again")
