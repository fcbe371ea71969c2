"""The shipped model as a `System`."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.candidates.page import PageCandidates
from assistant.expression import Operand, fact_operand
from assistant.systems.system import Talk
from assistant.turn import Turn


def shipped(talks: Sequence[Talk]) -> Iterator[list[Turn]]:
    from assistant.replay import replay

    for talk in talks:
        yield replay(talk.page.report, talk.questions) if talk.given is None else _on_given_facts(talk)


def _on_given_facts(talk: Talk) -> list[Turn]:
    from assistant.models.pointer import propose
    from assistant.replay import turn_for

    report, turns = talk.page.report, list[Turn]()
    page = PageCandidates(report)
    for question, places in zip(talk.questions, talk.given or (), strict=True):
        start, whole = time.perf_counter(), page.situation(question, turns)
        given = {None, *(fact_operand(report, fact).source for place in places for fact in talk.page.places[place])}
        kept = (c for c in whole.candidates if not isinstance(c.expression, Operand) or c.expression.source in given)
        situation = replace(whole, candidates=tuple(kept))
        answers = [turn_for(question, proposal.plan, situation) for proposal in propose(situation)]
        best = min(answers, key=lambda turn: turn.value is None)
        turns.append(replace(best, seconds=time.perf_counter() - start))
    return turns
