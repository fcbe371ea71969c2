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
from assistant.coverage import Coverage
from assistant.focus import figures_in, subjects
from assistant.implied import pointed_at
from assistant.models.fitted import fitted
from assistant.moves import Plan, Proposal
from assistant.outcomes import is_for_another_period, outcome, periods_left_out
from assistant.turn import Turn

MOST_PLANS = 16  # each is executed and checked, and later ones hold next to no belief
LEAST_BELIEF = 1e-6


class Option(NamedTuple):
    turn: Turn | None  # None: no plan is right
    signs: Mapping[str, float]


def options_for(
    question: str, proposals: Sequence[Proposal], situation: Situation, companies: Companies, turns: Sequence[Turn]
) -> list[Option]:
    coverage, options, kept = Coverage(situation.questions[-1], companies, turns), [], 0.0
    for plan, belief in proposals[:MOST_PLANS]:
        turn = outcome(question, plan, situation, companies, turns)
        if not turn or (turn.expression and _is_ruled_out(turn, situation, companies, coverage)):
            continue
        signs = {"belief": math.log(max(belief, LEAST_BELIEF)), "sureness": belief}
        if turn.value is None:
            signs[turn.kind if not turn.expression else "nonsense"] = 1
            signs["lacks the period"] = bool(turn.sought)
        else:
            signs |= coverage.doubts(turn) | dict(_risks(turn, plan, situation, companies, turns))
        options.append(Option(turn, signs))
        kept += belief
    return [
        *options,
        Option(None, {"none": 1, "belief ruled out": max(0, 1 - kept), "none after a failure": _failed(turns)}),
    ]


def chances_of(options: Sequence[Option]) -> list[float]:
    weights = fitted("answers")
    scores = np.array([sum(weights.get(name, 0) * sign for name, sign in each.signs.items()) for each in options])
    chances: list[float] = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
    return chances


def _is_ruled_out(turn: Turn, situation: Situation, companies: Companies, coverage: Coverage) -> bool:
    return coverage.contradicts(turn) or is_for_another_period(turn, situation, companies)


def _risks(
    turn: Turn, plan: Plan, situation: Situation, companies: Companies, turns: Sequence[Turn]
) -> Iterator[tuple[str, float]]:
    assert turn.expression
    keys, pointed = {figure.line for figure in figures_in(turn.expression)}, pointed_at(plan, situation)
    lines = [line for key in keys if (line := companies.line(key))]
    yield "several lines", len(keys) > 1
    yield "steps", math.log(len(plan))
    yield "prose", any(line.prose for line in lines)
    yield "note", any(not (line.prose or line.statement or line.consolidated or line.scopes) for line in lines)
    yield "yes or no", turn.kind == "boolean"
    yield "periods left out", periods_left_out(turn, situation, companies)
    for trait in ("namesake", "passed over", "unsigned"):
        yield trait, any(each.traits.get(trait) for each in pointed)
    searched = [each.traits["ranked"] for each in pointed if "ranked" in each.traits and not each.traits["term named"]]
    in_focus = {figure.line for each in turns[-1:] for figure in subjects(each)}
    yield "ranked low", 0 if keys <= in_focus else 1 - min(searched, default=1)
    yield "after a failure", _failed(turns)
    yield "inherited doubt", 1 - turns[-1].confidence if keys & in_focus and turns[-1].expression else 0


def _failed(turns: Sequence[Turn]) -> bool:
    """A period that the reports lack is no misunderstanding."""
    return any(last.kind == "clarify" or (last.kind == "not_found" and not last.sought) for last in turns[-1:])
