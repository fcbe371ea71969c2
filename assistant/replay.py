"""A benchmark conversation: six operators, figures as printed, and never a refusal."""

import time
from collections.abc import Sequence
from dataclasses import replace

from assistant.candidates.page import PageCandidates
from assistant.candidates.situation import Situation
from assistant.compose import compose
from assistant.explain import answer
from assistant.models.network import Network
from assistant.models.pointer import program_model, propose
from assistant.moves import Plan, first_move
from assistant.turn import Turn
from index.report import Report


def replay(report: Report, questions: Sequence[str], network: Network | None = None) -> list[Turn]:
    network, page = network or program_model(), PageCandidates(report)
    turns: list[Turn] = []
    for question in questions:
        start = time.perf_counter()
        situation = page.situation(question, turns)
        answers = (
            replace(turn_for(question, p.plan, situation), confidence=p.probability)
            for p in propose(situation, network)
        )
        best = next(answers)
        if best.value is None:
            best = next((turn for turn in answers if turn.value is not None), best)
        turns.append(replace(best, seconds=time.perf_counter() - start))
    return turns


def turn_for(question: str, plan: Plan, situation: Situation) -> Turn:
    return replace(answer(question, compose(plan, situation.candidates)), move=first_move(plan))
