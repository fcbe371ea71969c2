import pytest

from assistant.glossary import load_glossary
from assistant.language.question import read_question
from assistant.language.spelling import Speller

SPELLER = Speller([("warranty", "reserve"), ("north", "sea", "wind", "farms")], "Royalties rose.", {"reverse", "what"})


def words(text):
    return " ".join(read_question(text, load_glossary(), speller=SPELLER).words)


def test_typos_and_shorthand_become_the_reports_words():
    assert words("waranty resreve, adj royalites") == "warranty reserve , adjusted royalties"


def test_initials_become_the_label_that_they_stand_for():
    assert words("nswf") == "north sea wind farms"


def test_ordinary_and_unknown_words_are_left_alone():
    assert words("reverse zeppelin") == "reverse zeppelin"


def test_the_longest_glossary_name_wins():
    assert set(read_question("cost of sales", load_glossary()).terms) == {"cost_of_revenue"}


def test_jargon_is_not_corrected_to_a_word_of_the_report():
    assert Speller([("health", "care")], "", set()).correct("cagr") == ("cagr",)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [("unallocated", "allocated"), ("unvested", "invested"), ("apac", "apic"), ("costed", "posted"), ("nims", "nils")],
)
def test_a_word_is_not_corrected_into_another_that_looks_like_it(typed, printed):
    assert Speller([(printed,)], "", {"vested", "cost"}).correct(typed) == (typed,)


def test_initials_that_a_report_prints_are_not_spelled_out():
    assert Speller([("wip",)], "", set()).correct("wip") == ("wip",)
    assert SPELLER.correct("wip") == ("work", "in", "process")


def test_shorthand_with_two_meanings_follows_its_neighbours():
    assert (words("stock comp"), words("online comp")) == ("stock compensation", "online comparable")
