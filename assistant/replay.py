"""A benchmark conversation: six operators, figures as printed, and never a refusal."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from assistant.candidates.page import PageCandidates
from assistant.candidates.situation import Mode, Situation
from assistant.compose import compose
from assistant.explain import answer, evaluate
from assistant.models.network import Network
from assistant.models.pointer import program_model, propose
from assistant.moves import Plan, Proposal, first_move
from assistant.turn import Turn
from index.errors import TieoutError
from index.report import Report

MOST_PLANS = 12  # later ones hold too little belief to change the result
SAME_RESULT = 9  # decimals


def mode_for(questions: Sequence[str]) -> Mode:
    return Mode.PAGE if len(questions) > 1 else Mode.LONE_QUESTION


def replay(
    report: Report,
    questions: Sequence[str],
    network: Network | None = None,
    narrow: Callable[[Situation], Situation] = lambda whole: whole,
) -> list[Turn]:
    """`narrow` may take candidates away from each turn."""
    network, page = network or program_model(), PageCandidates(report, mode_for(questions))
    turns: list[Turn] = []
    for question in questions:
        start = time.perf_counter()
        situation = narrow(page.situation(question, turns))
        plan, belief = _likeliest_result(propose(situation, network), situation)
        turn = turn_for(question, plan, situation)
        turns.append(replace(turn, confidence=belief, seconds=time.perf_counter() - start))
    return turns


def _likeliest_result(proposals: Sequence[Proposal], situation: Situation) -> Proposal:
    """Plans with one result, such as a sum in either order, pool their belief."""
    pooled: dict[float, Proposal] = {}
    for plan, probability in proposals[:MOST_PLANS]:
        with suppress(TieoutError):
            result = round(evaluate(compose(plan, situation.candidates)), SAME_RESULT)
            first = pooled.get(result, Proposal(plan, 0))
            pooled[result] = Proposal(first.plan, first.probability + probability)
    return max(pooled.values(), key=lambda each: each.probability, default=proposals[0])


def turn_for(question: str, plan: Plan, situation: Situation) -> Turn:
    return replace(answer(question, compose(plan, situation.candidates)), move=first_move(plan))
