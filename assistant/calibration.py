"""Turns the model's belief in each plan into the chance that its answer is right.

The network is surest where it has seen most, which is not on a new company. So a linear model, fitted on companies kept
out of training, weighs its belief against what code can check. One of its options is that no plan is right.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from assistant.candidates.situation import Situation
from assistant.catalogue.companies import Companies
from assistant.catalogue.keys import is_term_key
from assistant.contradictions import Contradictions
from assistant.doubts import Doubts
from assistant.focus import figures_in, last_lines
from assistant.implied import pointed_at
from assistant.models.fitted import fitted
from assistant.moves import LOOKUP, Plan, Proposal
from assistant.outcomes import is_for_another_period, outcome, periods_left_out
from assistant.turn import Turn
from assistant.units import TIMES
from index.report import RATIO

MOST_PLANS = 16  # each is executed and checked, and later ones hold next to no belief
LEAST_BELIEF = 1e-6
USUAL_RATIOS = 1e-3, 100


class Option(NamedTuple):
    turn: Turn | None  # None: no plan is right
    signs: Mapping[str, float]


def options_for(
    question: str, proposals: Sequence[Proposal], situation: Situation, companies: Companies, turns: Sequence[Turn]
) -> list[Option]:
    doubts, options = Doubts(situation.questions[-1], companies, turns), []
    contradictions = Contradictions(situation.questions[-1], companies, turns)
    for plan, belief in proposals[:MOST_PLANS]:
        turn = outcome(question, plan, situation, companies, turns)
        if not turn or (turn.expression and _is_ruled_out(turn, situation, companies, contradictions)):
            continue
        signs = {"belief": math.log(max(belief, LEAST_BELIEF)), "sureness": belief}
        if turn.value is None:
            signs[turn.kind if not turn.expression else "nonsense"] = 1
            signs["lacks the period"] = bool(turn.sought)
        else:
            signs |= doubts.of(turn) | dict(_risks(turn, plan, situation, companies, turns))
        options.append(Option(turn, signs))
    beliefs = [belief for _, belief in proposals if belief > 0]
    asked, ranks = doubts.of_the_question(), (each.traits.get("chance", 0) for each in situation.candidates)
    of_none = asked | {
        "none": 1,
        "belief in the plans found": sum(beliefs),
        "belief spread": -sum(belief * math.log(belief) for belief in beliefs),
        "best search result": 0 if asked["no word unknown"] else max(ranks, default=0),
        "none after a failure": _failed(turns),
    }
    return [*options, Option(None, of_none)]


def chances_of(options: Sequence[Option]) -> list[float]:
    weights = fitted("answers")
    scores = np.array([sum(weights.get(name, 0) * sign for name, sign in each.signs.items()) for each in options])
    chances: list[float] = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
    return chances


def _is_ruled_out(turn: Turn, situation: Situation, companies: Companies, contradictions: Contradictions) -> bool:
    return contradictions.rule_out(turn) or is_for_another_period(turn, situation, companies)


def _risks(
    turn: Turn, plan: Plan, situation: Situation, companies: Companies, turns: Sequence[Turn]
) -> Iterator[tuple[str, float]]:
    assert turn.expression
    figures, pointed = list(figures_in(turn.expression)), pointed_at(plan, situation)
    keys = {figure.line for figure in figures}
    lines = [line for key in keys if (line := companies.line(key))]
    yield "several lines", len(keys) > 1
    yield "steps", math.log(len(plan))
    yield "note", any(not (line.prose or line.statement or line.consolidated or line.scopes) for line in lines)
    yield "yes or no", turn.kind == "boolean"
    yield "periods left out", periods_left_out(turn, situation, companies)
    # Writers differ on whether a ratio is on average or closing balances, so a fit would undo the glossary's default.
    yield "namesake", any(each.traits.get("namesake") and not is_term_key(each.line) for each in pointed)
    yield "redated", any(each.traits.get("redated") for each in pointed)
    leaves_a_part = (
        turn.move == "subtract" and len({(each.line, each.when and each.when.year) for each in figures}) == 1
    )
    yield "unlike lengths", len({each.when.months for each in figures if each.when}) > 1 and not leaves_a_part
    yield "undated", any(not figure.when for figure in figures)
    yield "given before", any(earlier.value == turn.value for earlier in turns)
    size = abs(turn.value) if isinstance(turn.value, float) and turn.unit in (RATIO, TIMES) else 1
    yield "outlandish", not USUAL_RATIOS[0] < size < USUAL_RATIOS[1]
    in_focus = last_lines(turns)
    yield "stays on a line", bool(keys & in_focus)
    yield "looks its line up again" if turn.move == LOOKUP else "stays on its lines", keys == in_focus
    yield "inherited doubt", 1 - turns[-1].confidence if keys & in_focus and turns[-1].expression else 0


def _failed(turns: Sequence[Turn]) -> bool:
    """A period that the reports lack is no misunderstanding."""
    return any(last.kind == "clarify" or (last.kind == "not_found" and not last.sought) for last in turns[-1:])
