"""Answers that the question rules out, however much the model believes them."""

import pytest

from assistant.calibration import options_for
from assistant.candidates.filing import FilingCandidates
from assistant.catalogue.companies import Companies
from assistant.glossary import load_glossary
from assistant.models.fitted import fitted
from assistant.moves import Proposal
from tests.index.pages import Pages


def options(shelf, report, questions, value):
    """Those of a model that is certain of the figure with that value."""
    dialogue = shelf.dialogue(report)
    turns = [dialogue.ask(question) for question in questions[:-1]]
    filings = FilingCandidates(Companies([report], load_glossary()), shelf.search)
    situation = filings.situation(questions, turns, list(filings.companies.reports))
    at = next(at for at, each in enumerate(situation.candidates) if each.value == value)
    return options_for(questions[-1], [Proposal((at,), 1.0)], situation, filings.companies, turns)


@pytest.mark.parametrize(
    ("questions", "value", "is_allowed"),
    [
        (["operating income 2025"], 795e6, True),
        (["adjusted operating income 2025"], 795e6, False),
        (["operating income 2025, not adjusted"], 795e6, True),
        (["Environmental sales 2025", "and total company sales?"], 916e6, False),
        (["Environmental sales 2025", "and total company sales?"], 4820e6, True),
        (["Environmental sales 2025", "what net income did that segment earn?"], 585e6, False),
        (["why is there any goodwill?"], 1150e6, False),
        (["net income 2025", "what about goodwill?"], 1150e6, True),
        (["Environmental sales 2025", "headcount?"], 916e6, False),
        (["Environmental units shipped in 2025"], 916e6, False),
        (["what has the board decided to do on goodwill?"], 1150e6, False),
        (["how much of the goodwill runs off in the next 12 months?"], 1150e6, False),
        (["net income in 2024"], 585e6, False),
        (["capex since the start of 2024"], 187e6, False),
    ],
)
def test_a_figure_of_another_kind_is_ruled_out(shelf, sample, questions, value, is_allowed):
    assert any(each.turn for each in options(shelf, sample, questions, value)) == is_allowed


def test_every_sign_has_a_fitted_weight(shelf, sample):
    signs = {name for each in options(shelf, sample, ["net income 2025", "goodwill?"], 1150e6) for name in each.signs}
    assert signs <= {*fitted("answers")}


@pytest.fixture(scope="module")
def prose(shelf):
    page = Pages(shelf.folder / "orchard prose.pdf").cover("10-K", "For the fiscal year ended December 31, 2023")
    page.heading("Commitments").text(
        "We had purchase obligations of $71 million, with $68 million payable within 18 months."
    )
    page.heading("Wallets").text("Our wallet, called Zephyr, is sold beside Zephyr cards.")
    page.heading("Customers").text("We had 431,000 active accounts at the end of 2023.").turn()
    page.heading("Consolidated Balance Sheets")
    page.table(
        ("(In millions)", "2023", "2022"),
        ("Accounts payable", "$ 512", "$ 480"),
        ("Notes payable, non-current", "388", "390"),
        ("Total liabilities", "900", "870"),
    )
    return shelf.add(page.turn().income_statement().save())


@pytest.mark.parametrize(
    ("questions", "value", "is_allowed"),
    [
        (["purchase obligations?", "how much of that is payable within 18 months?"], 68e6, True),
        (["purchase obligations?", "how much of that is payable soon?"], 18, False),
        (["within how many months are the purchase obligations payable?"], 18, True),
        (["non-current notes payable?"], 388e6, True),
        (["notes payable, current and non-current together"], 388e6, False),
        (["active accounts?"], 431e3, True),
        (["Zephyr active accounts?"], 431e3, False),
    ],
)
def test_a_sentences_figure_must_be_of_what_was_asked(shelf, prose, questions, value, is_allowed):
    assert any(each.turn for each in options(shelf, prose, questions, value)) == is_allowed
