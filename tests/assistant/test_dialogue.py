"""Conversations with the shipped model, on real PDFs."""

import pytest


def values(dialogue, *questions):
    return [dialogue.ask(question).value for question in questions]


@pytest.mark.parametrize(
    ("questions", "expected"),
    [
        (["What was net income in 2025?", "and in 2023?"], 346e6),
        (["net income 2024", "and in 2025?", "what is the change?"], 103e6),
        (["What was R&D in 2024?", "that as a percentage of sales?"], 352 / 4342),
        (["What was R&D in 2024?", "that as a percentage of sales?", "and in 2023?"], 329 / 4010),
        (["Industrial sales in 2024", "what about Laboratory?"], 2014e6),
        (["Environmental sales 2025", "and its operating income?"], 137e6),
        (["Environmental sales 2025", "what share of the total is that?"], 916 / 4820),
        (["What was diluted EPS in 2025?", "sorry, I meant 2024"], 3.16),
        (["revenue growth in 2025", "same for net income"], 103 / 482),
        (["capital expenditure in 2025", "what if it rose 10%?"], 243e6 * 1.1),
        (["What was revenue in Q3 2025?", "and the quarter before?"], 1187e6),
        (["How much was spent on advertising in 2025?", "and the year before?"], 42e6),
        (["How many employees were there?"], 14200),
        (["What was revenue in 2025?", "What was the change in percent?"], 478 / 4342),
        (["cash spent on acquisitions in 2025"], 165e6),
        (["What was net income in 2025?", "and two years earlier?"], 346e6),
        (["What was net income in 2025?", "was that more than double 2023?"], False),
        (["What was net income in 2025?", "divide that by three"], 195e6),
        (["restructring charges FY23"], 41e6),
        (["revenue CAGR from 2023 to 2025"], (4820 / 4010) ** 0.5 - 1),
        (["average capex over the last three years"], (243 + 208 + 187) / 3 * 1e6),
        (["Was net income higher in 2025 than in 2024?"], True),
        (["Which segment had the highest operating margin in 2025?"], "Laboratory"),
    ],
)
def test_a_conversation_ends_on_the_right_answer(shelf, sample, questions, expected):
    value = values(shelf.dialogue(sample), *questions)[-1]
    assert expected in value if isinstance(expected, str) else value == pytest.approx(expected)


def test_a_follow_up_is_shown_as_it_was_understood(shelf, sample):
    dialogue = shelf.dialogue(sample)
    values(dialogue, "What was net income in 2025?", "and in 2024?", "what was the percentage change?")
    assert dialogue.turns[-1].resolved == "Percentage change in Net income from FY2024 to FY2025"


def test_a_series_has_a_figure_for_each_year(shelf, sample):
    turn = shelf.dialogue(sample).ask("Show net sales from 2023 to 2025 year by year")
    assert [(point.label, point.value) for point in turn.value] == [
        ("FY2023", 4010e6),
        ("FY2024", 4342e6),
        ("FY2025", 4820e6),
    ]


def test_a_wished_unit_changes_only_the_text(shelf, sample):
    turn = shelf.dialogue(sample).ask("What was revenue in 2025, in billions? Round to one decimal place.")
    assert (turn.value, turn.text) == (4820e6, "$4.8bn")


def test_a_definition_overrides_the_glossary_for_the_rest_of_the_conversation(shelf, sample):
    dialogue = shelf.dialogue(sample)
    assert dialogue.ask("FCF in 2025").value == 523e6
    dialogue.ask("Define FCF as operating cash flow minus capex minus dividends paid.")
    turn = dialogue.ask("What was FCF in 2024?")
    assert turn.value == (663 - 208 - 133) * 1e6
    assert "dividends" in turn.definitions[0].lower()


def test_a_missing_year_is_declined_with_the_years_that_there_are(shelf, sample):
    dialogue = shelf.dialogue(sample)
    turn = dialogue.ask("What were net sales in 2019?")
    assert turn.kind == "not_found"
    assert "FY2023" in turn.text
    assert dialogue.ask("and in 2023?").value == 4010e6


