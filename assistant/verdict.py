"""Answers, asks or declines, by how the model's belief is spread over the plans that make sense."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from assistant.calibration import chance_of_being_right
from assistant.candidates.situation import Situation
from assistant.catalogue.companies import Companies
from assistant.coverage import Coverage
from assistant.explain import describe
from assistant.expression import Operand, operands
from assistant.focus import subjects
from assistant.moves import Proposal
from assistant.outcomes import outcome
from assistant.turn import Reading, Subject, Turn

SURE = 0.75  # the chance of being right that is needed to give a figure
CLEAR = 0.6  # and the belief, so that of two close readings neither is given outright
CLOSE = 0.12  # the belief at which another reading is worth offering
LOOSE_END_FACTOR = 0.1  # for each loose end that a plan has beyond the tidiest plan's
# Belief in plans that code ruled out still counts, in part, against the rest. This share gives the confidence that
# best predicts a right answer on reports kept out of training.
RULED_OUT_WEIGHT = 0.1
FAR_FETCHED = 0.01  # beside the likeliest plan; one less likely sets no standard of tidiness
SAME_FIGURE = 0.003  # one figure at two precisions, as in a table and in the text
MOST_PLANS = 20  # each is executed and checked, and later ones hold next to no belief
MOST_READINGS, MOST_RUNNERS_UP = 3, 5  # few enough to choose between at a glance
UNSURE = "I could not tell which figure that is. Try naming the line as the report prints it."


@dataclass(slots=True)
class Belief:
    turn: Turn
    weight: float


def decide(
    question: str, proposals: Sequence[Proposal], situation: Situation, companies: Companies, turns: Sequence[Turn]
) -> Turn:
    coverage, plans = Coverage(situation.questions[-1], companies, turns), proposals[:MOST_PLANS]
    outcomes = [(outcome(question, each.plan, situation, companies, turns), each.probability) for each in plans]
    beliefs = _pooled(list(_weighed(outcomes, coverage)))
    if not beliefs:
        return Turn(question, question, "not_found", UNSURE)
    best = beliefs[0]
    figures = [belief for belief in beliefs if belief.turn.value is not None]
    if best.turn.value is None:  # a calculation that failed is nothing for later turns to build on
        return replace(best.turn, confidence=best.weight, expression=None)
    assert best.turn.expression
    chance = chance_of_being_right(best.weight, best.turn.expression, companies, turns)
    if chance >= SURE and best.weight >= CLEAR and not coverage.rests_on_a_guess(best.turn):
        return replace(best.turn, confidence=chance, runners_up=tuple(_runners_up(best.turn, figures)))
    close = [belief.turn for belief in figures[:MOST_READINGS] if belief.weight >= CLOSE]
    if not close:
        return Turn(question, question, "not_found", UNSURE, sources=best.turn.sources, confidence=1 - chance)
    return replace(clarification(question, close), confidence=chance)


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


def _weighed(outcomes: Sequence[tuple[Turn | None, float]], coverage: Coverage) -> Iterator[tuple[Turn | None, float]]:
    """The belief that code takes off a plan goes to None, as that of a plan which was ruled out does."""
    ends = {
        at: coverage.loose_ends(turn.expression) for at, (turn, _) in enumerate(outcomes) if turn and turn.expression
    }
    likeliest = max((outcomes[at][1] for at in ends), default=0)
    fewest = min((ends[at] for at in ends if outcomes[at][1] >= FAR_FETCHED * likeliest), default=0)
    for at, (turn, probability) in enumerate(outcomes):
        kept = 1.0
        if turn and turn.expression:
            nonsense = turn.value is None  # more often a misreading than what was asked for
            kept = 0 if coverage.contradicts(turn) else LOOSE_END_FACTOR ** (max(0, ends[at] - fewest) + nonsense)
        yield from ((turn, probability * kept), (None, probability * (1 - kept)))


def _pooled(outcomes: Sequence[tuple[Turn | None, float]]) -> list[Belief]:
    ruled_out = sum(probability for turn, probability in outcomes if turn is None)
    beliefs: list[Belief] = []
    for turn, probability in outcomes:
        if turn and probability:
            weight = min(1.0, probability / max(1e-9, 1 - (1 - RULED_OUT_WEIGHT) * ruled_out))
            if same := next((belief for belief in beliefs if _agree(belief.turn, turn)), None):
                same.weight = min(1.0, same.weight + weight)
            else:
                beliefs.append(Belief(turn, weight))
    return sorted(beliefs, key=lambda belief: -belief.weight)


def _agree(one: Turn, other: Turn) -> bool:
    if isinstance(one.value, float) and isinstance(other.value, float):
        return math.isclose(one.value, other.value, rel_tol=SAME_FIGURE)
    return (one.kind, one.value) == (other.kind, other.value)


def _runners_up(best: Turn, beliefs: Sequence[Belief]) -> Iterator[Operand]:
    used = set(operands(best.expression)) if best.expression else set()
    others = (each for belief in beliefs if belief.turn.expression for each in operands(belief.turn.expression))
    yield from [each for each in dict.fromkeys(others) if each.source and each not in used and used][:MOST_RUNNERS_UP]
