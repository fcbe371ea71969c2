from dataclasses import replace

import pytest

from assistant.catalogue.companies import Companies
from assistant.explain import answer
from assistant.glossary import load_glossary
from assistant.language.question import read_question
from assistant.nearest import nearest_passages
from assistant.passages import best_passages
from assistant.quotes import QUOTE_CHARACTERS
from assistant.text_query import text_query
from assistant.turn import Turn
from assistant.when import When
from tests.index.pages import Pages, annual_report

FILLER = [f"Depot number {number} was swept and painted by its own crew in the spring." for number in range(30)]


@pytest.fixture(scope="module")
def annual(shelf):
    page = Pages(shelf.folder / "orchard annual.pdf").cover("10-K", "For the fiscal year ended December 31, 2023")
    page.heading("Item 1. Business").heading("People").text("Some of our fitters in the U.K. belong to a trade union.")
    page.heading("Item 1A. Risk Factors").text("Net sales could decrease or increase due to the weather.").turn()
    page.heading("Item 7. Results of Operations").heading("Net sales")
    page.text("Net sales increased in 2022 compared with 2021, due to a good harvest.")
    page.text("Net sales increased in 2023 compared with 2022, due to a new range of ladders.")
    page.heading("Gross profit").text("The increase in our gross profit rate in 2023 was driven by:")
    page.text("• cheaper steel for blades and handles; and").turn().text("• fewer returns from garden centres.")
    page.heading("Upkeep").text(*FILLER, "The roof of the Tarn depot was replaced after a hailstorm.").turn()
    page.heading("Borrowings").text("We have a revolving credit facility with two banks, which expires in May 2027.")
    page.heading("Premises").text("The lease of our head office with its landlord expires in June 2031.")
    page.heading("Measures").text("We discuss orchard yield below, and orchard yield is watched by our lenders.")
    page.text("Orchard yield: tonnes picked for each hectare that bears fruit.").turn()
    return shelf.add(page.income_statement().save())


@pytest.fixture(scope="module")
def interim(shelf):
    page = Pages(shelf.folder / "orchard interim.pdf").cover("10-Q", "For the quarterly period ended June 30, 2024")
    page.heading("The quarter").text("Net sales increased for the three months ended June 30, 2024, due to saws.")
    page.heading("The half").text("Net sales increased for the six months ended June 30, 2024, due to rakes.")
    return shelf.add(page.save())


def query_for(shelf, report, question, *turns):
    companies = Companies([report], load_glossary())
    texts = [*(turn.question for turn in turns), question]
    questions = [read_question(text, companies.glossary, companies.latest_year) for text in texts]
    return text_query(questions, turns, companies, list(companies.reports), shelf.search)


def best(shelf, report, question, *turns):
    return best_passages(query_for(shelf, report, question, *turns), [report], shelf.search).sources[0]


def looked_up(report, term, year=2023):
    companies = Companies([report], load_glossary())
    calculator = companies.calculator(next(iter(companies.reports)))
    turn = answer("", calculator.figure(calculator.term_line(term), When(year)))
    return replace(turn, question=f"{term.replace('_', ' ')} in {year}")


@pytest.mark.parametrize("question", ["why?", "why so splendid", "what does management put that jump down to?"])
def test_a_bare_why_is_about_the_line_in_focus(shelf, annual, question):
    assert best(shelf, annual, question, looked_up(annual, "revenue")).text.startswith("Net sales increased in 2023")
    assert "cheaper steel" in best(shelf, annual, question, looked_up(annual, "gross_profit")).text


def test_a_question_with_its_own_subject_leaves_the_focus(shelf, annual):
    assert "trade union" in best(shelf, annual, "are the fitters unionised?", looked_up(annual, "revenue")).text


@pytest.mark.parametrize(("earlier", "expiry"), [("how big is the credit facility", "2027"), ("office lease", "2031")])
def test_a_follow_up_to_a_turn_with_no_figure_takes_its_words(shelf, annual, earlier, expiry):
    assert expiry in best(shelf, annual, "when does it run out?", Turn(earlier, earlier, "not_found", "")).text


@pytest.mark.parametrize(
    ("question", "year"),
    [("why did revenue rise?", 2023), ("why did revenue rise in 2022?", 2022), ("why is revenue up from 2022?", 2023)],
)
def test_a_change_is_explained_for_the_year_in_question(shelf, annual, question, year):
    assert best(shelf, annual, question).text.startswith(f"Net sales increased in {year}")


@pytest.mark.parametrize(("when", "cause"), [("", "saws"), ("in Q2", "saws"), ("year to date", "rakes")])
def test_the_quarter_and_the_year_so_far_have_their_own_causes(shelf, interim, when, cause):
    assert cause in best(shelf, interim, f"why did sales grow {when}?").text


def test_a_definition_comes_before_a_mention(shelf, annual):
    assert best(shelf, annual, "how do they define orchard yield?").text.startswith("Orchard yield: tonnes")


@pytest.mark.parametrize("question", ["why did gross profit improve?", "what of returns from garden centres?"])
def test_a_list_is_quoted_whole_across_a_page_break_and_no_further(shelf, annual, question):
    lines = best(shelf, annual, question).text.splitlines()
    assert len(lines) == 3 and lines[0].endswith("driven by:") and lines[2].endswith("garden centres.")


def test_a_long_paragraph_is_cut_to_the_sentences_that_answer(shelf, annual):
    text = best(shelf, annual, "what did the hailstorm do to the roof?").text
    assert text.startswith("… Depot") and text.endswith("after a hailstorm.") and len(text) <= QUOTE_CHARACTERS


@pytest.mark.parametrize(("question", "relevant"), [("any trade unions?", True), ("who wrote that opera?", False)])
def test_only_what_the_report_speaks_of_is_relevant(shelf, annual, question, relevant):
    assert best_passages(query_for(shelf, annual, question), [annual], shelf.search).is_relevant == relevant


@pytest.mark.parametrize("word", ["uk", "unionised"])
def test_a_word_is_found_however_it_is_spelled(shelf, annual, word):
    assert ["trade union" in annual.passages[at].text for at in shelf.search.by_words(annual.id, [word])] == [True]


def test_the_nearest_places_are_on_different_pages(shelf, annual):
    places = nearest_passages(query_for(shelf, annual, "size of the credit facility"), [annual], shelf.search)
    assert "two banks" in places[0].text and len({place.page for place in places}) == len(places) == 3


def test_of_two_filings_the_one_for_the_year_in_question_is_quoted(shelf):
    reports = [shelf.add(annual_report(shelf.folder, "Velmora", year, 1200)) for year in (2021, 2022)]
    for question, year in (("any litigation?", 2022), ("any litigation in 2021?", 2021)):
        found = best_passages(query_for(shelf, reports[1], question), reports, shelf.search)
        assert f"sued us in {year}" in found.sources[0].text


def test_a_broken_character_in_the_question_is_passed_over(shelf, annual):
    assert "trade union" in best(shelf, annual, "any trade \ud800 unions?").text
