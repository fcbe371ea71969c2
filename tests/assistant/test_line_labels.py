"""What a line is called, and the glossary term and scope that it takes from its surroundings."""

import pytest

from assistant.catalogue.prose_lines import prose_lines
from assistant.catalogue.table_lines import table_lines
from assistant.glossary import load_glossary
from index.plain import plain_report
from tests.index.pages import Pages

YEARS = ["", "2025", "2024"]


def lines_of(title, *grid):
    return list(table_lines(plain_report("page", [title], grid, []), load_glossary()))


@pytest.mark.parametrize(
    ("title", "term"),
    [
        ("Inventories consisted of the following:", "inventory"),
        ("Assets by region were as follows:", "total_assets"),
        ("The fair value of plan assets was as follows:", ""),
        ("Our contractual cash obligations were as follows:", ""),
        ("Maturities of long-term debt were as follows:", ""),
    ],
)
def test_a_title_gives_its_term_only_if_that_is_its_subject(title, term):
    assert lines_of(title, YEARS, ["North", "$ 410", "$ 380"])[0].term == term


@pytest.mark.parametrize(
    "header",
    ["US dollars 31 December 2025", "As of or for the Year Ended December 31, 2025", "Balance at June 30, 2025"],
)
def test_a_header_of_date_and_currency_is_no_scope(header):
    (line,) = lines_of("", ["", header], ["Revenue", "$ 910"])
    assert (line.label, line.scopes, line.qualified) == ("Revenue", {}, False)


def test_only_rows_that_add_up_to_a_total_take_its_term():
    rows = [["Stores", "7", "6"], ["Goods", "$ 610", "$ 500"], ["Repairs", "305", "240"], ["Total sales", "915", "740"]]
    lines = lines_of("", YEARS, *rows, ["Backlog of work", "88", "70"])
    assert [line.label for line in lines if line.term == "revenue"] == [
        "Goods (Revenue)",
        "Repairs (Revenue)",
        "Total sales",
    ]


def test_a_cost_under_a_heading_of_revenue_is_not_revenue():
    lines = lines_of("", YEARS, ["Revenue by region:"], ["North", "$ 610", "$ 500"], ["Haulage costs", "(90)", "(70)"])
    assert [line.term for line in lines] == ["revenue", ""]


def test_a_segments_operating_income_has_its_term_and_scope():
    line = lines_of("", ["", "2025 Ferries", "2025 Ports"], ["Segment operating income", "$ 464", "$ 740"])[0]
    assert (line.term, list(line.scopes.values())) == ("operating_income", ["Ferries"])


def test_a_bare_balance_is_named_by_the_title():
    title = "A reconciliation of unrecognized benefits is as follows:"
    assert (
        lines_of(title, YEARS, ["Ending balance", "$ 15", "$ 12"])[0].label == "Ending balance (Unrecognized benefits)"
    )


def test_a_row_under_each_segments_heading_is_that_segments(tmp_path):
    page = Pages(tmp_path / "segments.pdf")
    page.heading("Overview").table(YEARS, ["Revenues:"], ["North", "$ 900", "$ 800"], ["South", "500", "450"])
    for segment, boots in (("North", "$ 610"), ("South", "$ 320")):
        page.heading(segment).table(YEARS, ["Revenues:"], ["Boots", boots, "$ 300"], ["Coats", "190", "150"])
    boots = [line for line in table_lines(page.read(), load_glossary()) if line.row == ("boots",)]
    assert [name for line in boots for name in line.scopes.values()] == ["North, Boots", "South, Boots"]


@pytest.mark.parametrize(
    ("sentence", "labels"),
    [
        ("In 2025 and 2024, we recognized $3 million and $2 million of rental income.", ["Rental income"]),
        ("Net cash used for financing activities was $8 billion.", ["Net cash used for financing activities"]),
        ("The Company contributed $25 million to the venture.", ["Amount contributed to the venture"]),
        ("During the year £24,000 was paid to agents.", ["Amount paid to agents"]),
        ("Profit was helped by a $28 million gain on swaps.", ["Gain on swaps"]),
        ("There was an increase of $18 million in freight costs.", ["Increase in freight costs"]),
        ("Freight sales increased $4 million to $23 million.", ["Change in Freight sales", "Freight sales"]),
        ("The levy was cut from 35% to 21%.", ["Levy (before)", "Levy (after)"]),
        (
            "The 4.5% notes due 2031 rank first, and the 4.5% notes due 2031 are listed.",
            ["Interest rate on notes due 2031"],
        ),
        ("Interest expense increased 12% due to new senior notes.", ["Change in Interest expense"]),
        ("We launched the eReader 14 this spring.", []),
        ("Vendor receivables, net, were $2 billion.", ["Vendor receivables"]),
        ("Non-cash U.S. pension charges were $9 million.", ["Non-cash U.S. pension charges"]),
    ],
)
def test_a_figure_in_a_sentence_is_labelled_by_what_it_measures(sentence, labels):
    report = plain_report("page", [sentence], [], [])
    assert [line.label for line in list(prose_lines(report, load_glossary()))] == labels


def test_a_product_that_starts_like_consolidated_is_a_scope():
    line = lines_of("", YEARS, ["Revenue by platform:"], ["Console", "$ 610", "$ 500"])[0]
    assert list(line.scopes.values()) == ["Console"]