@pytest.mark.parametrize(
    "question",
    [
        "What were submarine sales in 2025?",
        "What was Quillon's net income in 2025?",
        "What was Zorbex's backlog?",
        "hello",
    ],
)
def test_what_the_report_lacks_gets_no_figure(shelf, sample, question):
    assert shelf.dialogue(sample).ask(question).value is None


def test_dollars_are_never_added_to_shares(shelf, sample):
    assert shelf.dialogue(sample).ask("net income plus diluted shares in 2025").value is None


def test_a_question_on_the_text_gets_its_passage_and_page(shelf, sample):
    turn = shelf.dialogue(sample).ask("Why did gross margin improve?")
    assert turn.kind == "passage"
    assert "freight costs fell" in turn.text
    assert turn.sources[0].page == 3


def test_quarter_and_year_to_date_are_kept_apart(shelf, quarterly):
    questions = ["revenue in Q2 2025", "and for the first half?", "revenue for full year 2025"]
    assert values(shelf.dialogue(quarterly), *questions) == [540e6, 1010e6, None]


@pytest.mark.parametrize("reply", ["Quillon", "the second one", "2"])
def test_an_ambiguous_question_is_completed_by_the_reply(shelf, sample, ferry, reply):
    dialogue = shelf.dialogue(sample, ferry)
    asked = dialogue.ask("What was revenue growth in 2025?")
    assert (asked.kind, len(asked.readings)) == ("clarify", 2)
    assert dialogue.ask(reply).value == pytest.approx(170 / 1150)
    assert dialogue.ask("What was net income in 2025?").value == 480e6


def test_comparing_companies_notes_that_their_years_end_apart(shelf, sample, ferry):
    dialogue = shelf.dialogue(sample, ferry)
    assert values(dialogue, "Larkspur revenue 2025", "and for Quillon?", "what's the difference?") == [
        4820e6,
        1320e6,
        3500e6,
    ]
    assert "30 June 2025" in dialogue.turns[-1].notices[0]


def test_a_recast_figure_comes_with_the_original(shelf, ferry, earlier_ferry):
    turn = shelf.dialogue(earlier_ferry, ferry).ask("What was revenue in 2024?")
    assert turn.value == 1150e6
    assert "$1,175m" in turn.notices[0]


def test_the_same_question_gets_the_same_answer(shelf, sample):
    one, other = (shelf.dialogue(sample).ask("operating margin 2024") for _ in range(2))
    assert (one.expression, one.confidence) == (other.expression, other.confidence)


@pytest.mark.parametrize(
    "question", ["?", "💰💰", "13/45/2025 q9 h7", "revenue " * 450, "1e999 plus 0/0", "what's [MASK] \x00"]
)
def test_odd_input_gets_a_turn(shelf, sample, question):
    assert shelf.dialogue(sample).ask(question).question == question


def test_a_follow_up_on_an_unanswered_clarification_is_not_answered_outright(shelf, sample, ferry):
    dialogue = shelf.dialogue(sample, ferry)
    assert dialogue.ask("What was net income in 2025?").kind == "clarify"
    assert dialogue.ask("And in 2024?").kind == "clarify"


def test_whether_something_was_paid_is_not_whether_it_rose(shelf, sample):
    assert shelf.dialogue(sample).ask("Did they incur interest expense in 2025?").value is not False


def test_how_many_is_never_answered_in_dollars(shelf, sample):
    assert shelf.dialogue(sample).ask("How many acquisitions were there in 2025?").value is None


def test_that_does_not_reach_past_a_question_that_went_unanswered(shelf, sample):
    questions = [
        "What was net income in 2025?",
        "What were submarine sales in 2025?",
        "that as a percentage of revenue?",
    ]
    assert values(shelf.dialogue(sample), *questions) == [585e6, None, None]


@pytest.mark.parametrize(
    "follow_up", ["that as a percentage of operating income", "revenue growth between those dates"]
)
def test_nothing_is_made_up_to_stand_for_what_went_unanswered(shelf, sample, follow_up):
    assert values(shelf.dialogue(sample), "How many submarines were sold?", follow_up) == [None, None]
