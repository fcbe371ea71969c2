"""The figures that a short follow-up means without naming them."""

from assistant.candidates.situation import Candidate, Situation
from assistant.catalogue.keys import is_term_key
from assistant.language.words import is_content, stem, stems
from assistant.moves import LOOKUP, Plan

BARE_DIFFERENCE = frozenset(stems("so ok now then difference gap spread between them those two"))
BARE_CHANGE = frozenset(stems("change growth percent percentage much"))
TIME_WORDS = frozenset("year years quarter yoy prior last previous before ago".split())
BEFORE = frozenset("before previous prior preceding earlier".split())
THE_WHOLE = frozenset("total group company consolidated overall".split())
BARE_WORDS = 3  # as in "per diluted share"
PER_SHARE = {"shares_diluted": "eps_diluted", "shares_basic": "eps_basic"}
PROFITS = frozenset("gross_profit operating_income pretax_income continuing_income net_income ebitda ebita".split())


def with_implied_figures(plan: Plan, situation: Situation) -> Plan:
    on_two_answers = (_between_the_last_two, _between_two_companies, _by_how_much)
    margins = (_margin_on_sales, _margin_of_the_adjusted)
    for settle in (*on_two_answers, _as_printed_per_share, *margins, _all_for_the_new_segment, _a_quarter_back):
        plan = settle(plan, situation)
    return plan


def _between_the_last_two(plan: Plan, situation: Situation) -> Plan:
    """Just after two figures were looked up, a bare "difference" or "change" is theirs, not that on the year before."""
    if plan[0] not in ("subtract", "growth") or len(results := _last_two_results(situation)) < 2:
        return plan
    said = {stem(word) for word in situation.questions[-1].words if is_content(word)}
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


def _by_how_much(plan: Plan, situation: Situation) -> Plan:
    """After two lines were compared, it is the larger's lead."""
    pointed, said = pointed_at(plan, situation), [word for word in situation.questions[-1].words if is_content(word)]
    was_compared = situation.moves[-1:] in (("greater",), ("less",))
    if plan[0] != "subtract" or len(plan) != 3 or len(pointed) != 2 or not was_compared or said != ["much"]:
        return plan
    one, other = pointed
    return ("subtract", plan[2], plan[1]) if one.line != other.line and one.value < other.value else plan


def _as_printed_per_share(plan: Plan, situation: Situation) -> Plan:
    """Net income per share is the figure that the company prints, which allows for things that a division does not."""
    pointed, words = pointed_at(plan, situation), situation.questions[-1].words
    if plan[0] != "divide" or len(pointed) != 2 or pointed[0].wording.term != "net_income" or "per" not in words:
        return plan
    divisor = pointed[1].wording.term
    is_bare = divisor in PER_SHARE.values() and sum(map(is_content, words)) <= BARE_WORDS
    printed = _beside(pointed[0], divisor if is_bare else PER_SHARE.get(divisor), situation)
    return plan if printed is None else (printed,)


def _margin_on_sales(plan: Plan, situation: Situation) -> Plan:
    """A margin is over the sales of the same segment and period, and so is a share of "its" sales."""
    pointed, question = pointed_at(plan, situation), situation.questions[-1]
    if plan[0] != "divide" or len(pointed) != 2 or pointed[0].wording.term not in PROFITS:
        return plan
    is_margin = not {"margin", "its", "own"}.isdisjoint(question.words) and {*question.terms} <= {"", "revenue"}
    is_bare = any(question.terms) or ("margin" in question.words and sum(map(is_content, question.words)) <= BARE_WORDS)
    is_own = is_margin and is_bare and THE_WHOLE.isdisjoint(question.words) and not any(question.segments)
    if not is_own or not isinstance(plan[1], int):
        return plan
    sales = _beside(pointed[0], "revenue", situation)
    return plan if sales is None else ("divide", plan[1], sales)


def _margin_of_the_adjusted(plan: Plan, situation: Situation) -> Plan:
    """ "Margin?" after an adjusted profit is that profit's, and not the glossary's margin of the same name."""
    question, last = situation.questions[-1], len(situation.moves) - 1
    is_bare = [word for word in question.words if is_content(word)] == ["margin"]
    if not is_bare or situation.moves[-1:] != (LOOKUP,):
        return plan
    for at, each in enumerate(situation.candidates):
        traits = each.wording.traits
        if each.turn == last and traits.get("adjusted") and traits.get("money"):
            sales = _beside(each, "revenue", situation)
            return ("nothing",) if sales is None else ("divide", at, sales)
    return plan


def _all_for_the_new_segment(plan: Plan, situation: Situation) -> Plan:
    """ "And Japan?" after Europe's profit over its sales moves both to Japan."""
    question, pointed = situation.questions[-1], pointed_at(plan, situation)
    named = {*question.segments} - {""}
    if len(named) != 1 or any(question.terms) or len(pointed) != 2 or len(plan) != 3 or not situation.subjects:
        return plan
    new, old = pointed
    was_used = len(situation.subjects[-1]) == 2 and old.meaning == situation.subjects[-1][1]
    if not was_used or {new.wording.scope} != named or not old.wording.scope or new.wording.term == old.wording.term:
        return plan
    moved = _beside(new, old.wording.term, situation)
    return ("nothing",) if moved is None else (*plan[:2], moved)


def _a_quarter_back(plan: Plan, situation: Situation) -> Plan:
    """A bare "and the quarter before?" counts from the last answer."""
    said = {word for word in situation.questions[-1].words if is_content(word)}
    last = next((each for each in situation.candidates if each.turn == len(situation.moves) - 1), None)
    is_bare = len(said) == 2 and "quarter" in said and not said.isdisjoint(BEFORE)
    if not is_bare or len(plan) != 1 or not last or not last.when or last.when.months != 3:
        return plan
    wanted = [(each.line, last.when.quarters_back(1)) for each in pointed_at(plan, situation)]
    return next(((at,) for at, each in enumerate(situation.candidates) if (each.line, each.when) in wanted), plan)


def _last_two_results(situation: Situation) -> list[tuple[int, Candidate]]:
    """Of the last two turns, if both were lookups."""
    if situation.moves[-2:] != (LOOKUP, LOOKUP):
        return []
    since = len(situation.moves) - 2
    return [(at, each) for at, each in enumerate(situation.candidates) if each.turn is not None and each.turn >= since]


def _beside(figure: Candidate, term: str | None, situation: Situation) -> int | None:
    """The candidate for another term of the same company, segment and period."""
    wanted = (term, figure.when, figure.wording.company, figure.wording.scope)
    return next(
        (
            at
            for at, each in enumerate(situation.candidates)
            if (each.wording.term, each.when, each.wording.company, each.wording.scope) == wanted
            and each.expression
            and is_term_key(each.line)
        ),
        None,
    )


def pointed_at(plan: Plan, situation: Situation) -> list[Candidate]:
    return [situation.candidates[action] for action in plan if isinstance(action, int)]
