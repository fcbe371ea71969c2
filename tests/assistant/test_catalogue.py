import pytest

from assistant.catalogue.companies import Companies
from assistant.catalogue.sentences import measured
from assistant.catalogue.short_names import ShortNames
from assistant.catalogue.table_lines import table_lines
from assistant.explain import evaluate
from assistant.glossary import load_glossary
from assistant.language.words import stems
from assistant.when import When
from index.plain import plain_report


def figure(reports, term, when, scope=()):
    companies = Companies(reports, load_glossary())
    calculator = companies.calculator(next(iter(companies.reports)))
    found = calculator.figure(calculator.term_line(term, frozenset(scope)), when)
    return found and evaluate(found)


def test_an_outflow_enters_a_formula_as_a_magnitude(sample):
    assert figure([sample], "free_cash_flow", When(2025)) == (766 - 243) * 1e6


def test_a_line_that_is_not_printed_is_derived(ferry):
    assert figure([ferry], "gross_profit", When(2025)) == 620e6


def test_tax_printed_as_a_deduction_gives_a_positive_rate(ferry):
    assert figure([ferry], "effective_tax_rate", When(2025)) == pytest.approx(120 / 600)


def test_a_quarterly_table_extends_the_statements_line(sample):
    assert figure([sample], "revenue", When(2025, 4, 3)) == 1301e6


def test_a_segments_margin_uses_its_own_sales(sample):
    assert figure([sample], "operating_margin", When(2025), ["indust"]) == pytest.approx(279 / 1639)


def test_the_first_quarter_is_the_half_year_less_the_second(quarterly):
    assert figure([quarterly], "revenue", When(2025, 1, 3)) == 470e6


def test_a_half_year_never_answers_for_the_year(quarterly):
    assert figure([quarterly], "revenue", When(2025)) is None


def test_filings_of_one_company_join_and_the_later_figure_stands(ferry, earlier_ferry):
    years = [figure([earlier_ferry, ferry], "revenue", When(year)) for year in (2023, 2024, 2025)]
    assert years == [1040e6, 1150e6, 1320e6]


@pytest.mark.parametrize(
    ("before", "after", "subject", "is_change"),
    [
        ("In 2024, warranty expense was approximately ", ".", "warranty expense", False),
        ("Freight revenue increased 8% to ", " in 2024.", "freight revenue", False),
        ("Freight revenue increased by ", " in 2024.", "freight revenue", True),
        ("Cloud sales, which include storage, mail and backup, were ", ".", "cloud sales", False),
        ("We recorded a settlement charge of ", " during the year.", "settlement charge", False),
        ("At June 30, 2024, we had ", " of unused credit lines.", "unused credit lines", False),
    ],
)
def test_a_number_in_a_sentence_is_named_by_what_it_measures(before, after, subject, is_change):
    found = measured(before, after, counted=False)
    assert (" ".join(found.subject), found.is_change) == (subject, is_change)


def test_an_item_given_only_in_the_text_serves_the_glossary(sample):
    assert figure([sample], "advertising", When(2024)) == 42e6


def test_a_note_on_other_books_is_not_the_companys_figure(shelf):
    statements = {
        "Consolidated Statements of Income": [
            ["Revenue", "910", "840"],
            ["Costs", "700", "650"],
            ["Net income", "210", "190"],
        ],
        "Assets Held for Sale": [["Inventories", "12", "9"], ["Equipment", "30", "28"], ["Total", "42", "37"]],
    }
    report = shelf.filing("Vell Mills, Inc.", ["ANNUAL REPORT 2025"], [["", "2025", "2024"]], statements)
    assert figure([report], "revenue", When(2025)) == 910e6
    assert figure([report], "inventory", When(2025)) is None


def test_liabilities_printed_in_brackets_give_a_positive_ratio(shelf):
    rows = [
        ["Inventories", "200", "180"],
        ["Cash and cash equivalents", "400", "320"],
        ["Total current assets", "600", "500"],
        ["Total assets", "900", "800"],
        ["Trade and other payables", "(150)", "(100)"],
        ["Total current liabilities", "(150)", "(100)"],
        ["Total liabilities", "(250)", "(200)"],
        ["Total equity", "650", "600"],
    ]
    report = shelf.filing(
        "Orrin Looms plc", ["ANNUAL REPORT 2025"], [["", "2025", "2024"]], {"Consolidated Balance Sheet": rows}
    )
    assert figure([report], "current_ratio", When(2025)) == 4


@pytest.mark.parametrize(
    "title",
    [
        "At December 31, 2025, estimated future amortization was as follows (in millions):",
        "The following table shows the estimated future amortization for each of the next years (in millions):",
    ],
)
def test_a_schedule_of_years_is_named_by_its_title(title):
    report = plain_report("page", [title], [["Fiscal 2026", "41"], ["Fiscal 2027", "38"]], [])
    (line,) = table_lines(report, load_glossary())
    assert (line.label, len(line.cells)) == ("Estimated future amortization", 2)


def test_a_segment_known_by_its_initials_answers_to_its_name():
    text = "We report Harbor Foods North America (HFNA) and Acme Drinks (ADRK) apart, by gross booking value (GBV)."
    segments = {frozenset(stems(name)): name for name in ("HFNA", "Pacific Rim and Indian Ocean")}
    names = ShortNames([plain_report("page", [text], [], [])], segments, {("gbv",)}, {"acm"})
    assert names.as_printed("Gross booking value in 2025") == "GBV in 2025"
    assert names.as_printed("Harbor Foods sales, and Acme Drinks'?") == "HFNA sales, and Acme Drinks'?"
    assert names.as_printed("and PRIO's?") == "and Pacific Rim and Indian Ocean's?"
