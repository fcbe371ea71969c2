"""Questions, plans and reports that are unusual enough to have no ordinary answer."""

from dataclasses import replace

import pytest

from assistant.candidates.filing import FilingCandidates
from assistant.catalogue.breakdowns import broken_down
from assistant.catalogue.companies import Companies
from assistant.catalogue.short_names import ShortNames
from assistant.glossary import load_glossary
from assistant.language.amounts import stated_numbers
from assistant.language.words import split_words, stems
from assistant.outcomes import outcome
from assistant.problems.sums import typed_sum
from assistant.when import When

SALES, AVERAGE_SALES = 4820e6, (4820e6 + 4342e6 + 4010e6) / 3


def outcome_after_net_income(shelf, sample, question, plan):
    """In the plan, "sales" and "that" stand for those candidates."""
    companies, first = Companies([sample], load_glossary()), shelf.dialogue(sample).ask("net income in 2025")
    candidates = FilingCandidates(companies, shelf.search)
    situation = candidates.situation([first.question, question], [first], list(companies.reports))
    numbered = list(enumerate(situation.candidates))
    places = {
        "sales": next(at for at, each in numbered if each.value == SALES),
        "that": next(at for at, each in numbered if each.turn == 0),
    }
    return outcome(question, tuple(places.get(action, action) for action in plan), situation, companies, [first])


@pytest.mark.parametrize(
    ("question", "plan", "expected"),
    [
        ("that as a share of revenue, on average", ("divide", "mean", "sales", "that"), AVERAGE_SALES / 585e6),
        ("average margin?", ("divide", "mean", "that", "sales"), (585e6 + 482e6 + 346e6) / 3 / SALES),
    ],
)
def test_a_division_with_a_step_inside_it_is_not_rearranged(shelf, sample, question, plan, expected):
    assert outcome_after_net_income(shelf, sample, question, plan).value == pytest.approx(expected)


def test_a_date_past_the_end_of_the_calendar_gets_no_figure(shelf, sample):
    assert shelf.dialogue(sample).ask("revenue at 12/99/9999").value is None


@pytest.mark.parametrize("question", ["100 + n2", "5 + n0"])
def test_a_sum_with_a_letter_in_it_is_no_typed_sum(question):
    assert typed_sum(question) is None


def test_a_definition_with_an_endless_number_is_refused(shelf, sample):
    turn = shelf.dialogue(sample).ask(f"Define giant as revenue * {'9' * 320}")
    assert (turn.kind, "too large" in turn.text) == ("not_found", True)


def test_revenue_of_nothing_has_no_breakdown(sample):
    facts = tuple(replace(fact, value=0.0) if fact.value == SALES else fact for fact in sample.facts)
    companies = Companies([replace(sample, facts=facts)], load_glossary())
    assert broken_down("revenue", When(2025), (), companies.calculator(next(iter(companies.reports)))) == []


def test_a_segment_name_may_end_in_a_hyphen(sample):
    report = replace(sample, passages=(replace(sample.passages[0], text="We sell through Harbour- (HBR) alone."),))
    assert ShortNames([report], {frozenset(stems("HBR")): "HBR"}, (), ()).as_printed("Harbour sales") == "HBR sales"


@pytest.mark.parametrize("period", ["2023/24", "2024-25?", "12/31/2024", "2024-12-31", "6/2024"])
def test_a_period_typed_alone_is_no_sum(period):
    assert typed_sum(period) is None


def test_a_quotient_of_plain_numbers_is_no_percentage(shelf):
    assert shelf.dialogue().ask("what is 10/4").text == "2.5"


@pytest.mark.parametrize(
    ("text", "value"),
    [("$2tn", 2e12), ("5 per cent", 0.05), ("2 percentage points", 0.02), ("revenue - 500", 500), ("above -3%", -0.03)],
)
def test_a_stated_amount_keeps_its_scale_and_sign(text, value):
    assert [number.value for number in stated_numbers(split_words(text))] == [pytest.approx(value)]
