"""How belief in plans becomes an answer, a clarification or a refusal."""

from dataclasses import replace

import pytest

from assistant.candidates.filing import FilingCandidates
from assistant.catalogue.companies import Companies
from assistant.glossary import load_glossary
from assistant.moves import Proposal
from assistant.replies import chosen_reading
from assistant.verdict import decide

QUESTION = "basic EPS or diluted EPS in 2025"
DILUTED, BASIC, LAST_YEAR = 3.90, 3.95, 3.16


@pytest.fixture
def decided(shelf, sample):
    companies = Companies([sample], load_glossary())
    situation = FilingCandidates(companies, shelf.search).situation([QUESTION], [], list(companies.reports))

    def run(beliefs):
        at = {candidate.value: number for number, candidate in reversed([*enumerate(situation.candidates)])}
        proposals = [Proposal((at[value],), probability) for value, probability in beliefs.items()]
        return decide(QUESTION, proposals, situation, companies, [])

    return run


def test_a_clear_favourite_is_answered_with_the_other_as_runner_up(decided):
    turn = decided({DILUTED: 0.9, BASIC: 0.08})
    assert (turn.value, turn.runners_up[0].value) == (DILUTED, BASIC)


def test_two_close_readings_that_differ_are_put_to_the_user(decided):
    turn = decided({DILUTED: 0.5, BASIC: 0.45})
    assert (turn.kind, turn.value) == ("clarify", None)
    assert chosen_reading("basic please", turn).expression.value == BASIC
    assert chosen_reading("what was revenue?", turn) is None


def test_a_figure_for_another_period_than_the_one_named_is_never_given(decided):
    assert decided({LAST_YEAR: 0.99}).value is None


def test_a_figure_that_the_model_barely_believes_in_is_not_given(decided):
    assert decided({DILUTED: 0.02}).value is None


def test_doubt_about_an_answer_is_passed_on_to_what_builds_on_it(shelf, sample):
    companies, first = Companies([sample], load_glossary()), shelf.dialogue(sample).ask("net income in 2025")

    def confidence(earlier):
        turns, texts = [replace(first, confidence=earlier)], [first.question, "and in 2024?"]
        situation = FilingCandidates(companies, shelf.search).situation(texts, turns, list(companies.reports))
        at = next(at for at, each in enumerate(situation.candidates) if each.value == 482e6)
        return decide(texts[-1], [Proposal((at,), 0.95)], situation, companies, turns).confidence

    assert confidence(0.6) < confidence(1)
