import pypdfium2
import pytest

from tests.index.pages import HEIGHT, INCOME, WIDTH, Pages, cells, columns, periods, read_here, values

PROSE = [f"and the {word} depots were open for all of the" for word in ("north", "south", "east", "west", "hill")]


def test_a_borderless_statement_gives_signed_scaled_dated_facts(page):
    report = page.income_statement().read()
    assert values(report, "Other expense") == [-120e6, -60e6]
    assert periods(report, "Other expense") == ["FY2023", "FY2022"]


def test_a_box_holds_its_figure_and_nothing_else(page):
    report = page.income_statement().read()
    text = pypdfium2.PdfDocument(page.path)[0].get_textpage()
    for fact in report.facts:
        left, top, right, bottom = fact.location.bbox
        assert text.get_text_bounded(left, HEIGHT - bottom, right, HEIGHT - top).replace(" ", "") == fact.printed


def test_a_spanning_header_covers_the_columns_that_repeat_under_it(page):
    edges = (320, 400, 480, 560)
    page.put(345, "Three Months Ended June 30,", "centre").put(505, "Six Months Ended June 30,", "centre").down()
    page.table(("", "2023", "2022", "2023", "2022"), ("Sales", "$ 11", "$ 12", "$ 21", "$ 22"), edges=edges)
    assert periods(page.read(), "Sales") == ["Q2 FY2023", "Q2 FY2022", "6 months to Q2 FY2023", "6 months to Q2 FY2022"]


def test_the_rule_under_a_header_says_how_far_it_reaches(page):
    edges = (320, 400, 480, 560)
    page.put(375, "Retail", "centre").underline(270, 482).down()
    page.table(("", "North", "South", "West", "Total"), ("Sales", "$ 11", "$ 12", "$ 21", "$ 44"), edges=edges)
    assert columns(page.read(), "Sales") == ["Retail North", "Retail South", "Retail West", "Total"]


def test_a_header_of_several_lines_stays_in_its_own_column(page):
    page.table(("", "", "Earnings"), ("", "Sales", "per share", "Profit"), ("Retail", "$ 40", "$ 1.25", "$ 9"))
    assert columns(page.read(), "Retail") == ["Sales", "Earnings per share", "Profit"]


def test_a_year_covers_an_amount_and_the_percentage_beside_it(page):
    page.put(350, "2023", "centre").put(510, "2022", "centre").down()
    page.table(
        ("Federal", "$ 210", "21.0 %", "$ 105", "21.0 %"),
        ("State", "30", "3.0", "10", "2.0"),
        edges=(320, 400, 480, 560),
    )
    state = cells(page.read(), "State")
    assert [(fact.period.year, fact.value) for fact in state] == [(2023, 30), (2023, 0.03), (2022, 10), (2022, 0.02)]


def test_a_sparse_row_keeps_its_figure_in_its_column(page):
    report = page.table(("", "2023", "2022", "2021"), ("Sales", "$ 5", "$ 6", "$ 7"), ("Grant", "", "", "2")).read()
    assert periods(report, "Grant") == ["FY2021"]


def test_a_note_column_holds_no_facts(page):
    report = page.table(
        ("", "Note", "2023", "2022"), ("Revenue", "2", "860", "820"), ("Tax", "5", "(10)", "(9)")
    ).read()
    assert values(report, "Tax") == [-10, -9]


def test_a_raised_marker_is_neither_a_figure_nor_part_of_the_label(page):
    page.row("", "2023", "2022").row("Sales", "$ 50", "$ 40")
    page.put(86, "(1)", size=6, raised=4).put(401, "(2)", size=6, raised=4).row("Goodwill", "17", "15")
    goodwill = cells(page.read(), "Goodwill")
    assert [(fact.value, fact.labels.marker) for fact in goodwill] == [(17, "(1)"), (15, "(1)")]


def test_a_wrapped_label_is_whole_whichever_line_has_the_figures(page):
    page.table(
        ("", "2023", "2022"),
        ("Purchases of plant and",),
        ("  equipment", "$ 5", "$ 6"),
        ("Proceeds from the sale of", "7", "8"),
        ("  investments",),
        ("Other", "1", "2"),
    )
    rows = [fact.labels.row for fact in page.read().facts[::2]]
    assert rows == ["Purchases of plant and equipment", "Proceeds from the sale of investments", "Other"]


def test_a_section_ends_at_its_total_and_names_one_that_has_no_label(page):
    page.table(("", "2023"), ("Current assets:",), ("Cash", "$ 150"), ("Stock", "250"), ("", "400"), ("Goodwill", "90"))
    labels = [(fact.labels.section, fact.labels.row) for fact in page.read().facts]
    assert labels[2:] == [("Current assets", "Total current assets"), ("", "Goodwill")]


