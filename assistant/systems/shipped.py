"""The shipped model as a `System`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from assistant.candidates.situation import Situation
from assistant.expression import Operand, fact_operand
from assistant.systems.system import Talk
from assistant.turn import Turn


def shipped(talks: Sequence[Talk]) -> Iterator[list[Turn]]:
    from assistant.replay import replay

    for talk in talks:
        yield replay(talk.page.report, talk.questions, narrow=partial(_with_given_facts, talk))


def _with_given_facts(talk: Talk, whole: Situation) -> Situation:
    if talk.given is None:
        return whole
    facts = (fact for place in talk.given[len(whole.moves)] for fact in talk.page.places[place])
    given = {None, *(fact_operand(talk.page.report, fact).source for fact in facts)}
    kept = (c for c in whole.candidates if not isinstance(c.expression, Operand) or c.expression.source in given)
    return replace(whole, candidates=tuple(kept))
