"""Answers, asks or declines, by the chance that each answer is right."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from assistant.calibration import Option, chances_of, options_for
from assistant.candidates.situation import Situation
from assistant.catalogue.companies import Companies
from assistant.coverage import Coverage
from assistant.explain import describe
from assistant.expression import Operand, operands
from assistant.focus import subjects
from assistant.moves import LOOKUP, Proposal
from assistant.turn import Reading, Subject, Turn

SURE = 0.55  # the chance of being right that is needed to give a figure
CLOSE = 0.1  # and that at which a reading is worth offering
OVERRULED = 3  # times the belief in the answer
SAME_FIGURE = 0.003  # one figure at two precisions, as in a table and in the text
MOST_READINGS, MOST_RUNNERS_UP = 3, 5  # few enough to choose between at a glance
UNSURE = "I could not tell which figure that is. Try naming the line as the report prints it."


@dataclass(slots=True)
class Belief:
    turn: Turn
    weight: float
    unaided: float  # the network's own


def decide(
    question: str, proposals: Sequence[Proposal], situation: Situation, companies: Companies, turns: Sequence[Turn]
) -> Turn:
    beliefs = _pooled(options_for(question, proposals, situation, companies, turns))
    if not beliefs:
        return Turn(question, question, "not_found", UNSURE)
    best, coverage = beliefs[0], Coverage(situation.questions[-1], companies, turns)
    figures = [belief for belief in beliefs if belief.turn.value is not None]
    if best.turn.value is None:  # a calculation that failed is nothing for later turns to build on
        return replace(best.turn, confidence=best.weight, expression=None)
    # The fit seldom saw a question that has no answer, so it is too ready to overrule a network that finds none.
    is_overruled = any(each.turn.kind == "not_found" and each.unaided > OVERRULED * best.unaided for each in beliefs)
    if best.weight >= SURE and not is_overruled and not coverage.rests_on_a_guess(best.turn):
        return replace(best.turn, confidence=best.weight, runners_up=tuple(_runners_up(best.turn, figures)))
    if coverage.asks_for_words():
        return Turn(question, question, "passage", UNSURE, move="quote", confidence=1 - best.weight)
    close = [belief for belief in figures[:MOST_READINGS] if belief.weight >= CLOSE]
    close = [belief for belief in close if not coverage.leaves_out_a_name(belief.turn)]
    chance_of_no_figure = 1 - sum(belief.weight for belief in figures)
    if sum(belief.weight for belief in close) <= max(0, chance_of_no_figure):
        return Turn(question, question, "not_found", UNSURE, sources=best.turn.sources, confidence=1 - best.weight)
    return replace(clarification(question, [belief.turn for belief in close]), confidence=best.weight)


def clarification(question: str, choices: Sequence[Turn]) -> Turn:
    labels = [describe(turn.expression) if turn.expression else turn.resolved for turn in choices]
    labels = [
        f"{label}, page {turn.sources[0].page} ({turn.text})" if labels.count(label) > 1 and turn.sources else label
        for label, turn in zip(labels, choices, strict=True)
    ]
    readings = tuple(
        Reading(label, turn.expression, turn.move)
        for label, turn in zip(labels, choices, strict=True)
        if turn.expression
    )
    numbered = [f"({number}) {reading.label.rstrip('?')}" for number, reading in enumerate(readings, 1)]
    text = (
        f"Which do you mean: {' or '.join(numbered)}?" if len(readings) > 1 else f"Do you mean {labels[0].rstrip('?')}?"
    )
    sources = tuple(dict.fromkeys(source for turn in choices for source in turn.sources))
    sought = tuple(Subject(line, when.period if when else None) for line, when in subjects(choices[0]))
    asking = Turn(question, question, "clarify", text, sources=sources, readings=readings, sought=sought)
    return replace(asking, presentation=choices[0].presentation)


def _pooled(options: Sequence[Option]) -> list[Belief]:
    """Plans that come to one answer pool their chances, and the likeliest of them stands for all."""
    beliefs: list[Belief] = []
    for chance, (turn, signs) in sorted(zip(chances_of(options), options, strict=True), key=lambda each: -each[0]):
        if same := next((belief for belief in beliefs if turn and _agree(belief.turn, turn)), None):
            same.weight, same.unaided = min(1.0, same.weight + chance), same.unaided + signs["sureness"]
        elif turn:
            beliefs.append(Belief(turn, chance, signs["sureness"]))
    return sorted(beliefs, key=lambda belief: -belief.weight)


def _agree(one: Turn, other: Turn) -> bool:
    if isinstance(one.value, float) and isinstance(other.value, float):
        # A cost that is printed in brackets is offered with and without its sign.
        sign = -1 if one.move == other.move == LOOKUP and one.sources == other.sources else 1
        return any(math.isclose(one.value, each * other.value, rel_tol=SAME_FIGURE) for each in (1, sign))
    is_on_other_figures = one.kind == "boolean" and {*one.sources} != {*other.sources}  # and so agrees only by chance
    return (one.kind, one.value) == (other.kind, other.value) and not is_on_other_figures


def _runners_up(best: Turn, beliefs: Sequence[Belief]) -> Iterator[Operand]:
    used = set(operands(best.expression)) if best.expression else set()
    others = (each for belief in beliefs if belief.turn.expression for each in operands(belief.turn.expression))
    units = {each.unit for each in used}
    fitting = [each for each in dict.fromkeys(others) if each.source and each not in used and each.unit in units]
    yield from fitting[:MOST_RUNNERS_UP]
