"""Questions on a library too large to open whole, with the shipped model."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from assistant.explain import answer
from assistant.moves import LOOKUP
from assistant.workspace import Workspace
from tests.index.pages import annual_report

YEARS = range(2015, 2024)
OTHERS = {"Gap": 3000, "Quillon Ferries": 4000, "Quillon Mills": 5000, "Pacific Orchards": 6000, "Tarn Paper": 7000}


def sales_in(year):
    return 1000 + 100 * (year - YEARS[0])


def costs_in(year):
    """Rows that the glossary does not know."""
    rows = {"Fuel for the fleet": 211, "Harbour dues": 422, "Pacific route tolls": 633}
    return [(row, str(cost + year - 2000), str(cost + year - 2001)) for row, cost in rows.items()]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filings")
    for year in YEARS:
        annual_report(folder, "Velmora Shipping", year, sales_in(year), more=costs_in(year))
    for company, sales in OTHERS.items():
        annual_report(folder, company, 2023, sales)
    workspace = Workspace(tmp_path_factory.mktemp("home"))
    workspace.add(folder)
    return workspace


def talk(workspace, *questions):
    conversation = workspace.start(save=False)
    return [conversation.ask(question) for question in questions]


def reports_of(turn):
    return {source.report.removesuffix(".pdf") for source in turn.sources}


def opened(workspace, question, turns=()):
    return [
        report.name.removesuffix(".pdf") for report in workspace._router(workspace.reports(), turns, question).reports()
    ]


def test_a_company_and_a_year_open_that_report_alone_and_follow_ups_stay_on_it(workspace):
    assert opened(workspace, "What were Velmora's net sales in 2018?") == ["Velmora Shipping 2018"]
    turns = talk(workspace, "What were Velmora's net sales in 2018?", "And net income?", "And the year before?")
    assert [turn.value for turn in turns] == [1300e6, 500e6, 400e6]
    assert all(reports_of(turn) == {"Velmora Shipping 2018"} and "Velmora" in turn.resolved for turn in turns)


def test_a_follow_up_stays_on_the_report_that_was_quoted(workspace):
    quoted, figure = talk(workspace, "What did Velmora say about litigation in 2017?", "What were net sales?")
    assert "sued us in 2017" in quoted.text and figure.value == 1200e6


def test_with_no_period_the_latest_report_answers_and_the_oldest_gives_the_year_before_it(workspace):
    assert talk(workspace, "velmora net sales")[0].value == sales_in(2023) * 1e6
    assert talk(workspace, "velmora net sales in 2014")[0].value == 900e6
    assert talk(workspace, "velmora net sales in 2009")[0].kind == "not_found"


def test_a_span_of_years_opens_them_all(workspace):
    (turn,) = talk(workspace, "What were Velmora's average net sales from 2016 to 2022?")
    assert turn.value == pytest.approx(1400e6)


def test_a_line_stays_in_focus_when_a_later_filing_is_opened(workspace):
    turns = talk(workspace, "What were Velmora's harbour dues in 2016?", "And in 2022?", "What is the difference?")
    assert [turn.value for turn in turns] == [438e6, 444e6, 6e6]


def test_a_figure_that_was_clicked_on_can_be_followed_up(workspace):
    cell = next(fact for fact in workspace.report("Velmora Shipping 2020").facts if fact.value == 442e6)
    conversation = workspace.start(save=False)
    clicked = workspace.operand_at("Velmora Shipping 2020", 2, *cell.location.bbox[:2])
    conversation.keep(replace(answer("Harbour dues", clicked), move=LOOKUP))
    assert conversation.ask("And in 2019?").value == 441e6


def test_another_company_takes_over_the_question(workspace):
    turns = talk(workspace, "Velmora net sales in 2023", "And for Tarn Paper?", "And its net income?")
    assert [turn.value for turn in turns] == [1800e6, 7000e6, 6200e6]


def test_with_no_company_it_asks_and_the_reply_keeps_the_year(workspace):
    assert opened(workspace, "What were net sales in 2019?") == []
    asked, answered = talk(workspace, "What were net sales in 2019?", "Velmora")
    assert (asked.kind, answered.value) == ("clarify", 1400e6)


def test_a_name_that_two_companies_share_is_asked_about(workspace):
    asked, answered, again = talk(workspace, "Quillon's net sales in 2023?", "Quillon Mills", "Quillon's net income?")
    assert asked.text == "Which company do you mean: Quillon Ferries or Quillon Mills?"
    assert (answered.value, again.value) == (5000e6, 4200e6)


def test_an_ordinary_word_or_a_label_is_not_taken_for_a_company(workspace):
    turns = talk(workspace, "Velmora net sales in 2023")
    for question in ("what is the gap between that and net income?", "What were the Pacific route tolls?"):
        assert opened(workspace, question, turns) == ["Velmora Shipping 2023"]
    assert "Gap 2023" in opened(workspace, "And for Gap?", turns)
    assert talk(workspace, "net sales in 2023?", "gap")[1].value == 3000e6


def test_suggestions_for_a_large_library_name_their_company(workspace):
    question = workspace.suggestions()[0]
    assert talk(workspace, question)[0].kind == "number"


def test_a_conversation_goes_on_after_a_better_reader_finds_a_row_more(tmp_path):
    pdf = annual_report(tmp_path, "Velmora Shipping", 2023, 1800, more=costs_in(2023))
    workspace = Workspace(tmp_path / "home")
    workspace.add(pdf)
    with closing(sqlite3.connect(workspace.home / "library/library.sqlite")) as database:
        database.executescript("""
            DELETE FROM facts WHERE row_label = 'Fuel for the fleet';
            UPDATE facts SET place_first = place_first - 1 WHERE block = 1 AND kind = 'cell';
            UPDATE reports SET reader = 0;
        """)
    conversation = workspace.start()
    first = conversation.ask("What were harbour dues in 2023?")
    assert len(workspace.reread()) == 1 and workspace.reread() == []
    workspace.correct_profile(pdf, company="Velmora Lines")
    assert (first.value, conversation.ask("And in 2022?").value) == (445e6, 444e6)
    assert conversation.ask("What was fuel for the fleet in 2023?").value == 234e6
    assert conversation.turns[0] == first
