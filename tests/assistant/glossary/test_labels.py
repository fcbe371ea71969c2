import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.glossary import load_glossary

GLOSSARY = load_glossary()
FACT_UNITS = {"money": "EUR", "per_share": "EUR/share", "times": "number", "days": "number"}


def key(*label, **context):
    found = GLOSSARY.recognise(*label, **context)
    return found and found[0]


def test_every_listed_label_is_recognised_as_its_own_term():
    for term in GLOSSARY.terms.values():
        for label in term.labels:
            section, _, row = label.rpartition(">")
            assert key(row, section, FACT_UNITS.get(term.unit, term.unit), term.statement) == term.key, label


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Net (loss) earnings", "net_income"),
        ("Net income attributable to 4K", "net_income"),
        ("Net loss attributable to Orchard Holdings, Inc.", "net_income"),
        ("VII. Profit or (Loss) for the period (V - VI)", "net_income"),
        ("Less: net income attributable to non-controlling interests", "noncontrolling_income"),
        ("Total Orchard plc stockholders’ equity (deficit)", "equity"),
        ("Total liabilities and stockholders’ equity", "liabilities_and_equity"),
        ("Net cash generated from/(used in) operating activities", "operating_cash_flow"),
        ("Net (decrease) in cash and cash equivalents", "net_cash_flow"),
        ("Accounts receivable, net of allowances of $12 and $9, respectively", "receivables"),
        ("Common stock, $0.01 par value; 900 shares authorized", "share_capital"),
        ("Goodwill (Note 7)", "goodwill"),
        ("REVENUES (millions)", "revenue"),
        ("Cost of revenues (exclusive of depreciation shown below)", "cost_of_revenue"),
        ("Depreciation and amortisation 7, 8,", "depreciation_and_amortization"),
        ("Less accumulated depreciation", "accumulated_depreciation"),
        ("Earnings before income tax expense and equity in income of joint ventures", "pretax_income"),
        ("Weighted average Orchard common shares outstanding — diluted", "shares_diluted"),
        ("Shares used in computing basic net income per share", "shares_basic"),
        ("Dividends paid to owners of Orchard plc", "dividends_paid"),
        ("Interest income, net", "interest_income"),
        ("Net interest income", "net_interest_income"),
    ],
)
def test_a_label_is_recognised_however_it_is_dressed(row, expected):
    assert key(row) == expected


@pytest.mark.parametrize(
    "row",
    [
        "Adjusted operating income",
        "Operating income (non-GAAP)",
        "Net sales (excluding fuel)",
        "Deferred revenue recognized",
        "Other current assets",
        "Other accrued expenses",
        "Total income",
        "Total equities",
        "Net (gain)/loss",
        "Long-term liabilities",
        "Total cash, cash equivalents and restricted cash",
        "Dividends paid to non-controlling interests",
        "Interest expense (income), net",
        "Weighted average dilutive shares from options, diluted",
        "Equity to debt",
        "",
    ],
)
def test_a_label_that_only_resembles_a_term_is_not_recognised(row):
    assert key(row) is None


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("Total revenues", "Net sales"),
        ("Net income attributable to Orchard", "Net income"),
        ("Net income", "Net income including noncontrolling interests"),
        ("Total Orchard shareholders' equity", "Total shareholders' equity"),
        ("Property and equipment, net of accumulated depreciation of $5", "Property and equipment"),
        ("Loans", "Loans, net of allowance for loan losses"),
    ],
)
def test_of_two_labels_for_one_term_the_headline_figure_ranks_first(better, worse):
    assert key(better) == key(worse)
    assert GLOSSARY.recognise(better)[1] < GLOSSARY.recognise(worse)[1]


def test_the_unit_tells_like_labels_apart():
    assert [key("Diluted", unit=unit) for unit in ("USD/share", "shares", "USD")] == [
        "eps_diluted",
        "shares_diluted",
        None,
    ]
    assert [key("Gross margin", unit=unit) for unit in ("USD", "ratio")] == ["gross_profit", "gross_margin"]
    assert key("Cost of sales", unit="ratio") is None


@pytest.mark.parametrize(
    ("row", "section", "expected"),
    [
        ("Diluted", "Weighted-average shares outstanding", "shares_diluted"),
        ("Diluted", "Net income per common share", "eps_diluted"),
        ("Borrowings", "Liabilities > Current liabilities", "short_term_debt"),
        ("Borrowings", "Liabilities > Non-current", "long_term_debt"),
        ("Owners of the parent", "Profit attributable to", "net_income"),
        ("Owners of the parent", "Total comprehensive income attributable to", "comprehensive_income"),
        ("Total", "Revenues", "revenue"),
        ("Total", "Revenues > Services", None),
        ("Inventories", "Changes in operating assets and liabilities", "inventory_movement"),
        ("Inventories", "Deferred tax assets", None),
        ("Operating income", "Non-GAAP results", None),
        ("Free cash flow", "Non-GAAP results", "free_cash_flow"),
    ],
)
def test_the_section_decides_what_a_short_label_is(row, section, expected):
    assert key(row, section) == expected


def test_the_statement_tells_a_balance_from_its_movement():
    found = [key("Inventories", statement=statement) for statement in (None, "balance", "cash_flow", "income")]
    assert found == ["inventory", "inventory", "inventory_movement", None]


@given(st.text(max_size=60), st.text(max_size=30))
def test_any_text_is_a_safe_label(row, section):
    assert key(row, section) in {None, *GLOSSARY.terms}
