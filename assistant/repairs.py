"""Settles the parts of a plan that the question or the calendar makes certain."""

import re
from dataclasses import replace

from assistant.candidates.situation import Situation
from assistant.compose import apply
from assistant.expression import Expression, Operand, Operation, operands
from assistant.formatting import PERCENT
from assistant.implied import PROFITS, pointed_at, with_implied_figures
from assistant.language.question import Question
from assistant.language.words import Words, stem, stems
from assistant.moves import Plan
from assistant.units import DAYS, TIMES
from index.report import RATIO

DETERMINERS = frozenset("the that its their year same total".split())
ORDERING = frozenset("minus less subtract deduct take than first former exceed".split())
IN_MONEY = re.compile(
    r"(?:[$£€]|\bdollar) (?!figure|amounts|number|values|terms)[a-z]|[$£€] terms"
    r"|\b(?:in|many) (?:dollars|pounds|euros)\b"
)
BEFORE_A_DIVISOR = re.compile(
    r"(?:(?:%|percent|percentage|proportion|share|turns) of|divided? (?:it )?by) (?:adjusted )?$"
)
PER_PERIOD = re.compile(
    r"\b(?:per|a|each|every) (day|week|month|quarter)\b(?! ago| earlier| before)|\b(dai|week|month)ly"
)
IN_A_YEAR = {"day": 365, "dai": 365, "week": 52, "month": 12, "quarter": 4}
LEAVING_OUT = frozenset("excluding excl exclude ex without before strip stripping absent".split())
CHARGES = frozenset(
    stems("expense cost charge impairment restructuring amortization depreciation compensation provision writedown")
)


def as_meant(plan: Plan, situation: Situation) -> Plan:
    of_moves = (
        _the_row_spelled_out,
        _forward_in_time,
        _without_its_gloss,
        _in_the_unit_asked_for,
        _added_back,
        _per_period,
    )
    for repair in (with_implied_figures, *of_moves, _on_earlier_results, _over_the_whole, _covering_first):
        plan = repair(plan, situation)
    return plan


def with_stated_years(expression: Expression, move: str, question: Question) -> Expression:
    """Growth "for three years" compounds."""
    years = question.periods.count
    if move not in ("grow_by", "shrink_by") or not years or not isinstance(expression, Operation):
        return expression
    start, factor = expression.arguments
    return replace(expression, arguments=(start, apply("exp", factor, Operand(years))))


def is_charge(label: Words) -> bool:
    return not CHARGES.isdisjoint(map(stem, label)) and not is_gain(label)


def is_gain(label: Words) -> bool:
    return stem("gain") in map(stem, label) and stem("loss") not in map(stem, label)


def _is_on_two_figures(plan: Plan, *moves: str) -> bool:
    """Only then can its two arguments be swapped as they stand."""
    return plan[0] in moves and len(plan) == 3 and all(isinstance(action, int) for action in plan[1:])


def _added_back(plan: Plan, situation: Situation) -> Plan:
    """Profit without a charge is higher, and without a gain lower, whichever sign they are printed with."""
    pointed = pointed_at(plan, situation)
    if plan[0] not in ("add", "subtract") or len(pointed) != 2 or LEAVING_OUT.isdisjoint(situation.questions[-1].words):
        return plan
    profit, item = pointed
    label = item.wording.row
    if profit.wording.term not in PROFITS or item.wording.term in PROFITS or not (is_charge(label) or is_gain(label)):
        return plan
    return ("add" if is_charge(label) == (item.value > 0) else "subtract", *plan[1:])


def _per_period(plan: Plan, situation: Situation) -> Plan:
    """ "Per month" divides by as many months as the figure covers."""
    asked = PER_PERIOD.search(" ".join(situation.questions[-1].words))
    if not asked or not _is_on_two_figures(plan, "divide"):
        return plan
    amount, count = pointed_at(plan, situation)
    if not amount.when or not count.traits.get("constant"):
        return plan
    wanted = IN_A_YEAR[asked[1] or asked[2]] * amount.when.months / 12
    offered = (
        at for at, each in enumerate(situation.candidates) if each.traits.get("constant") and each.value == wanted
    )
    return (*plan[:2], next(offered, plan[2])) if wanted > 1 else plan


