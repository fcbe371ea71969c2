"""The ConvFinQA paper's simulator (Chen et al., 2022).

Type I breaks one multi-step program into a turn per step, with lookups of the new numbers inserted at random.
Type II joins two such chains on one report, the second depending on the first.
"""

from collections.abc import Iterator
from contextlib import suppress

from assistant.focus import RESULT_KEY, Figure
from assistant.training.simulator import follow_ups, openings
from assistant.training.simulator.phrasing import Unsayable
from assistant.training.simulator.scene import Draft, Move, Scene
from assistant.training.simulator.topics import Topic
from assistant.units import is_money

LOOKUP_SHARE = 0.6  # of the new numbers, get a turn of their own


def chain(scene: Scene, joined: bool) -> Iterator[Draft]:
    """Each draft must be added to the scene before the next is drawn."""
    with suppress(Unsayable):
        topic = scene.topics.draw(lambda line: is_money(line.unit) and len(line.whens) > 1)
        subject = Figure(topic.key, scene.phrasing.random.choice(scene.reported(topic.key)[:1]))
        programs = [_percentage_change, _share_of_sum, _share_of_difference, _running_total]
        yield from scene.phrasing.random.choice(programs)(scene, topic, subject)
        if joined:
            # The second chain carries the first one's result back a year, and compares the two.
            this_year = follow_ups.result(scene)
            yield follow_ups.write(
                scene,
                "year_before",
                {},
                scene.year_before(Figure(f"{RESULT_KEY}{len(scene.turns) - 1}", this_year.when)),
            )
            yield follow_ups.write(scene, "change_points", {}, Move("subtract", (this_year, follow_ups.result(scene))))


def _lookups(scene: Scene, *new: tuple[Topic, Figure]) -> Iterator[Draft]:
    for topic, figure in new:
        if figure.when and scene.phrasing.chance(LOOKUP_SHARE):
            yield openings.write(
                scene, "lookup", {"x": topic.name, "p": scene.period_words(figure.when, figure.line)}, figure
            )


def _percentage_change(scene: Scene, topic: Topic, new: Figure) -> Iterator[Draft]:
    """subtract(new, old), divide(#0, old)"""
    old = scene.year_before(new)
    if not new.when or not old.when or not scene.figure(*old):
        raise Unsayable
    yield from _lookups(scene, (topic, new), (topic, old))
    periods = {"p": scene.period_words(new.when, new.line), "q": scene.period_words(old.when, old.line)}
    yield openings.write(scene, "change", {"x": topic.name} | periods, Move("subtract", (new, old)))
    yield follow_ups.write(scene, "growth", {}, Move("growth", (new, old)))


def _with_another(scene: Scene, topic: Topic, first: Figure, intent: str, move: str) -> Iterator[Draft]:
    other, second = _another(scene, first)
    assert first.when
    yield from _lookups(scene, (topic, first), (other, second))
    slots = {"x": topic.name, "y": other.name, "p": scene.period_words(first.when, first.line)}
    yield openings.write(scene, intent, slots, Move(move, (first, second)))


def _another(scene: Scene, first: Figure) -> tuple[Topic, Figure]:
    if not first.when:
        raise Unsayable
    other = scene.topics.draw(lambda line: is_money(line.unit) and line.key != first.line and bool(line.at(first.when)))
    return other, Figure(other.key, first.when)


def _then(scene: Scene, intent: str, move: str, topic: Topic, first: Figure) -> Draft:
    tree = Move(move, (follow_ups.result(scene), Figure(topic.key, first.when)))
    return follow_ups.write(scene, intent, {"y": topic.name}, tree)


def _share_of_sum(scene: Scene, topic: Topic, first: Figure) -> Iterator[Draft]:
    """add(first, other), divide(#0, whole)"""
    yield from _with_another(scene, topic, first, "sum", "add")
    yield _then(scene, "share", "divide", scene.topics.term("revenue"), first)


def _share_of_difference(scene: Scene, topic: Topic, first: Figure) -> Iterator[Draft]:
    """subtract(first, other), divide(#0, whole)"""
    yield from _with_another(scene, topic, first, "difference", "subtract")
    yield _then(scene, "divide_by", "divide", _another(scene, first)[0], first)


def _running_total(scene: Scene, topic: Topic, first: Figure) -> Iterator[Draft]:
    """add(first, other), add(#0, third), divide(#1, whole)"""
    yield from _with_another(scene, topic, first, "sum", "add")
    yield _then(scene, "plus", "add", _another(scene, first)[0], first)
    yield _then(scene, "share", "divide", scene.topics.term("revenue"), first)
