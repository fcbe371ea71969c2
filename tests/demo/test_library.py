from playwright.sync_api import expect

from demo.sample import SAMPLE_NAME
from demo.shelf import PAGE_SIZE
from demo.uploads import LARGEST_UPLOAD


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


def test_an_upload_says_how_far_it_has_got(screen, letter, workspace, sample_pdf):
    workspace.remove_report(SAMPLE_NAME)
    screen.open().upload(sample_pdf)
    expect(screen.page.locator("#progress")).to_contain_text(SAMPLE_NAME)
    expect(screen.reports).to_contain_text(SAMPLE_NAME)
    expect(screen.page.locator(".progress:visible")).to_have_count(0)


def test_a_report_can_be_dropped_anywhere(screen, letter):
    drop = """(bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "../dropped.pdf"));
      document.getElementById("thread").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    screen.open().page.evaluate(drop, list(letter("any.pdf").read_bytes()))
    expect(screen.reports.locator("b")).to_have_text([SAMPLE_NAME, "_dropped.pdf"])


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(screen, server, tmp_path):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(LARGEST_UPLOAD + 1)
    screen.open().upload(tmp_path / "huge.pdf")
    expect(screen.page.locator(".failure")).to_contain_text("huge.pdf is larger than 500 MB")
    assert server.uploads == []


def test_a_long_library_is_paged_filtered_and_covered_by_its_filter(screen, workspace, letter):
    workspace.add([letter(f"{'even' if number % 2 == 0 else 'odd'}-{number}.pdf") for number in range(PAGE_SIZE + 2)])
    names, heading = screen.open().reports.locator("b"), screen.page.locator("#heading")
    expect(names).to_have_count(PAGE_SIZE)
    expect(heading).to_contain_text("Covers 23 reports")
    expect(screen.button("New conversation")).to_be_in_viewport()
    screen.button("Next reports").click()
    expect(names).to_have_text(["odd-19.pdf", "even-20.pdf", "odd-21.pdf"])

    screen.page.get_by_label("Filter the library").fill("EVEN 2")
    expect(names).to_contain_text(["even-2.pdf", "even-12.pdf", "even-20.pdf"])
    screen.page.get_by_label("Filter the library").fill("larkspur fy2025")
    expect(names).to_have_text([SAMPLE_NAME])
    screen.button("Cover all that are listed").click()
    expect(heading).to_contain_text(f"Covers {SAMPLE_NAME}")
    expect(screen.open().page.get_by_label("Filter the library")).to_have_value("larkspur fy2025")


def test_the_key_figures_of_each_covered_report_are_one_click_away(screen, workspace, letter):
    workspace.add(letter("other.pdf"))
    screen.open().page.get_by_label("Key figures of").get_by_title("other.pdf").click()
    expect(screen.page.get_by_text("No financial statements were recognised")).to_be_visible()
    expect(screen.page.get_by_alt_text("Page 1 of other.pdf")).to_be_visible()
