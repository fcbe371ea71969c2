"""Which lines a turn is offered."""

import pytest

from assistant.candidates.filing import FilingCandidates
from assistant.catalogue.companies import Companies
from assistant.glossary import load_glossary
from index.gists import gist_of
from tests.assistant.conftest import income_rows


@pytest.fixture(scope="module")
def crowded(shelf):
    """It has more lines than a turn is offered."""
    tables = {"Consolidated Statements of Income": income_rows(1320, 1150)}
    for number, kind in enumerate(("Steel", "Timber", "Glass", "Cement"), 1):
        uses = "bought sold stored shipped insured pledged leased scrapped ordered returned valued taxed".split()
        rows = [[f"{kind} {use}", f"{100 * number + at}", f"{90 * number + at}"] for at, use in enumerate(uses)]
        tables[f"Note {number}. {kind}"] = rows
    tables["Note 5. Payables"] = [
        ["Accrued vacation", "77", "71"],
        ["Attorney fees", "33", "31"],
        ["Fines", "(9)", "4"],
    ]
    return shelf.annual_with("Marl Yards, Inc.", tables)


def offered(shelf, report, question):
    companies = Companies([report], load_glossary())
    return FilingCandidates(companies, shelf.search).situation([question], [], list(companies.reports)).candidates


@pytest.mark.parametrize(("question", "value"), [("untaken holidays", 77e6), ("what do they owe lawyers?", 33e6)])
def test_a_line_that_shares_no_word_with_the_question_is_ranked_first(shelf, crowded, question, value):
    assert value in [each.value for each in offered(shelf, crowded, question) if each.traits.get("ranked") == 1]


def test_a_negative_figure_is_also_offered_as_an_amount(shelf, crowded):
    assert {-9e6, 9e6} <= {each.value for each in offered(shelf, crowded, "fines in 2025")}


def test_the_figures_of_one_row_share_a_gist(crowded):
    facts = [fact for fact in crowded.facts if fact.labels.row == "Accrued vacation"]
    assert [gist_of(crowded, fact)[0] for fact in facts] == ["accrued vacation"] * 2
