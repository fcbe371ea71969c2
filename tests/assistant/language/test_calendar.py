import pytest

from assistant.candidates.filing import FilingCandidates
from assistant.catalogue.breakdowns import broken_down
from assistant.catalogue.calendar import resolve
from assistant.catalogue.companies import Companies
from assistant.compose import value_of
from assistant.expression import Operand, Operation
from assistant.glossary import load_glossary
from assistant.language.names import Names
from assistant.language.question import read_question
from assistant.outcomes import outcome
from assistant.units import TIMES, UnitError, unit_of
from assistant.when import When
from index.report import RATIO


def calculator_of(report):
    companies = Companies([report], load_glossary())
    return companies.calculator(next(iter(companies.reports)))


def readings(text, report, focus=None):
    catalogue = calculator_of(report).catalogue
    return resolve(read_question(text, load_glossary(), 2025), catalogue, focus or catalogue.latest)


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("and at the prior year end?", When(2024)),
        ("twelve months earlier?", When(2024, 2, 3)),
        ("six months earlier?", When(2024)),
        ("and the three months before that?", When(2025, 1, 3)),
        ("ytd ly", When(2024, 2, 6)),
        ("Q1 of the year before", When(2024, 1, 3)),
        ("the year-to-date figure last year", When(2024, 2, 6)),
        ("cash at the start of 2025", When(2024)),
        ("cash at dec 23", When(2023)),
        ("cash at june 30", When(2025, 2, 3)),
        ("shares at the July count", When(2025, 3, 3)),
    ],
)
def test_a_period_is_placed_from_the_one_in_focus(quarterly, text, when):
    assert [each[0] for each in readings(text, quarterly)] == [when]


def test_months_before_are_counted_from_the_period_beside_them(quarterly):
    named = readings("sales in Q2 2024 compared to the previous three months", quarterly)
    assert [each[0] for each in named] == [When(2024, 2, 3), When(2024, 1, 3)]


def test_a_comparison_with_last_year_leaves_the_quarter_where_it_is(quarterly):
    assert readings("Q2 on last year", quarterly) == ((When(2025, 2, 3),),)


def test_this_quarter_is_the_latest_whatever_is_in_focus(quarterly):
    assert readings("and this quarter?", quarterly, When(2024, 2, 3))[0][0] == When(2025, 2, 3)


def test_a_month_of_a_fiscal_year_may_lie_in_the_calendar_year_before(ferry):
    assert readings("December quarter FY25", ferry) == ((When(2025, 2, 3),),)


def test_only_a_what_if_may_take_a_reported_year_for_one_to_come(ferry):
    assert When(2025) in readings("suppose revenue grows 8% in 2026", ferry)[0]
    assert When(2025) not in readings("revenue in 2026", ferry)[0]


def test_a_period_and_its_working_stand_for_each_other(ferry):
    assert all(When(2025, 3, 9) in each for each in readings("nine months, as the full year less Q4", ferry))
    assert When(2024) not in readings("2025 less 2024", ferry)[0]


def test_the_quarters_of_a_year_end_with_the_latest_reported(shelf, quarterly):
    question = "revenue by quarter in 2025"
    filings = FilingCandidates(Companies([quarterly], load_glossary()), shelf.search)
    situation = filings.situation([question], [], list(filings.companies.reports))
    at = next(at for at, each in enumerate(situation.candidates) if each.value == 540e6)
    turn = outcome(question, ("series", at), situation, filings.companies, [])
    assert [each.value for each in turn.value] == [470e6, 540e6]


def test_a_regions_products_add_up_to_the_region(shelf):
    rows = [["Europe:", "", ""], ["Boats", "410", "380"], ["Sails", "190", "170"], ["Total Europe", "600", "550"]]
    rows += [["Asia:", "", ""], ["Boats", "310", "300"], ["Sails", "90", "80"], ["Total Asia", "400", "380"]]
    income = [["Revenue", "1,000", "930"], ["Cost of sales", "700", "650"], ["Net income", "300", "280"]]
    report = shelf.annual_with("Marl Yachts, Inc.", {"Consolidated Statements of Income": income, "Revenue": rows})
    parts = broken_down("revenue", When(2025), ("product",), calculator_of(report), frozenset({"europ"}))
    assert [value_of(part) for part in parts] == [410e6, 190e6]


def test_a_small_amount_beside_a_figure_per_share_is_a_price():
    price, earnings = Operand(1.4, "GBP"), Operand(0.07, "GBP/share")
    assert unit_of(Operation("subtract", (price, earnings))) == "GBP/share"
    assert (
        unit_of(Operation("divide", (price, earnings)))
        == unit_of(Operation("divide", (Operand(59), earnings)))
        == TIMES
    )
    with pytest.raises(UnitError):
        unit_of(Operation("subtract", (Operand(2e6, "GBP"), earnings)))
    with pytest.raises(UnitError):
        unit_of(Operation("divide", (Operand(0.3, RATIO), earnings)))


def test_a_segments_name_hides_a_term_only_where_it_stands():
    segments = Names([("Equity Trading", "equity trading")])
    question = read_question("Equity Trading revenue divided by equity", load_glossary(), 2025, segments=segments)
    assert [bool(term) for term in question.terms] == [False, False, True, False, False, True]


def test_growth_on_a_stated_amount_is_a_percentage():
    expected = Operand(4.0)
    beat = Operation("subtract", (Operand(4.75, "USD/share"), expected))
    assert unit_of(Operation("divide", (beat, expected))) == RATIO
