"""Settles the parts of a plan that the question or the calendar makes certain."""

import re
from dataclasses import replace

from assistant.candidates.situation import Candidate, Situation
from assistant.catalogue.catalogue import KEY_PARTS
from assistant.compose import apply, constant
from assistant.expression import Expression, Operand, Operation
from assistant.formatting import PERCENT
from assistant.language.question import Question
from assistant.language.words import Words, is_content, stem, stems
from assistant.moves import LOOKUP, Plan

BARE_DIFFERENCE = frozenset(stems("so ok now then difference gap spread between them those two"))
BARE_CHANGE = frozenset(stems("change growth percent percentage much"))
TIME_WORDS = frozenset("year years quarter yoy prior last previous before ago".split())
DETERMINERS = frozenset("the that its their year same total".split())
BARE_WORDS = 3  # words, as in "per diluted share"
SHARE_OF = re.compile(r"(?:%|percent|percentage|proportion|share) of $")
PER_SHARE = {"shares_diluted": "eps_diluted", "shares_basic": "eps_basic"}
MULTIPLES = {"double": 2, "doubled": 2, "twice": 2, "triple": 3, "tripled": 3, "halve": 2, "halved": 2}
LEAVING_OUT = frozenset("excluding excl exclude ex without before strip stripping absent".split())
PROFITS = frozenset("gross_profit operating_income pretax_income continuing_income net_income ebitda ebita".split())
CHARGES = frozenset(
    stems("expense cost charge impairment restructuring amortization depreciation compensation provision writedown")
)


def as_meant(plan: Plan, situation: Situation) -> Plan:
    of_operands = (
        _between_the_last_two,
        _between_two_companies,
        _forward_in_time,
        _as_printed_per_share,
        _margin_on_sales,
    )
    for repair in (*of_operands, _in_the_unit_asked_for, _added_back, _on_earlier_results, _over_the_whole):
        plan = repair(plan, situation)
    return plan


def with_stated_multiple(expression: Expression, move: str, question: Question) -> Expression:
    """ "Did it double?" is not "did it rise?"."""
    multiple = next(filter(None, map(MULTIPLES.get, question.words)), None)
    if not multiple or move not in ("greater", "less") or not isinstance(expression, Operation):
        return expression
    larger, smaller = expression.arguments
    return apply("greater", larger, apply("multiply", smaller, constant(multiple)))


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


def _added_back(plan: Plan, situation: Situation) -> Plan:
    """Profit without a charge is higher, and without a gain lower, whichever sign they are printed with."""
    pointed = _pointed(plan, situation)
    if plan[0] not in ("add", "subtract") or len(pointed) != 2 or LEAVING_OUT.isdisjoint(situation.questions[-1].words):
        return plan
    profit, item = pointed
    label = item.wording.row
    if profit.wording.term not in PROFITS or item.wording.term in PROFITS or not (is_charge(label) or is_gain(label)):
        return plan
    return ("add" if is_charge(label) == (item.value > 0) else "subtract", *plan[1:])


def _between_the_last_two(plan: Plan, situation: Situation) -> Plan:
    """Just after two figures were looked up, a bare "difference" or "change" is theirs, not that on the year before."""
    said = {stem(word) for word in situation.questions[-1].words if is_content(word)}
    results = _last_two_results(situation)
    if plan[0] not in ("subtract", "growth") or len(results) < 2:
        return plan
    (_, one), (_, other) = results
    if one.line == other.line and one.when and other.when and one.when.ordinal != other.when.ordinal:
        later, earlier = results if one.when > other.when else results[::-1]
        return (plan[0], later[0], earlier[0]) if said <= BARE_DIFFERENCE | BARE_CHANGE else plan
    larger, smaller = sorted(results, key=lambda each: -each[1].value)
    is_theirs = plan[0] == "subtract" and said <= BARE_DIFFERENCE and one.line != other.line
    return ("subtract", larger[0], smaller[0]) if is_theirs else plan


def _between_two_companies(plan: Plan, situation: Situation) -> Plan:
    """After a figure for each, "how much more did Acme spend?" sets Acme's against the other's, as they were given."""
    question, results = situation.questions[-1], _last_two_results(situation)
    named = next(filter(None, question.companies), "")
    if plan[0] not in ("subtract", "greater", "less") or len(plan) != 3 or len(results) < 2 or not named:
        return plan
    ours, theirs = sorted(results, key=lambda each: each[1].wording.company != named)
    asks_anew = question.periods.periods or not TIME_WORDS.isdisjoint(question.words) or "less" in question.words
    is_same = {*question.terms} <= {"", ours[1].wording.term} and ours[1].wording.term == theirs[1].wording.term
    if asks_anew or not is_same or ours[1].wording.company != named or theirs[1].wording.company == named:
        return plan
    return plan[0], ours[0], theirs[0]


