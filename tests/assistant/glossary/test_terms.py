from collections import defaultdict
from typing import get_args

import pytest

from assistant.glossary import load_glossary
from assistant.glossary.dimensions import infer_unit
from assistant.glossary.formula import references
from assistant.glossary.term import TermUnit
from assistant.glossary.vocabulary import name_words

GLOSSARY = load_glossary()
TERMS = list(GLOSSARY.terms.values())


def test_there_are_enough_items_and_metrics():
    assert sum(term.metric for term in TERMS) >= 80
    assert sum(not term.metric for term in TERMS) >= 90


def test_every_term_has_a_known_unit_and_several_names():
    assert [term.key for term in TERMS if term.unit not in get_args(TermUnit) or not 4 <= len(term.said) <= 20] == []


def test_no_name_belongs_to_two_terms():
    owners = defaultdict(set)
    for term in TERMS:
        for name in (term.name, *term.said):
            owners[name_words(name)].add(term.key)
    assert {name: keys for name, keys in owners.items() if len(keys) > 1} == {}


def test_every_metric_has_a_formula():
    assert [term.key for term in TERMS if term.metric and not term.formulas] == []


def test_formulas_use_other_terms_and_give_the_stated_unit():
    for term in TERMS:
        for formula in term.formulas:
            assert set(references(formula)) <= GLOSSARY.terms.keys() - {term.key}, term.key
            annualised = "365 / days" in term.written[0]
            assert annualised or infer_unit("", formula, GLOSSARY.terms, term.unit) == term.unit, term.key


def test_a_metric_on_average_balances_has_a_variant_on_ending_balances():
    banks = {"net_charge_off_rate", "cost_of_risk"}
    for term in TERMS:
        if term.written and "average(" in term.written[0] and term.key not in banks:
            variant = GLOSSARY.terms[f"{term.key}_ending"]
            assert "average" not in variant.written[0]
            assert list(references(variant.formulas[0])) == list(references(term.formulas[0]))


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("return_on_assets", "Net income ÷ average Total assets"),
        ("free_cash_flow", "Operating cash flow − Capital expenditure"),
        ("nopat", "Operating income × (1 − Effective tax rate)"),
        ("days_sales_outstanding", "days in the period × average Accounts receivable ÷ Revenue"),
        ("cash_ratio", "(Cash and cash equivalents + Short-term investments (if any)) ÷ Total current liabilities"),
    ],
)
def test_a_formula_reads_as_an_analyst_writes_it(key, words):
    assert GLOSSARY.in_words(GLOSSARY.terms[key].formulas[0]) == words
