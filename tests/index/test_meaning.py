from datetime import date

import pytest

from index.meaning.periods import Calendar, read_when
from index.meaning.tie_out import totals
from tests.index.pages import INCOME, cells, periods, values

YEARS = ("", "2023", "2022")


def measures(report):
    return {fact.labels.row: (fact.value, fact.unit) for fact in report.facts if fact.place[1] == 0}


def test_per_share_amounts_shares_and_rates_escape_the_tables_scale(page):
    page.text("(In millions, except shares in thousands and per share amounts)").table(
        YEARS,
        ("Net income", "$ 380", "$ 300"),
        ("Margin", "31.7%", "30.0%"),
        ("Dividends ($1.20 declared per share)", "(48)", "(40)"),
        ("Anti-dilutive share repurchases", "(36)", "(45)"),
        ("Earnings per share:",),
        ("  Basic", "$ 3.10", "$ 2.50"),
        ("Shares used in calculation (000’s)",),
        ("  Diluted", "122,580", "120,000"),
    )
    assert list(measures(page.read()).values()) == [
        (380e6, "USD"),
        (0.317, "ratio"),
        (-48e6, "USD"),
        (-36e6, "USD"),
        (3.1, "USD/share"),
        (122_580_000, "shares"),
    ]


def test_pence_and_cents_become_base_units(page):
    page.table(
        ("£’000", "2023", "2022"), ("Profit", "4,734", "68"), ("(c) Rent", "7", "8"), ("Basic EPS", "39.1p", "0.6p")
    )
    assert list(measures(page.read()).values()) == [(4_734_000, "GBP"), (7000, "GBP"), (0.391, "GBP/share")]


def test_a_percent_sign_on_the_first_figure_or_the_total_serves_the_run(page):
    page.table(
        ("(In millions)", "2023"),
        ("Sales", "$ 900"),
        ("Change:",),
        ("Volume", "2.5"),
        ("Price", "1.5"),
        ("Total change", "4.0 %"),
    )
    page.text("The rate is made up as follows:").table(("", "2023"), ("Federal", "21.0 %"), ("State", "3.4"))
    report = page.read()
    assert values(report, "Price") + values(report, "State") == [0.015, 0.034]


def test_a_note_pages_earlier_scales_tables_and_prose_but_not_counts(page):
    page.text("All amounts are in millions unless otherwise noted.").turn().text("We keep our books with care.").turn()
    page.text("Capital spending was $3,588 in 2023.", "It was made up as follows:").table(
        YEARS, ("Land", "$ 88", "$ 70")
    )
    report = page.text("Our depots were as follows:").table(YEARS, ("Canada", "105", "101")).read()
    assert [fact.value for fact in report.facts] == [3588e6, 88e6, 70e6, 105, 101]


def test_a_scale_given_on_one_row_does_not_come_from_the_table_before(page):
    page.income_statement().text("Hotel figures were as follows:")
    report = page.table(YEARS, ("Rooms (in millions)", "$ 813", "$ 557"), ("Daily charge", "$ 260", "$ 201")).read()
    assert values(report, "Daily charge") == [260, 201]


def test_a_note_of_the_scale_that_wraps_covers_every_column(page):
    page.row(*YEARS).put(440, "(In millions, except par value", "centre").down().put(470, "amounts)", "centre").down()
    assert values(page.table(*INCOME).read(), "Net sales") == [1200e6, 1000e6]


def test_years_may_head_blocks_of_rows(page):
    page.table(("", "North", "South"), ("2023",), ("  Sales", "$ 5", "$ 6"), ("2022",), ("  Sales", "$ 3", "$ 4"))
    assert periods(page.read(), "Sales") == ["FY2023", "FY2023", "FY2022", "FY2022"]


def test_a_movement_belongs_to_the_year_between_two_balances(page):
    page.table(
        ("", "Amount"),
        ("Balance at December 31, 2021", "$ 10"),
        ("Additions", "5"),
        ("Balance at December 31, 2022", "$ 15"),
    )
    assert [(fact.period.year, fact.period.months) for fact in page.read().facts] == [(2021, 0), (2022, 12), (2022, 0)]


def test_a_change_belongs_to_the_later_period(page):
    report = page.table(("", "2022", "2023", "Change"), ("Sales", "$ 100", "$ 110", "10%")).read()
    assert periods(report, "Sales") == ["FY2022", "FY2023", "FY2023"]


