import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.plain import plain_report


def read(sentence):
    return plain_report("page", [sentence], [], []).facts


def dated(sentence):
    return [(fact.value, fact.period and fact.period.name) for fact in read(sentence)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "rent was $ 1.5 million , $ 1.2 million and $ 0.9 million in 2013 , 2012 and 2011 , respectively .",
            [(1.5e6, "FY2013"), (1.2e6, "FY2012"), (0.9e6, "FY2011")],
        ),
        ("At December 31, 2018 and 2017, debt was $7 and $9, respectively.", [(7, "FY2018"), (9, "FY2017")]),
        ("In 2020, sales were $8 billion, compared with $6 billion in 2019.", [(8e9, "FY2020"), (6e9, "FY2019")]),
        ("In 2020, sales were $8, compared with $6 in the prior year.", [(8, "FY2020"), (6, "FY2019")]),
        ("Sales rose $5 million, or 3%, in 2018 compared to 2017.", [(5e6, "FY2018"), (0.03, "FY2018")]),
        ("In 2022 profit was £5.8m (2021: £1.3m).", [(5.8e6, "FY2022"), (1.3e6, "FY2021")]),
        (
            "Costs were $24 and $39 for the three and six months ended June 30, 2023, respectively.",
            [(24, "Q2 FY2023"), (39, "6 months to Q2 FY2023")],
        ),
        ("The increase in 2020 from $4 million to $5 million was planned.", [(4e6, "FY2019"), (5e6, "FY2020")]),
        ("Fees increased and ranged from $4 to $5 in 2020.", [(4, "FY2020"), (5, "FY2020")]),
        ("Output was 24 tons and 77 tons in 2020 and 2019.", [(24, "FY2020"), (77, "FY2019")]),
        ("We issued $300 million of notes due 2031 under the 2017 Plan.", [(3e8, None)]),
    ],
)
def test_each_number_gets_its_own_period(sentence, expected):
    assert dated(sentence) == expected


def test_only_brackets_tight_around_the_digits_make_a_number_negative():
    assert [fact.value for fact in read("Losses were $(5) million, on a grant ($2 million).")] == [-5e6, 2e6]


def test_units_follow_the_words_after_a_number():
    facts = read("We paid $4,002, or $9.02 per share, for 3 million shares, up 25 basis points.")
    assert [(f.value, f.unit) for f in facts] == [
        (4002, "USD"),
        (9.02, "USD/share"),
        (3e6, "shares"),
        (0.0025, "ratio"),
    ]


def test_a_range_shares_its_scale():
    assert [fact.value for fact in read("We expect $5 to $7 million.")] == [5e6, 7e6]


def test_dates_and_references_are_not_facts(page):
    report = page.text("See Note 12 and Item 7 of Form 10-K, filed on March 3, 2021, about our 795 depots.").read()
    assert [fact.printed for fact in report.facts] == ["795"]


def test_a_table_given_as_text_may_have_no_header_and_years_as_rows():
    report = plain_report(
        "page", ["payments are as follows ( in thousands ) :"], [["2019", "$ 294"], ["2020", "256"]], []
    )
    assert [(fact.value, fact.period.year) for fact in report.facts] == [(294e3, 2019), (256e3, 2020)]


PIECES = [
    "$",
    "(",
    ")",
    "1,200",
    "3.5",
    "%",
    "million",
    "2020",
    "june 31 ,",
    "and",
    ",",
    "respectively",
    "-",
    "q4",
    "İ",
]
PIECES += ["three and six months ended", "0/0/2020", "2020-00-10", "total", "balance at", "change", "per share", ""]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map(" ".join)


@given(st.lists(TEXT, max_size=3), st.lists(st.lists(TEXT | st.sampled_from(PIECES), max_size=4), max_size=5))
def test_whatever_the_text_a_fact_points_at_what_it_prints(sentences, grid):
    report = plain_report("page", sentences, grid, [])
    assert [passage.text for passage in report.passages] == sentences
    for fact in report.facts:
        source = sentences[fact.block][slice(*fact.place)] if fact.kind == "prose" else " ".join(map(" ".join, grid))
        assert fact.printed in source
