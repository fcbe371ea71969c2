import pytest

from assistant.glossary import load_glossary
from assistant.language.amounts import wanted_units
from assistant.language.names import Names
from assistant.language.question import read_question
from assistant.language.senses import SENSES

GLOSSARY = load_glossary()


def read(text):
    return read_question(text, GLOSSARY, 2023, segments=Names([("US", "us"), ("Equity Trading", "trading")]))


@pytest.mark.parametrize(
    "text",
    [
        "how many employee options lapsed?",
        "what do they owe staff?",
        "the cash bonus",
        "what did they sell in 2025?",
        "how many boats did they sell?",
        "how much is payable in 2025?",
        "net book value of the brands",
        "bad debt charge",
        "R&D credits",
        "the statutory tax rate",
        "what does the co-founder own?",
        "at a 12% operating margin?",
        "Equity Trading",
    ],
)
def test_a_name_inside_another_phrase_is_not_its_term(text):
    assert not any(read(text).terms)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("how much debt did they pay down?", "debt_repaid"),
        ("how much long-term debt did the group raise?", "debt_issued"),
        ("how much debt comes due within twelve months?", "current_debt"),
        ("cash income taxes", "taxes_paid"),
        ("earnings before tax", "pretax_income"),
        ("interest on borrowings", "interest_expense"),
        ("and net of cash?", "cash"),
        ("op profit per head", "operating_income_per_employee"),
        ("ROE on year-end figures", "return_on_equity_ending"),
        ("how many staff do they have?", "employees"),
        ("how much cash do they have?", "cash"),
        ("how much debt did they have?", "total_debt"),
    ],
)
def test_the_words_around_a_name_decide_its_term(text, term):
    assert set(read(text).terms) - {""} == {term}


def test_every_sense_is_of_terms_that_the_glossary_has():
    assert {key for sense in SENSES for key in (*sense.terms.split(), *sense.meant.split())} <= GLOSSARY.terms.keys()


def test_us_dollars_are_not_the_us_segment():
    assert not any(read("sales in US dollars").segments)
    assert any(read("sales in the US").segments)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("if it drops three percent", [0.03]),
        ("add two and a half million", [2.5e6]),
        ("one point five times", [1.5]),
        ("a hundred and twenty dollars", [120]),
        ("capitalise it at eight times", [8]),
        ("what if it fell by a quarter?", [0.25]),
        ("is it more than half of sales?", [0.5]),
        ("at a 70% margin", [0.7]),
        ("spread it over five years", [5]),
        ("make it 18", [18, 0.18]),
        ("cut it by a quarter of a percent", [0.0025]),
        ("rates rise by half a point", [0.005]),
        ("up by point five percent", [0.005]),
        ("at three point twenty five percent", [0.0325]),
        ("add fifteen hundred dollars", [1500]),
        ("add two thousand five hundred dollars", [2500]),
        ("between fifty thousand and sixty thousand", [50e3, 60e3]),
        ("average net interest spread over three years", []),
        ("sales in nineteen ninety nine", []),
        ("the figure from the 10-Q", []),
        ("add the two years", []),
        ("the first half of the year", []),
    ],
)
def test_numbers_are_found_in_words_and_fractions(text, values):
    assert [number.value for number in read(text).amounts] == pytest.approx(values)


@pytest.mark.parametrize(
    ("text", "is_a_count"),
    [
        ("how many stores?", True),
        ("how many more stores?", True),
        ("how many extra dollars?", False),
        ("how many $ is that?", False),
        ("how many pence did it move?", False),
        ("up how many pts?", False),
        ("how many loans did they buy, in dollars?", False),
    ],
)
def test_how_many_asks_for_a_count_only_of_things(text, is_a_count):
    question = read(text)
    assert bool(wanted_units(question.words, question.presentation)) == is_a_count
