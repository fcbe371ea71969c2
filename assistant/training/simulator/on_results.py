"""Follow-ups that work on several earlier answers, or on the parts of one."""

import re

from assistant.compose import value_of, when_of
from assistant.focus import RESULT_KEY, Figure
from assistant.training.simulator.calculations import kind_of, share_of_whole, with_lines
from assistant.training.simulator.follow_ups import pair_in_play, result, write
from assistant.training.simulator.phrasing import Unsayable
from assistant.training.simulator.scene import Draft, Drafter, Move, Scene

ORDER_WORDS = re.compile(r"first|second|former|latter")


def last_answers(scene: Scene, count: int, kinds: str = "") -> list[Figure]:
    """Different figures in one kind of unit, the earliest first."""
    answers = [result(scene, back) for back in range(count, 0, -1)]
    units = {kind_of(scene, each) for each in answers}
    if len(set(answers)) < count or len(units) > 1 or not all(scene.figure(*each) for each in answers):
        raise Unsayable
    if kinds and not units <= set(kinds.split()):
        raise Unsayable
    return answers


def _larger_first(scene: Scene, pair: list[Figure]) -> tuple[Figure, ...]:
    sizes = {each: value_of(figure) for each in pair if (figure := scene.figure(*each))}
    return tuple(sorted(sizes, key=lambda each: -sizes[each]))


def of_two(intent: str, move: str, kinds: str = "") -> Drafter:
    def draft(scene: Scene) -> Draft:
        pair = last_answers(scene, 2, kinds)
        text = write(scene, intent, {}, pair[0]).text
        unordered = move == "subtract" and not ORDER_WORDS.search(text)
        arguments = (pair_in_play(scene) or _larger_first(scene, pair)) if unordered else tuple(pair)
        return Draft(text, Move(move, arguments), f"follow_up.{intent}")

    return draft


def sum_of_three(scene: Scene) -> Draft:
    first, second, third = last_answers(scene, 3, "money shares number")
    return write(scene, "sum_of_three", {}, Move("add", (Move("add", (first, second)), third)))


def pair_share(intent: str) -> Drafter:
    def draft(scene: Scene) -> Draft:
        pair = last_answers(scene, 2, "money")
        built = (with_lines("divide") if intent == "pair_share" else share_of_whole)(scene, pair[1])
        assert isinstance(built.tree, Move)
        if pair[0].when != pair[1].when or built.tree.arguments[1] in pair:
            raise Unsayable
        return write(scene, intent, built.slots, Move("divide", (Move("add", tuple(pair)), built.tree.arguments[1])))

    return draft


def how_much_more(scene: Scene) -> Draft:
    pair = last_answers(scene, 2)
    first, second = _larger_first(scene, pair)
    owners = [scene.companies.owner(each.line) for each in (first, second)]
    ours = next((cast for cast in scene.casts if cast.calculator is owners[0]), None)
    if not ours or owners[1] in (None, owners[0]):
        raise Unsayable
    return write(scene, "how_much_more", {"c": scene.company_name(ours)}, Move("subtract", (first, second)))


def by_how_much(scene: Scene) -> Draft:
    last = scene.drafts[-1].tree
    if not isinstance(last, Move) or last.name not in ("greater", "less", "larger", "smaller"):
        raise Unsayable
    pair = [each for each in last.arguments if isinstance(each, Figure) and scene.figure(*each)]
    if len(pair) < 2:
        raise Unsayable
    return write(scene, "by_how_much", {}, Move("subtract", pair_in_play(scene) or _larger_first(scene, pair)))


def of_list(intent: str, move: str) -> Drafter:
    def draft(scene: Scene) -> Draft:
        expression = scene.turns[-1].expression
        if not expression or scene.turns[-1].kind != "series":
            raise Unsayable
        listed = Figure(f"{RESULT_KEY}{len(scene.turns) - 1}", when_of(expression))
        return write(scene, intent, {}, Move(move, (listed,)))

    return draft


def breakdown(scene: Scene) -> Draft:
    subject = result(scene)
    line = scene.companies.line(subject.line)
    if not line or not line.consolidated or not scene.topics.segments:
        raise Unsayable
    return write(scene, "breakdown", {}, Move("by_segment", (subject,)))


def margin_of_that(scene: Scene) -> Draft:
    subject = result(scene)
    line, owner = scene.companies.line(subject.line), scene.companies.owner(subject.line)
    if not line or not owner or not re.search("income|profit|ebit", line.term) or "tax" in line.term.split("_"):
        raise Unsayable
    sales = Figure(owner.term_line("revenue", next(iter(line.scopes), frozenset())).key, subject.when)
    if not scene.figure(*sales) or kind_of(scene, subject) != "money":
        raise Unsayable
    return write(scene, "margin_of_that", {}, Move("divide", (subject, sales)))


ON_RESULTS: list[tuple[Drafter, float]] = [
    (of_two("difference_of_two", "subtract"), 13),
    (of_two("difference_in_points", "subtract", "ratio"), 8),
    (of_two("ratio_of_two", "divide"), 3),
    (of_two("sum_of_two", "add"), 6),
    (of_two("mean_of_two", "midpoint"), 3),
    (of_two("larger_of_two", "larger"), 2),
    (of_two("greater_of_two", "greater"), 2),
    (sum_of_three, 9),
    (pair_share("pair_share"), 8),
    (pair_share("pair_share_of_total"), 14),
    (how_much_more, 16),
    (by_how_much, 16),
    (of_list("largest_of_list", "peak"), 16),
    (of_list("smallest_of_list", "trough"), 12),
    (breakdown, 8),
    (margin_of_that, 12),
]