def test_a_row_without_a_label_is_not_called_a_total_unless_it_adds_up(page):
    report = page.table(("", "2023"), ("Cash", "$ 150"), ("Stock", "250"), ("", "777")).read()
    assert report.facts[-1].labels.row == ""


def test_a_table_carries_its_headers_and_scale_to_the_next_page(page):
    page.heading("Consolidated Statements of Income").table(("(In millions)", "2023", "2022"), *INCOME[:2]).turn()
    report = page.table(*INCOME[2:]).read()
    assert (values(report, "Net income"), periods(report, "Net income")) == ([380e6, 300e6], ["FY2023", "FY2022"])
    assert [table.statement for table in report.tables] == ["income", "income"]


def test_tables_side_by_side_stay_apart(page):
    page.table(("", "2023"), *((label, amount) for label, amount, _ in INCOME), edges=(250,))
    page.y = 60
    debts = [("Bank loans", "11"), ("Senior bonds", "12"), ("Leases due", "13"), ("Overdrafts", "14")]
    report = page.table(("", "2021"), *debts, x=320, edges=(560,)).read()
    assert (values(report, "Cost of sales"), periods(report, "Senior bonds")) == ([700], ["FY2021"])


@pytest.mark.parametrize("count", [2, 4])
def test_columns_of_text_are_read_one_after_another(tmp_path, count):
    page = Pages(tmp_path / "wide.pdf", width=100 + 220 * count)
    texts = [
        [f"{line} {name}" for line in PROSE + [line.replace("open", "shut") for line in PROSE]]
        for name in "wxyz"[:count]
    ]
    for at, lines in enumerate(texts):
        page.y = 60
        page.text(*lines, x=50 + 220 * at)
    assert [passage.text for passage in page.read().passages] == [" ".join(lines) for lines in texts]


def test_stretched_prose_is_not_a_table(page):
    for words in (["loans", "were", "$327", "million"], ["and", "then", "$332", "million"]):
        x = 50
        for word in words:
            page.put(x, word)
            x += page.canvas.stringWidth(word) + 14
        page.down()
    assert [(fact.kind, fact.value) for fact in page.read().facts] == [("prose", 327e6), ("prose", 332e6)]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_rotated_page_is_read_and_boxed_as_it_is_displayed(page, tmp_path, rotation):
    upright = page.income_statement().read().facts
    document = pypdfium2.PdfDocument(page.path)
    document[0].set_rotation(rotation)
    document.save(tmp_path / "turned.pdf")
    turned = read_here(tmp_path / "turned.pdf").facts
    left, top, right, bottom = upright[0].location.bbox
    expected = {
        90: (HEIGHT - bottom, left, HEIGHT - top, right),
        180: (WIDTH - right, HEIGHT - bottom, WIDTH - left, HEIGHT - top),
        270: (top, WIDTH - right, bottom, WIDTH - left),
    }
    assert [fact.value for fact in turned] == [fact.value for fact in upright]
    assert turned[0].location.bbox == pytest.approx(expected[rotation], abs=0.3)


def test_text_set_sideways_on_an_upright_page_is_read(page):
    page.canvas.translate(HEIGHT, 0)
    page.canvas.rotate(90)
    page.y = 300
    assert values(page.income_statement().read(), "Net income") == [380e6, 300e6]


def test_dot_leaders_are_no_part_of_a_label(page):
    report = page.table(("", "2023", "2022"), ("Defence " + "." * 90, "699", "709"), ("Other", "1", "2")).read()
    assert values(report, "Defence") == [699, 709]


def test_spaces_group_thousands_and_commas_mark_decimals(page):
    page.table(("(en milliers de dirhams)", "2023", "2022"), ("Stocks", "450 286,50", "1 806 382,25"))
    assert [(fact.value, fact.unit) for fact in page.read().facts] == [(450_286_500, "MAD"), (1_806_382_250, "MAD")]


def test_a_row_of_ranges_is_not_taken_for_a_header(page):
    page.table(("", "2023", "2022"), ("Volatility", "5.1% - 6.2%", "3.6% - 3.9%"), ("Yield", "1.5%", "1.4%"))
    assert columns(page.read(), "Yield") == ["2023", "2022"]


def test_a_table_of_contents_holds_no_cells(page):
    report = page.table(("", "Page"), ("Business", "3"), ("Risk factors", "12"), ("Properties", "25")).read()
    assert not report.tables and not report.facts
