"""Figures that a table's scale or a nearby date must not reach."""

import pytest

from tests.index.pages import cells, periods, values

YEARS = ("", "2023", "2022")


def in_prose(report):
    return [(f.value, f.period and f.period.name) for f in report.facts if f.kind == "prose" and f.location.page > 1]


def annual(page):
    return page.cover("10-K", "For the fiscal year ended December 31, 2023")


@pytest.mark.parametrize(
    ("row", "value"),
    [
        (("Average daily rate", "$ 161", "$ 154"), 161),
        (("Cash cost per tonne", "47", "44"), 47),
        (("Expected term (years)", "6.1", "6.0"), 6.1),
        (("Ratio of earnings to fixed charges", "12.4", "9.8"), 12.4),
        (("Employees at year end", "840", "790"), 840),
        (("Sales per store", "412", "398"), 412_000),
    ],
)
def test_the_tables_scale_covers_only_amounts(page, row, value):
    page.table(("(In thousands)", "2023", "2022"), ("Sales", "$ 9,100", "$ 8,400"), row)
    assert values(page.read(), row[0])[0] == value


def test_volumes_beside_a_rate_of_growth_are_not_percentages(page):
    page.table(("", "Volume 2023", "Volume 2022", "% change"), ("Cement", "45.2", "43.0", "5%"))
    assert values(page.read(), "Cement") == pytest.approx([45.2, 43.0, 0.05])


@pytest.mark.parametrize("label", ["Time deposits less than $100,000", "Deposits, including those of $250,000 or more"])
def test_a_threshold_in_a_label_is_no_figure(page, label):
    annual(page).table(("(In millions)", "2023", "2022"), ("Savings", "$ 910", "$ 840"), (label, "47", "44"))
    assert in_prose(page.read()) == []


def test_the_amounts_that_make_up_a_ratio_keep_their_scale(page):
    rows = ("Leverage ratio", "", ""), ("Total debt", "$ 4,200", "$ 4,100"), ("Less cash", "850", "790")
    page.table(("(In millions)", "2023", "2022"), *rows)
    assert values(page.read(), "Less cash") == [850e6, 790e6]


def test_a_life_and_a_year_of_maturity_are_not_scaled(page):
    page.table(("(In millions)", "Amount", "Average life", "Maturity"), ("Loans", "$ 499", "17.8", "2031"))
    assert values(page.read(), "Loans") == [499e6, 17.8, 2031]


def test_a_table_of_staff_borrows_no_scale_and_passes_it_on(page):
    page.table(("(In thousands)", "2023", "2022"), ("Wages", "£ 2,212", "£ 2,050"), ("Pensions", "140", "131"))
    page.text("The average number of employees was as follows:").table(YEARS, ("Works", "6", "5"), ("Office", "1", "2"))
    page.text("The fees were as follows:").table(YEARS, ("Audit", "£ 90", "£ 85"), ("Tax", "7", "6"))
    report = page.read()
    assert values(report, "Works") + values(report, "Audit") == [6, 5, 90_000, 85_000]


def test_a_percent_sign_after_a_year_heads_a_column_of_percentages(page):
    page.text("(In thousands)").table(("", "2023 %", "2022 %"), ("Discount", "4.8", "1.8"), ("Prices", "3.1", "3.4"))
    assert values(page.read(), "Discount") == [0.048, 0.018]


def test_where_every_percentage_has_its_sign_a_bare_figure_is_not_one(page):
    page.table(YEARS, ("Efficiency", "96%", "93%"), ("Utilisation", "56%", "61%"), ("Accidents", "0.22", "0.57"))
    assert values(page.read(), "Accidents") == [0.22, 0.57]


def test_the_drivers_of_growth_are_points(page):
    page.table(("", "% Change", "Volume", "Pricing"), ("North", "19%", "3", "16"), ("South", "4%", "(2)", "6"))
    assert values(page.read(), "North") == [0.19, 0.03, 0.16]


def test_a_quarter_under_a_fiscal_year_may_end_in_the_calendar_year_before(page):
    page.cover("10-K", "For the fiscal year ended June 30, 2023")
    page.table(("Quarter Ended", "September 30", "March 31"), ("Fiscal Year 2023",), ("Sales", "$ 510", "$ 540"))
    assert periods(page.read(), "Sales") == ["Q1 FY2023", "Q3 FY2023"]


def test_a_schedules_total_is_not_of_its_last_year(page):
    page.text("Payments due as of December 31, 2023 were as follows:")
    rows = ("", "2024", "2025", "2026", "2027 Total"), ("Notes", "$ 10", "$ 20", "$ 30", "$ 60")
    assert periods(page.table(*rows, edges=(320, 400, 480, 560)).read(), "Notes")[-1] == "FY2023"


def test_a_comparison_of_two_years_belongs_to_the_later(page):
    page.table(("", "Price", "Mix"), ("2023 Compared to 2022",), ("North", "1.5%", "0.4%"), ("South", "2.0%", "0.1%"))
    assert periods(page.read(), "North") == ["FY2023", "FY2023"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Research cost £95,000 (2022: £86,000).", [(95_000, "FY2023"), (86_000, "FY2022")]),
        ("The number of fitters was 232 (2022 - 213).", [(232, "FY2023"), (213, "FY2022")]),
        ("Sales for the year were $9 million, against $8 million last year.", [(9e6, "FY2023"), (8e6, "FY2022")]),
        ("Sales for the quarter were $9 million.", [(9e6, None)]),
        (
            "In 2023 and 2022 tax was $7 million (or 8%) and $2 million (or 3%), respectively.",
            [(7e6, "FY2023"), (0.08, "FY2023"), (2e6, "FY2022"), (0.03, "FY2022")],
        ),
        ("• 41,200 miles of mains and pipes;", [(41_200, None)]),
        ("This includes 465 Northern stores.", [(465, None)]),
        ("Fuel had a 48-percentage-point impact.", [(0.48, None)]),
        ("We report under the Exchange Act of 1934, as amended.", []),
    ],
)
def test_figures_in_sentences_are_read_and_dated(page, sentence, expected):
    assert in_prose(annual(page).text(sentence).read()) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Receivables, net of allowances of $33 and $24", [(33e6, "FY2023"), (24e6, "FY2022")]),
        ("Common stock, 44,322,000 and 44,266,000 shares issued", [(44_322_000, "FY2023"), (44_266_000, "FY2022")]),
        ("4.25% notes due 2057", [(0.0425, "FY2023")]),
        ("Time deposits of $100,000 or more", []),
        ("Common stock, 1,227 shares issued", []),
    ],
)
def test_a_figure_in_a_rows_label_is_a_fact_if_its_scale_is_certain(page, label, expected):
    annual(page).table(("(In millions)", "2023", "2022"), ("Cash", "$ 410", "$ 380"), (label, "973", "829"))
    assert in_prose(page.read()) == expected


def test_digits_that_wrap_onto_the_next_line_are_one_figure(page):
    page.table(YEARS, ("Loans", "200,000,000", "300,000,000"), ("Total", "222,719,", "333,786,4"), ("", "450", "10"))
    assert [fact.printed for fact in cells(page.read(), "Total")] == ["222,719,450", "333,786,410"]


def test_an_amount_due_that_looks_like_a_year_is_scaled(page):
    page.table(("(In thousands)", "Total", "Payments due"), ("Leases", "$ 820", "$ 410"), ("Other", "2400", "1967"))
    assert values(page.read(), "Other") == [2_400_000, 1_967_000]
