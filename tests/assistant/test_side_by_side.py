"""Several figures in one answer, and questions that build on several answers."""

import pytest

from tests.assistant.conftest import income_rows


def last(shelf, reports, *questions):
    dialogue = shelf.dialogue(*reports)
    return [dialogue.ask(question) for question in questions][-1]


@pytest.mark.parametrize(
    ("questions", "expected"),
    [
        (["Break down 2025 revenue by segment"], [1639e6, 2265e6, 916e6]),
        (["Show me goodwill and inventories side by side"], [1150e6, 622e6]),
        (["net income trend over the last three years", "and capex?"], [187e6, 208e6, 243e6]),
    ],
)
def test_a_list_has_a_figure_for_each_thing_asked_for(shelf, sample, questions, expected):
    assert sorted(point.value for point in last(shelf, [sample], *questions).value) == sorted(expected)


def test_a_breakdown_that_the_report_lacks_is_not_replaced_by_another(shelf, ferry):
    assert last(shelf, [ferry], "Break down 2025 revenue by region").value is None


@pytest.mark.parametrize(
    ("questions", "expected"),
    [
        (["revenue by segment in 2025", "which one is the smallest?", "what share of the total is that?"], 916 / 4820),
        (["dividends paid 2025", "and buybacks?", "the two together as a share of net income"], 352 / 585),
        (["dividends paid 2025", "does free cash flow cover that?"], True),
        (["dividends paid 2025", "does free cash flow cover that?", "by how much?"], 381e6),
        (["interest expense 2025", "how many times does operating income cover it?"], 795 / 58),
        (["operating income excluding restructuring charges in 2025"], 819e6),
        (["add up capex from the start of 2024 to the end of 2025"], 451e6),
        (["What did the Environmental segment sell in 2025?"], 916e6),
        (["net income 2025", "average per month?"], 585e6 / 12),
        (["net income 2025", "growth on the year before, calc it off the $ figures"], 103 / 482),
        (["operating cash flow 2025", "capex?", "divide that by operating cash flow"], 243 / 766),
        (["capex for 2023 to 2025", "add up the first two years"], 395e6),
        (["capex for 2023 to 2025", "add up the last two years"], 451e6),
        (["Was the company profitable in 2024?"], True),
        (["Environmental operating income 2025", "margin on that?"], 137 / 916),
    ],
)
def test_a_conversation_ends_on_the_right_answer(shelf, sample, questions, expected):
    assert last(shelf, [sample], *questions).value == pytest.approx(expected)


def test_both_companies_are_compared_without_being_named(shelf, sample, ferry):
    assert "Larkspur" in last(shelf, [sample, ferry], "Quillon revenue 2025", "who has the higher net income?").value


def test_how_much_more_is_between_the_two_companies(shelf, sample, ferry):
    questions = ["Quillon interest expense 2025", "and Larkspur?", "how much more did Larkspur pay?"]
    assert last(shelf, [sample, ferry], *questions).value == 38e6


def test_a_calculation_that_failed_is_nothing_to_build_on(shelf, sample):
    assert last(shelf, [sample], "net income plus diluted shares in 2025").expression is None


def test_a_unit_wished_for_in_a_sentence_of_its_own_rules_out_other_units(shelf, sample):
    question = "How did net income change from 2024 to 2025? Please give your answer to me in percent."
    assert last(shelf, [sample], question).value == pytest.approx(103 / 482)


def test_debt_that_a_note_splits_out_is_not_counted_twice(shelf):
    balance = [
        ["Cash and cash equivalents", "410", "380"],
        ["Total assets", "5,210", "4,980"],
        ["Short-term debt", "340", "430"],
        ["Long-term debt", "1,560", "1,600"],
        ["Total liabilities", "3,100", "3,020"],
    ]
    note = [["Current maturities of long-term debt", "310", "385"], ["Bank overdrafts", "30", "45"]]
    tables = {"Consolidated Balance Sheets": balance, "Note 8. Borrowings": note}
    assert last(shelf, [shelf.annual_with("Pell Mills, Inc.", tables)], "total debt 2025").value == 1900e6


