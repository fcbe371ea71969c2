import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.glossary import load_glossary
from assistant.glossary.grammar import parse_formula
from index.errors import TieoutError

GLOSSARY = load_glossary()


def defined(text):
    (term,) = GLOSSARY.read_definitions(text)[1]
    return term


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Net debt is defined as: long-term debt minus cash.", ""),
        ("net debt = long-term debt - cash", ""),
        ("Net debt is long-term debt less cash", ""),
        ("net debt =\n  long-term debt\n  - cash\nHow big is net debt?", "How big is net debt?"),
        ("Define net debt as long-term debt less cash. What was it in 2021?", "What was Net debt in 2021?"),
        ("Net debt in 2021, where net debt is long-term debt minus cash?", "Net debt in 2021?"),
        ("Calculate net debt as long-term debt - cash for Q2 2023.", "Calculate net debt for Q2 2023."),
        ("What's net debt? Calculate it as long-term debt - cash. Be brief.", "What's net debt? Be brief."),
        (
            "What was Orchard's net debt, i.e. long-term debt minus cash, in 2022?",
            "What was Orchard's net debt in 2022?",
        ),
        ("Show net debt (defined as long-term debt less cash) in millions", "Show net debt in millions"),
        ("net debt (LT debt - cash) for 2021?", "net debt for 2021?"),
        ("Use long-term debt - cash for net debt. Net debt in 2020?", "Net debt in 2020?"),
        ("What is net debt? Net debt is FY2020 long-term debt - FY2020 cash.", "What is net debt in FY2020?"),
    ],
)
def test_a_definition_is_lifted_out_of_the_question(text, question):
    rest, (term,) = GLOSSARY.read_definitions(text)
    assert (rest, term.key, term.user_defined) == (question, "net_debt", True)
    assert term.formulas == (parse_formula("long_term_debt - cash"),)


@pytest.mark.parametrize(
    ("typed", "formula", "unit"),
    [
        ("EBIT ÷ interest expense", "operating_income / interest_expense", "times"),
        ("(revenue-cogs-SG&A)/revenue*100", "(revenue - cost_of_revenue - sga) / revenue", "ratio"),
        ("operating income x (1 - 21%)", "operating_income * (1 - 0.21)", "money"),
        ("CFO less capex and dividends", "operating_cash_flow - (capex + dividends_paid)", "money"),
        ("sales minus COGS, divided by total assets", "(revenue - cost_of_revenue) / total_assets", "times"),
        ("the ratio of A/R to net sales", "receivables / revenue", "ratio"),
        ("capex as a percentage of CFO", "capex / operating_cash_flow", "ratio"),
        ("(net income + amortisation) / diluted shares", "(net_income + amortization) / shares_diluted", "per_share"),
        ("365 * (average inventory over FY2030 and FY2031) / FY2031 COGS",
         "365 * average inventory / cost_of_revenue", "days"),
        ("365 * (average inventory between FY2030 and FY2031) / FY2031 COGS",
         "365 * average inventory / cost_of_revenue", "days"),
        ("FY2031 COGS + change in inventory between FY2030 and FY2031", "cost_of_revenue + change inventory", "money"),
        ("FY2031 revenue - FY2029 revenue", "revenue - prior prior revenue", "money"),
        ("the average of 2030 goodwill and 2031 goodwill", "(prior goodwill + goodwill) / 2", "money"),
        ("net income over beginning equity", "net_income / prior equity", "times"),
        ("unadjusted EBIT + D&A [from the cash flow statement]",
         "operating_income + depreciation_and_amortization", "money"),
        ("total net debt less cost of sales (COGS)", "net_debt - cost_of_revenue", "money"),
        ("EBIDTA / intrest expense", "ebitda / interest_expense", "times"),
    ],
)  # fmt: skip
def test_english_and_symbols_give_the_formula_and_its_unit(typed, formula, unit):
    term = defined(f"Define my measure as {typed}.")
    assert (term.formulas, term.unit) == ((parse_formula(formula),), unit)


