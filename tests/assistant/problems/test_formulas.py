"""The glossary's formulas and the search over them, with no model."""

import math
from random import Random

import pytest

from assistant.compose import Senseless
from assistant.glossary.formula import references
from assistant.glossary.grammar import parse_formula
from assistant.glossary.quantities import quantities
from assistant.problems.by_formulas import Goal, left_out, solutions
from assistant.problems.routes import rules_by_result
from assistant.problems.rules import BUILT_IN, rule_for
from assistant.problems.stated import find_numbers
from assistant.problems.worked import Worked, leaves
from assistant.problems.working import Role, Working


def solved(goal, facts):
    """`facts` reads like "loan $100; rate 5%; rate:new 6%"."""
    keys, texts = zip(*(fact.split(" ", 1) for fact in facts.split("; ")), strict=True)
    figures = leaves([next(find_numbers(text)) for text in texts])
    cast = [(Role(*key.split(":")), figure) for key, figure in zip(keys, figures, strict=True)]
    return next((each.value for each, _ in solutions(Goal(*goal.split()), cast) if not left_out(each, cast)), None)


@pytest.mark.parametrize(
    ("goal", "facts", "value"),
    [
        ("future_value", "principal $1,000; rate 8%; years 18 months; frequency quarterly", 1000 * 1.02**6),
        ("future_value", "principal $100; continuous_rate 5%; years 2 years", 100 * math.exp(0.1)),
        ("years", "principal $100; future_value $200; rate 7%", 10.24477),
        ("rate", "principal $100; future_value $121; years 2 years", 0.1),
        ("monthly_payment", "loan $200,000; rate 5%; years 30 years; frequency monthly", 1073.6432),
        ("monthly_payment", "property_price $250k; down_payment_percent 20%; rate 5%; years 360 months", 1073.6432),
        ("monthly_payment fall", "loan $200,000; rate 6%; years 30 years; rate:new 5%", 1199.1011 - 1073.6432),
        ("payoff_time", "loan $200,000; rate 5%; monthly_payment $1,073.64325", 360),
        ("monthly_deposit", "future_value $12,682.503; rate 12%; years 1 year", 1000),
        ("npv", "principal -$100; cash_flow $55; cash_flow $121; rate 10%", 50),
        ("irr", "principal $100; cash_flow $10; cash_flow $110", 0.1),
        ("payback", "principal $100; cash_flow $40; cash_flow $40; cash_flow $80", 2.25),
        ("bond_price", "face_value $1,000; coupon_rate 8%; rate 10%; years 10 years; frequency semiannual", 875.3779),
        ("rate", "face_value $1,000; coupon_rate 8%; bond_price $875.3779; years 10 years; frequency semiannual", 0.1),
        ("macaulay_duration", "coupon_rate 10%; rate 10%; years 3 years", 2.73554),
        ("call_price", "share_price $42; strike $40; risk_free 10%; volatility 20%; years 6 months", 4.75942),
        (
            "wacc",
            "equity $60; total_debt $40; cost_of_debt 5%; tax_rate 20%; beta 1.5; risk_free 4%; market_return 8%",
            0.076,
        ),
        ("expected_return", "weight 25%; asset_return 8%; asset_return 4%", 0.05),
        ("income_tax", "gross_income $50,000; band_rate 10%; band_limit $20,000; band_rate 25%", 9500),
        ("current_ratio", "cash $20; inventory $40; current_liabilities $25; current_liabilities:up 20%", 2),
        (
            "net_income",
            "revenue $100; cost_of_revenue_percent 40%; operating_expenses $5; operating_expenses $15; tax_rate 25%",
            30,
        ),
    ],
)
def test_formulas_are_chained_and_rearranged_to_the_textbook_answer(goal, facts, value):
    assert solved(goal, facts) == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize(
    ("goal", "facts"),
    [
        ("monthly_payment", "loan $100; rate 5%"),
        ("wacc", "equity $60; total_debt $40; rate 5%"),
        ("expected_return", "weight 30%; asset_return 8%; weight 30%; asset_return 4%"),
        ("current_ratio", "current_assets $10; current_assets $20; current_liabilities $5"),
        ("current_ratio", "current_assets $10; current_liabilities €5; beta 2"),
        ("gross_profit", "revenue $10; cost_of_revenue €5"),
    ],
)
def test_facts_that_are_too_few_or_at_odds_give_no_answer(goal, facts):
    assert solved(goal, facts) is None


def test_every_formula_uses_only_quantities_of_the_glossary():
    used = {key for each in quantities().values() for text in each.written for key in references(parse_formula(text))}
    assert used - BUILT_IN <= quantities().keys()


def test_a_rearranged_formula_gives_back_what_the_written_one_was_given():
    random, checked = Random(0), 0
    for rule in (rule for rules in rules_by_result().values() for rule in rules if rule.origin[0] != rule.key):
        key, rank = rule.origin
        written = rule_for(key, parse_formula(quantities()[key].written[rank]))
        values = {each: random.uniform(0.1, 0.9) for each in (*written.needs, *written.may_use)}

        def value(formula, known):
            return Working({}, [(Role(k), Worked(v, uses=1)) for k, v in known.items()]).value_of(formula).value

        try:
            values[key] = value(written.formula, values)
        except Senseless:  # it ranges over a series
            continue
        if values[key] < 0:  # an outflow loses its sign
            continue
        assert value(rule.formula, values) == pytest.approx(values[rule.key]), (rule.key, key)
        checked += 1
    assert checked > 500