def test_a_bare_change_is_between_the_two_years_just_asked_for(shelf, sample):
    assert last(shelf, [sample], "net income in 2023", "And in 2025?", "What was the change?").value == 239e6


def test_net_income_per_share_is_the_printed_figure(shelf, sample):
    assert last(shelf, [sample], "net income in 2024", "per diluted share?").value == 3.16


@pytest.mark.parametrize(
    ("questions", "expected"),
    [
        (["Industrial operating income 2025", "make that a margin on the segment's sales"], 279 / 1639),
        (["Industrial operating income 2025", "margin on that?", "Now Laboratory."], 498 / 2265),
        (["net income in 2024", "how big was the swing from there to 2025?"], 103e6),
        (["$ growth in net income, 2025 vs 2024"], 103e6),
        (["revenue in Q3 2025", "and in the year-ago quarter?"], None),
    ],
)
def test_what_the_words_make_certain_is_kept_to(shelf, sample, questions, expected):
    assert last(shelf, [sample], *questions).value == pytest.approx(expected)


def test_which_thing_is_not_answered_with_an_amount(shelf, sample):
    assert last(shelf, [sample], "Which business did they buy with the cash spent on acquisitions?").kind != "number"


def test_a_derived_balance_at_a_years_start_is_the_year_befores(shelf, sample):
    closing = last(shelf, [sample], "net debt 2024").value
    assert closing and last(shelf, [sample], "net debt at the start of 2025").value == closing


def test_spending_since_a_years_start_is_never_the_year_befores(shelf, sample):
    assert last(shelf, [sample], "total capex since the start of 2024").value != 187e6


def test_a_companys_own_very_different_ebitda_is_pointed_out_and_given_on_request(shelf):
    rows = [
        ["Revenue", "900", "800"],
        ["Depreciation and amortization", "40", "30"],
        ["Operating income", "160", "150"],
    ]
    own = [["Net income", "290", "110"], ["Interest expense", "20", "20"], ["EBITDA", "350", "160"]]
    own += [["Adjusted EBITDA", "270", "190"]]
    tables = {"Consolidated Statements of Income": [*rows, own[0]], "Other Measures": own}
    report = shelf.annual_with("Wren Tiles, Inc.", tables)
    usual = last(shelf, [report], "EBITDA in 2025")
    assert (usual.value, "$350m" in usual.notices[0]) == (200e6, True)
    assert last(shelf, [report], "EBITDA in 2025 as reported").value == 350e6
    assert last(shelf, [report], "adjusted EBITDA in 2025", "margin?").value == pytest.approx(270 / 900)


def test_the_whole_of_a_year_is_not_its_latest_quarter(shelf, quarterly):
    assert last(shelf, [quarterly], "revenue in Q2 2025", "net income for the whole of fiscal 2025?").value is None


def test_a_period_that_is_turned_down_is_not_asked_for(shelf, quarterly):
    assert last(shelf, [quarterly], "revenue in Q2 2025", "sorry, YTD not the quarter").value == 1010e6


def test_a_table_of_percentages_does_not_answer_for_the_amounts(shelf):
    amounts = [["Revenue", "900", "800"], ["Haulage and packing", "90", "88"], *income_rows(900, 800)[1:]]
    shares = [["Revenue", "100%", "100%"], ["Haulage and packing", "10%", "11%"], ["Net income", "20%", "15%"]]
    report = shelf.annual_with("Oxley Teas, Inc.", {"Results": shares, "Consolidated Statements of Income": amounts})
    turn = last(shelf, [report], "haulage and packing in 2025")
    assert (turn.value, [each for each in turn.runners_up if each.unit == "ratio"]) == (90e6, [])


def test_a_date_does_not_make_a_question_a_worked_problem(shelf, sample):
    assert last(shelf, [sample], "goodwill at 12/31/25").value == 1150e6