def _without_its_gloss(plan: Plan, situation: Situation) -> Plan:
    """ "DPO, payables over cost of sales" names a ratio and says how it goes; it does not divide it again."""
    pointed, question = pointed_at(plan, situation), situation.questions[-1]
    if plan[0] != "divide" or len(pointed) < 2 or not isinstance(plan[1], int) or "only" in question.words:
        return plan
    ratio, named = pointed[0], {*question.terms} - {""}
    names_a_rate = any(unit in (RATIO, TIMES, DAYS) for unit in question.term_units)
    is_rate = names_a_rate and not ratio.wording.traits.get("money")
    if not is_rate or not ratio.expression or not any(map(ratio.wording.term.startswith, named)):
        return plan
    inside = {operand.line for operand in operands(ratio.expression)}
    return plan[1:2] if all(each.line in inside for each in pointed[1:]) else plan


def _over_the_whole(plan: Plan, situation: Situation) -> Plan:
    """What follows "as a percentage of" or "divided by" is the divisor."""
    pointed, question = pointed_at(plan, situation), situation.questions[-1]
    if not _is_on_two_figures(plan, "divide") or len({*question.terms} - {""}) != 1 or "that" in question.words[-2:]:
        return plan
    at, whole = next((at, term) for at, term in enumerate(question.terms) if term)
    before = " ".join([*(word for word in question.words[:at] if word not in DETERMINERS), ""])
    is_upside_down = pointed[0].wording.term == whole != pointed[1].wording.term and pointed[1].turn is not None
    return ("divide", plan[2], plan[1]) if is_upside_down and BEFORE_A_DIVISOR.search(before) else plan


def _the_row_spelled_out(plan: Plan, situation: Situation) -> Plan:
    """A row's label and a period, and nothing more, ask for its figure however much they read like a question."""
    if plan != ("quote",):
        return plan
    question = situation.questions[-1]
    said = {stem(question.words[at]) for at in question.free_positions}
    dated = ((at, each) for at, each in enumerate(situation.candidates) if each.expression and each.traits.get("named"))
    rows = {c.meaning: at for at, c in dated if c.wording.traits.get("cell") and said == {*map(stem, c.wording.row)}}
    return tuple(rows.values()) if len(rows) == 1 else plan


def _covering_first(plan: Plan, situation: Situation) -> Plan:
    """In "does cash cover that?" the cash is what may be greater."""
    pointed, question = pointed_at(plan, situation), situation.questions[-1]
    followed_by = zip(question.terms, question.words[1:], strict=False)
    covering = {term for term, after in followed_by if term and after == "cover"}
    if not _is_on_two_figures(plan, "greater", "divide") or pointed[0].wording.term in covering:
        return plan
    return (plan[0], plan[2], plan[1]) if pointed[1].wording.term in covering else plan


def _forward_in_time(plan: Plan, situation: Situation) -> Plan:
    """A line moves from the earlier period to the later, whichever was spoken of first."""
    is_ordered = plan[0] == "subtract" and not ORDERING.isdisjoint(situation.questions[-1].words)
    if is_ordered or not _is_on_two_figures(plan, "growth", "cagr", "subtract"):
        return plan
    new, old = pointed_at(plan, situation)
    backwards = new.line == old.line and new.when and old.when and new.when.ordinal < old.when.ordinal
    return (plan[0], plan[2], plan[1]) if backwards else plan


def _in_the_unit_asked_for(plan: Plan, situation: Situation) -> Plan:
    """The change in an amount, asked for in percent, is its growth, and the other way round."""
    pointed = pointed_at(plan, situation)
    is_change = plan[0] == "subtract" and len(plan) == 3 and len({candidate.line for candidate in pointed}) == 1
    in_percent = situation.questions[-1].presentation.scale == PERCENT
    text = " ".join(situation.questions[-1].words)
    if plan[0] == "growth" and IN_MONEY.search(text) and not (in_percent or re.search("%|percent|rate", text)):
        return ("subtract", *plan[1:])
    return ("growth", *plan[1:]) if is_change and in_percent and pointed[0].wording.traits.get("money") else plan


def _on_earlier_results(plan: Plan, situation: Situation) -> Plan:
    """A calculation builds on the turn that gave a figure, so that correcting that turn carries through."""
    candidates = situation.candidates
    results = {each.meaning: at for at, each in enumerate(candidates) if each.turn is not None and len(plan) > 1}
    return tuple(results.get(candidates[each].meaning, each) if isinstance(each, int) else each for each in plan)