def _last_two_results(situation: Situation) -> list[tuple[int, Candidate]]:
    """Of the last two turns, if both were lookups."""
    since = len(situation.moves) - 2
    results = [
        (at, each) for at, each in enumerate(situation.candidates) if each.turn is not None and each.turn >= since
    ]
    return results if situation.moves[-2:] == (LOOKUP, LOOKUP) else []


def _as_printed_per_share(plan: Plan, situation: Situation) -> Plan:
    """Net income per share is the figure that the company prints, which allows for things that a division does not."""
    pointed, words = _pointed(plan, situation), situation.questions[-1].words
    if plan[0] != "divide" or len(pointed) != 2 or pointed[0].wording.term != "net_income" or "per" not in words:
        return plan
    divisor = pointed[1].wording.term
    is_bare = divisor in PER_SHARE.values() and sum(map(is_content, words)) <= BARE_WORDS
    printed = _beside(pointed[0], divisor if is_bare else PER_SHARE.get(divisor), situation)
    return plan if printed is None else (printed,)


def _margin_on_sales(plan: Plan, situation: Situation) -> Plan:
    """A bare "margin on that" is over the sales of the same segment and period."""
    pointed, question = _pointed(plan, situation), situation.questions[-1]
    is_bare = (
        "margin" in question.words and not any(question.terms) and sum(map(is_content, question.words)) <= BARE_WORDS
    )
    if plan[0] != "divide" or len(pointed) != 2 or not is_bare or pointed[0].wording.term not in PROFITS:
        return plan
    sales = _beside(pointed[0], "revenue", situation)
    return plan if sales is None else ("divide", plan[1], sales)


def _beside(figure: Candidate, term: str | None, situation: Situation) -> int | None:
    """The candidate for another term of the same company, segment and period."""
    wanted = (term, figure.when, figure.wording.company, figure.wording.scope)
    return next(
        (
            at
            for at, each in enumerate(situation.candidates)
            if (each.wording.term, each.when, each.wording.company, each.wording.scope) == wanted
            and each.expression
            and f"{KEY_PARTS}=" in each.line
        ),
        None,
    )


def _pointed(plan: Plan, situation: Situation) -> list[Candidate]:
    return [situation.candidates[action] for action in plan if isinstance(action, int)]


def _over_the_whole(plan: Plan, situation: Situation) -> Plan:
    """What follows "as a percentage of" is the divisor."""
    pointed = _pointed(plan, situation)
    question = situation.questions[-1]
    if plan[0] != "divide" or len(pointed) != 2 or len({*question.terms} - {""}) != 1 or "that" in question.words[-2:]:
        return plan
    at, whole = next((at, term) for at, term in enumerate(question.terms) if term)
    before = " ".join([*(word for word in question.words[:at] if word not in DETERMINERS), ""])
    is_upside_down = pointed[0].wording.term == whole != pointed[1].wording.term and pointed[1].turn is not None
    return ("divide", plan[2], plan[1]) if is_upside_down and SHARE_OF.search(before) else plan


def _forward_in_time(plan: Plan, situation: Situation) -> Plan:
    """A line grows from the earlier period to the later, whichever was spoken of first."""
    pointed = _pointed(plan, situation)
    if plan[0] not in ("growth", "cagr") or len(plan) != 3 or len(pointed) != 2:
        return plan
    new, old = pointed
    backwards = new.line == old.line and new.when and old.when and new.when.ordinal < old.when.ordinal
    return (plan[0], plan[2], plan[1]) if backwards else plan


def _in_the_unit_asked_for(plan: Plan, situation: Situation) -> Plan:
    """The change in an amount, asked for in percent, is its growth."""
    pointed = _pointed(plan, situation)
    is_change = plan[0] == "subtract" and len(plan) == 3 and len({candidate.line for candidate in pointed}) == 1
    in_percent = situation.questions[-1].presentation.scale == PERCENT
    return ("growth", *plan[1:]) if is_change and in_percent and pointed[0].wording.traits.get("money") else plan


def _on_earlier_results(plan: Plan, situation: Situation) -> Plan:
    """A calculation builds on the turn that gave a figure, so that correcting that turn carries through."""
    candidates = situation.candidates
    results = {each.meaning: at for at, each in enumerate(candidates) if each.turn is not None and len(plan) > 1}
    return tuple(results.get(candidates[each].meaning, each) if isinstance(each, int) else each for each in plan)