def test_a_lone_earlier_year_is_counted_back_from_the_year_asked_about():
    term = defined("What is the FY2031 step? Step is defined as revenue / FY2030 revenue")
    assert term.formulas == (parse_formula("revenue / prior revenue"),)


def test_an_abbreviation_overrides_its_term_and_keeps_its_names_and_unit():
    term = defined("ROA = net income / total assets")
    assert (term.key, term.unit, term.said) == ("return_on_assets", "ratio", GLOSSARY.terms[term.key].said)


def test_a_new_term_is_known_by_its_abbreviation_too():
    glossary = GLOSSARY.with_terms([defined("Owner earnings (OE) is defined as net income + D&A - capex")])
    assert glossary.in_words(glossary.define("OE margin", "OE / sales").formulas[0]) == "Owner earnings ÷ Revenue"


def test_an_adjusted_measure_does_not_override_the_plain_one():
    assert defined("adjusted EBITDA = EBITDA + SBC").key not in GLOSSARY.terms


def test_a_printed_figure_does_not_stand_in_for_the_users_formula():
    assert GLOSSARY.with_terms([defined("FCF = CFO - capex - SBC")]).recognise("Free cash flow") is None
    assert GLOSSARY.recognise("Free cash flow")


def test_a_metric_may_be_built_on_its_earlier_meaning():
    expected = "operating_income + depreciation_and_amortization + share_based_compensation"
    assert defined("EBITDA = EBITDA + stock comp").formulas == (parse_formula(expected),)


def test_a_definition_may_use_those_that_follow_it():
    rest, terms = GLOSSARY.read_definitions("cover = A / B, where A is revenue - cogs and B is capex + dividends")
    assert (rest, GLOSSARY.with_terms(terms).in_words(terms[-1].formulas[0])) == ("", "A ÷ B")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Define core as revenue minus widget costs", '"widget costs" is not in the glossary'),
        ("core = revenue minus widget costs", '"widget costs"'),
        ("Define core as EBITDAR / revenue", '"ebitdar"'),
        ("Define core as net income (excluding one-offs) / revenue", '"one-offs"'),
        ("Define core as (revenue - cogs", "brackets"),
        ("Define core as revenue + diluted shares", "different units"),
        ("Define core as 2 + 2", "names no line item"),
        ("Define revenue as revenue - cogs", "defined by itself"),
        ("Define core as cash" + " + cash" * 100, "over 400 characters"),
        ("why " * 2000, "over 4,000 characters"),
    ],
)
def test_a_definition_that_cannot_be_used_says_why(text, message):
    with pytest.raises(TieoutError, match=message):
        GLOSSARY.read_definitions(text)


@pytest.mark.parametrize(
    "question",
    [
        "What is revenue minus cogs?",
        "revenue - cogs = ?",
        "if revenue = 500, what is the margin?",
        "all I want is debt / equity",
        "what is revenue divided by (assets - cash)?",
        "Calculate capex as a percentage of revenue",
        "Compute the change in revenue as 2021 revenue minus 2020 revenue",
        "How does the company define adjusted EBITDA?",
        "Which customers does management define as major?",
        "What is defined as a cash equivalent?",
        "Define EBITDA as used in the credit agreement",
        "Is FCF defined as CFO less capex?",
        "Show years where revenue is growing over time",
        "which segment, where margin is less than 5%, grew?",
        "what was capex (i.e. purchases of PP&E)  in 2021?",
        "What is net debt (in USD millions)?",
    ],
)
def test_an_ordinary_question_is_left_as_it_is(question):
    assert GLOSSARY.read_definitions(question) == (question, ())


NAMES = ["revenue", "cash", "average", "of", "and", "less", "change in", "between", "days", "2021", "FY20", "100"]
WORDS = [*NAMES, *"-+/*()[,.=x%é\n"]


@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text(max_size=40))
def test_any_formula_gives_a_term_that_can_be_shown_or_a_one_line_message(typed):
    try:
        terms = GLOSSARY.read_definitions(f"Define core as {typed}")[1]
    except TieoutError as error:
        assert "\n" not in str(error)
    else:
        assert all(GLOSSARY.with_terms(terms).in_words(term.formulas[0]) for term in terms)