def test_a_quarterly_filing_is_known_by_its_cover_and_named_in_its_fiscal_year(page):
    page.cover("10-Q", "For the quarterly period ended July 29, 2023")
    page.put(420, "Six Months Ended", "centre").down().table(("", "July 29, 2023", "July 30, 2022"), *INCOME)
    report = page.read()
    profile = report.profile
    assert (profile.company, profile.kind, profile.currency) == ("Orchard Tools, Inc.", "10-Q", "USD")
    assert (profile.period.name, profile.period.end) == ("Q2 FY2024", date(2023, 7, 29))
    assert periods(report, "Net sales") == ["6 months to Q2 FY2024", "6 months to Q2 FY2023"]


@pytest.mark.parametrize("name", [2022, 2023])
def test_a_year_that_ends_in_january_has_the_name_that_the_report_gives_it(page, name):
    page.cover("10-K", "For the fiscal year ended January 28, 2023")
    page.text(*[f"We opened depots in fiscal {name}."] * 4)
    assert page.read().profile.period.fiscal_year == name


def test_only_the_consolidated_statement_is_primary(page):
    for title in ("Summary Statements of Income", "Consolidated Statements of Income", "Parent Statements of Income"):
        page.income_statement(title).turn()
    assert [table.statement for table in page.read().tables] == [None, "income", None]


def test_a_balance_sheet_holds_balances(page):
    rows = [("Cash", "$ 1", "$ 2"), ("Stock", "3", "4"), ("Plant", "5", "6"), ("Total assets", "$ 9", "$ 12")]
    report = page.heading("Consolidated Balance Sheets").table(YEARS, *rows).read()
    assert {fact.period.months for fact in report.facts} == {0}


def test_a_table_knows_the_headings_over_it(page):
    page.heading("Item 6. Reserved").heading("Item 7. Discussion").heading("Segments", 13).text("We have two of them.")
    page.heading("Retail").text("It did well.").heading("Wholesale").table(YEARS, *INCOME)
    assert page.read().tables[0].headings == ("Item 7. Discussion", "Segments", "Wholesale")


def test_figures_that_add_up_foot_and_a_misprinted_total_does_not(page):
    page.table(YEARS, ("North", "$ 1,410", "$ 1,300"), ("South", "2,250", "2,100"), ("Total sales", "3,661", "3,900"))
    report = page.read()
    assert [fact.foots for fact in cells(report, "North")] == [True, False]
    assert [(total.foots, total.nearest) for total in totals(report.facts)] == [(True, 3660), (False, 3400)]


def test_a_figure_is_repeated_only_for_the_same_period(page):
    report = page.income_statement().text("Sales were $1.2 billion in 2023, and $1.0 billion in 2019.").read()
    assert [fact.repeated for fact in cells(report, "Net sales")] == [True, False]


def test_a_run_of_basis_points_keeps_their_scale(page):
    report = page.table(("", "2023"), ("Reported", "15 bps"), ("Disposals", "2,050"), ("Other", "28")).read()
    assert [fact.value for fact in report.facts] == [0.0015, 0.205, 0.0028]


def test_where_a_column_is_per_share_the_others_are_not(page):
    page.table(("(In millions)", "Profit", "EPS"), ("Profit and EPS", "$ 805", "$ 0.52"), ("Disposals", "37", "0.02"))
    assert [fact.value for fact in cells(page.read(), "Profit and EPS")] == [805e6, 0.52]


def test_a_dated_column_of_options_counts_shares(page):
    report = page.table(("", "2021 Number of options"), ("Granted", "30,247"), ("Lapsed", "1,200")).read()
    assert {fact.unit for fact in report.facts} == {"shares"}


def test_a_bare_dollar_is_that_of_the_place_of_listing(page):
    report = page.text("Our shares trade on the Toronto Stock Exchange.").income_statement().read()
    assert {fact.unit for fact in report.facts} == {"CAD"}


def test_quarters_under_the_years_end_date_stay_apart():
    headers = [f"Year Ended December 31, 2023 {quarter} Quarter" for quarter in ("First", "Fourth")]
    assert [Calendar(known=True).period(read_when(header)).name for header in headers] == ["Q1 FY2023", "Q4 FY2023"]


def test_a_count_of_people_in_thousands_is_not_money(page):
    page.text("(In thousands)").table(
        YEARS, ("Total paid subscribers", "61,200", "58,900"), ("On trial", "4,100", "3,800")
    )
    assert measures(page.read())["Total paid subscribers"] == (61_200_000, "number")
