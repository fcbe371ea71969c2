"""Settles the parts of a plan that the question or the calendar makes certain."""

from assistant.candidates.situation import Situation
from assistant.compose import apply, constant
from assistant.expression import Expression, Operation
from assistant.formatting import PERCENT
from assistant.language.question import Question
from assistant.language.words import is_content, stem, stems
from assistant.moves import LOOKUP, Plan

BARE_DIFFERENCE = frozenset(stems("so ok now then difference gap spread between them those two"))
MULTIPLES = {"double": 2, "doubled": 2, "twice": 2, "triple": 3, "tripled": 3, "halve": 2, "halved": 2}


def as_meant(plan: Plan, situation: Situation) -> Plan:
    for repair in (_between_the_last_two, _in_the_unit_asked_for, _forward_in_time, _on_earlier_results):
        plan = repair(plan, situation)
    return plan


def with_stated_multiple(expression: Expression, move: str, question: Question) -> Expression:
    """ "Did it double?" is not "did it rise?"."""
    multiple = next(filter(None, map(MULTIPLES.get, question.words)), None)
    if not multiple or move not in ("greater", "less") or not isinstance(expression, Operation):
        return expression
    larger, smaller = expression.arguments
    return apply("greater", larger, apply("multiply", smaller, constant(multiple)))


def _between_the_last_two(plan: Plan, situation: Situation) -> Plan:
    """Just after two different lines were looked up, a bare "difference" is theirs and not a change over time."""
    question = situation.questions[-1]
    is_bare = {stem(word) for word in question.words if is_content(word)} <= BARE_DIFFERENCE
    results = [(at, each) for at, each in enumerate(situation.candidates) if each.turn is not None][-2:]
    if plan[0] != "subtract" or not is_bare or situation.moves[-2:] != (LOOKUP, LOOKUP) or len(results) < 2:
        return plan
    (larger, one), (smaller, other) = sorted(results, key=lambda each: -each[1].value)
    return ("subtract", larger, smaller) if one.line != other.line else plan


def _forward_in_time(plan: Plan, situation: Situation) -> Plan:
    """A line grows from the earlier period to the later, whichever was spoken of first."""
    pointed = [situation.candidates[action] for action in plan[1:] if isinstance(action, int)]
    if plan[0] not in ("growth", "cagr") or len(plan) != 3 or len(pointed) != 2:
        return plan
    new, old = pointed
    backwards = new.line == old.line and new.when and old.when and new.when.ordinal < old.when.ordinal
    return (plan[0], plan[2], plan[1]) if backwards else plan


def _in_the_unit_asked_for(plan: Plan, situation: Situation) -> Plan:
    """The change in an amount, asked for in percent, is its growth."""
    pointed = [situation.candidates[action] for action in plan[1:] if isinstance(action, int)]
    is_change = plan[0] == "subtract" and len(plan) == 3 and len({candidate.line for candidate in pointed}) == 1
    in_percent = situation.questions[-1].presentation.scale == PERCENT
    return ("growth", *plan[1:]) if is_change and in_percent and pointed[0].wording.traits.get("money") else plan


def _on_earlier_results(plan: Plan, situation: Situation) -> Plan:
    """A calculation builds on the turn that gave a figure, so that correcting that turn carries through."""
    candidates = situation.candidates
    results = {each.meaning: at for at, each in enumerate(candidates) if each.turn is not None and len(plan) > 1}
    return tuple(results.get(candidates[each].meaning, each) if isinstance(each, int) else each for each in plan)
