"""Questions that lean on the turns before them."""

import re

from assistant.compose import when_of
from assistant.focus import RESULT_KEY, Figure
from assistant.moves import SPAN_MOVES
from assistant.training.simulator.calculations import (
    AMOUNTS,
    NOT_RATES,
    SHARED,
    Builder,
    against_period,
    alone,
    kind_of,
    only,
    share_of_whole,
    with_lines,
    with_number,
)
from assistant.training.simulator.openings import absent_name
from assistant.training.simulator.phrasing import Unsayable
from assistant.training.simulator.scene import Draft, Drafter, Move, Scene, Tree, figures, substituted
from assistant.training.simulator.topics import SEGMENT_TERMS, Topic

CARRYING_ON = re.compile(r"(?:ok |so |right, )?(?:and|what about|how about|wb|what abt) (?!what (?!about)|how much)")
NEW_PERIOD_SHARE = 0.18
ON_THAT: dict[str, Builder] = SHARED | {
    "restate": alone(),
    "change_since": against_period("subtract", "named"),
    "growth_since": only(NOT_RATES, against_period("growth", "named")),
    "cagr_since": only(NOT_RATES, against_period("cagr", "named")),
    "greater_than_period": against_period("greater", "named"),
    "less_than_period": against_period("less", "named"),
    "share_of_that": only(AMOUNTS, with_lines("divide", swapped=True)),
    "share_of_total": only(AMOUNTS, share_of_whole),
    "divide_by": only(AMOUNTS, with_lines("divide")),
    "plus": only(AMOUNTS, with_lines("add")),
    "minus": with_lines("subtract"),
    "minus_that": only(AMOUNTS, with_lines("subtract", swapped=True)),
    "excluding_that": only("money", with_lines("subtract", swapped=True)),
    "covered_by": only("money", with_lines("greater", swapped=True)),
    "times_covered": only("money", with_lines("divide", swapped=True)),
    "listing": with_lines("beside"),
    "greater_than": with_lines("greater"),
    "less_than": with_lines("less"),
    "greater_than_sum": only("money", with_lines("greater", 2)),
    "divide_by_number": only(NOT_RATES, with_number("divide", "m")),
}
NEEDS_NO_SUBJECT = ("change_since", "growth_since", "cagr_since", "cagr_years", "series", "peak", "trough", "mean")


def result(scene: Scene, back: int = 1, kinds: tuple[str, ...] = ("number",)) -> Figure:
    """An earlier answer: the line that it looked up, or the line that repeats its calculation."""
    at = len(scene.turns) - back
    if at < 0 or not (expression := scene.turns[at].expression):
        raise Unsayable
    tree = scene.drafts[at].tree
    if isinstance(tree, Figure) and not tree.line.startswith(RESULT_KEY):
        return tree
    if scene.turns[at].kind not in kinds:
        raise Unsayable
    return Figure(f"{RESULT_KEY}{at}", when_of(expression))


def pair_in_play(scene: Scene) -> tuple[Figure, Figure] | None:
    """One line in two periods, later first: the last two answers, or the two that the last one compared."""
    trees = [draft.tree for draft, turn in zip(scene.drafts[-2:], scene.turns[-2:], strict=True) if turn.expression]
    last = scene.drafts[-1].tree
    found = list(last.arguments) if isinstance(last, Move) else trees
    both = [tree for tree in found if isinstance(tree, Figure) and tree.when and scene.turns[-1].expression]
    if len(both) == 2 and both[0].line == both[1].line and both[0].when != both[1].when:
        later, earlier = sorted(both, key=lambda figure: figure.when or (), reverse=True)
        if later.when and earlier.when and later.when.ordinal > earlier.when.ordinal:
            return later, earlier
    return None


def write(scene: Scene, intent: str, slots: dict[str, str], tree: Tree) -> Draft:
    return Draft(
        scene.phrasing.dress(scene.phrasing.say("follow_up", intent, **slots), ()), tree, f"follow_up.{intent}"
    )


def on_that(intent: str) -> Drafter:
    def draft(scene: Scene) -> Draft:
        compared = pair_in_play(scene) if isinstance(scene.drafts[-1].tree, Move) else None
        built = ON_THAT[intent](scene, compared[0] if compared and intent in NEEDS_NO_SUBJECT else result(scene))
        return write(scene, intent, built.slots, built.tree)

    return draft


def movement(intent: str, move: str, kinds: str = f"{NOT_RATES} ratio") -> Drafter:
    """Between the two periods in play, or else against the year before."""

    def draft(scene: Scene) -> Draft:
        pair, last = pair_in_play(scene), scene.drafts[-1].tree
        subject = pair[0] if pair else result(scene)
        if (
            kind_of(scene, subject) not in kinds.split()
            or (isinstance(last, Move) and last.name == move)
            or (move == "cagr" and not pair)
        ):
            raise Unsayable
        if move == "cagr" and pair and pair[1] == scene.year_before(pair[0]) and scene.phrasing.chance(0.8):
            raise Unsayable
        if not pair and move in ("growth", "subtract"):
            words, dated = in_another_period(scene, scene.phrasing.say("follow_up", intent).rstrip("?."), subject)
            assert isinstance(dated, Figure)
            tree = against_period(move, "year")(scene, dated).tree
            return Draft(scene.phrasing.dress(words + "?", ()), tree, f"follow_up.{intent}")
        return write(scene, intent, {}, Move(move, pair) if pair else against_period(move, "year")(scene, subject).tree)

    return draft


def other_period(intent: str) -> Drafter:
    def draft(scene: Scene) -> Draft:
        last = scene.drafts[-1].tree
        declined = isinstance(last, Figure) and not scene.turns[-1].expression and not last.line.startswith(RESULT_KEY)
        subject = (
            last if declined and isinstance(last, Figure) else result(scene, kinds=("number", "boolean", "series"))
        )
        when, slots = subject.when, {}
        if not when or scene.turns[-1].move in SPAN_MOVES or (declined and "_period" not in intent):
            raise Unsayable
        if "_period" in intent:
            target = scene.some_period(subject.line)
            same_shape = (target.quarter, target.months) == (when.quarter, when.months)
            year_only = when.months < 12 and same_shape and scene.phrasing.chance(0.5)
            words = (
                scene.phrasing.period(target._replace(quarter=4, months=12))
                if year_only
                else scene.period_words(target, subject.line, when)
            )
            slots = {"p": words}
            if (
                target == when
                or (year_only and "full" in words)
                or (target.months == 12 > when.months and target.year != when.year)
            ):
                raise Unsayable
        elif intent == "quarter_before":
            target = when.quarters_back() if when.months == 3 else when
        else:
            target = when.years_back(1 if intent == "year_before" else -1)
        if target == when or not (slots or scene.figure(subject.line, target) or scene.phrasing.chance(0.25)):
            raise Unsayable
        return write(scene, intent, slots, Figure(subject.line, target))

    return draft


def with_first_line(scene: Scene, topic: Topic, repeat: bool = True) -> Tree:
    """The last plan with its first line replaced; or, where it cannot be repeated, just the new line."""
    last = scene.drafts[-1].tree
    used = list(figures(last))
    if not repeat or isinstance(last, Figure) and not last.line.startswith(RESULT_KEY):
        return Figure(topic.key, scene.unsaid_period(topic))
    if not used or any(figure.line.startswith(RESULT_KEY) for figure in used) or not scene.turns[-1].expression:
        raise Unsayable
    tree = substituted(last, lambda figure: Figure(topic.key, figure.when) if figure.line == used[0].line else figure)
    if not all(scene.figure(*figure) for figure in figures(tree)) or any(
        isinstance(a, float) for a in getattr(last, "arguments", ())
    ):
        raise Unsayable
    return tree


def in_another_period(scene: Scene, name: str, tree: Tree) -> tuple[str, Tree]:
    """A follow-up may change the period along with the subject."""
    if not isinstance(tree, Figure) or not tree.when or not scene.phrasing.chance(NEW_PERIOD_SHARE):
        return name, tree
    when = scene.some_period(tree.line)
    words = scene.period_words(when, tree.line, scene.default)
    return scene.phrasing.expand("{x}<| in| for> {p}").format(x=name, p=words), Figure(tree.line, when)


def other_line(intent: str) -> Drafter:
    def draft(scene: Scene) -> Draft:
        last = scene.drafts[-1].tree
        calculated = isinstance(last, Move) and bool(last.arguments)
        if scene.phrasing.chance(0.05):
            return write(scene, intent, {"x": absent_name(scene)}, Move("nothing"))
        if intent == "repeat_for_line" and not calculated and scene.phrasing.chance(0.7):
            raise Unsayable
        topic = scene.topics.draw(prose=0.12)
        if intent in ("other_line", "correct_line") and not calculated:
            name, tree = in_another_period(scene, topic.name, with_first_line(scene, topic, repeat=False))
            return write(scene, intent, {"x": name}, tree)
        text = scene.phrasing.say("follow_up", intent, x=topic.name)
        # "And net income?" after a growth rate asks for its growth; "Net income?" changes the subject.
        compared = pair_in_play(scene) is not None and scene.turns[-1].kind == "number"
        carries_on = bool(CARRYING_ON.match(text)) and (compared or scene.turns[-1].move == "series")
        repeats = calculated and (carries_on if intent == "other_line" else intent != "same_period_line")
        return Draft(scene.phrasing.dress(text, ()), with_first_line(scene, topic, repeats), f"follow_up.{intent}")

    return draft


def variant(scene: Scene) -> Draft:
    """ "And diluted?": only the words that differ from the line in focus."""
    line = scene.companies.line(next(figures(scene.drafts[-1].tree), Figure("", None)).line)
    if not line or line.prose:
        raise Unsayable
    topic = scene.phrasing.random.choice(scene.topics.variants(line))
    intent = scene.phrasing.random.choice(["variant", "variant", "other_line", "correct_line"])
    return write(scene, intent, {"x": topic.name}, with_first_line(scene, topic))


def level(scene: Scene) -> Draft:
    """From a change back to the figure that changed."""
    pair = pair_in_play(scene)
    if not pair or not isinstance(scene.drafts[-1].tree, Move) or pair[0].line.startswith(RESULT_KEY):
        raise Unsayable
    if scene.phrasing.chance(0.3):
        return write(scene, "level", {}, pair[0])
    when = scene.some_period(pair[0].line)
    return write(
        scene, "level", {"p": scene.period_words(when, pair[0].line, scene.default)}, Figure(pair[0].line, when)
    )


def share_of_named_total(scene: Scene) -> Draft:
    subject = result(scene)
    line = scene.companies.line(subject.line)
    if not line or not line.term or not line.scopes:
        raise Unsayable
    tree = only(AMOUNTS, share_of_whole)(scene, subject).tree
    # "Of total Acme" names the whole by its owner.
    whole = scene.company_name(scene.topics) if scene.phrasing.chance(0.2) else scene.topics.term(line.term).name
    return write(scene, "share_of_named_total", {"x": whole}, tree)


def earlier_share(scene: Scene) -> Draft:
    subject = result(scene, scene.phrasing.random.randint(2, 4))
    line = scene.companies.line(subject.line)
    if not line or not line.consolidated or not subject.when or not line.key.startswith(scene.topics.catalogue.company):
        raise Unsayable
    built = only("money", with_lines("divide"))(scene, subject)
    period = {"p": scene.period_words(subject.when, subject.line)} if scene.phrasing.chance(0.5) else {}
    return write(scene, "earlier_share", {"x": scene.topics.term(line.term).name} | built.slots | period, built.tree)


def other_part(intent: str) -> Drafter:
    """Another segment, the whole company, another of the segment's lines, or another company."""

    def draft(scene: Scene) -> Draft:
        topics, random = scene.topics, scene.phrasing.random
        used = list(figures(scene.drafts[-1].tree))
        line = scene.companies.line(used[0].line) if used else None
        if not line or line.prose or (intent != "other_segment" and not line.term):
            raise Unsayable
        if intent == "other_segment":
            topic = random.choice(topics.siblings(line))
            name, tree = in_another_period(scene, topic.name, with_first_line(scene, topic))
            slots = {"s": name}
        elif intent == "same_segment_line":
            topic = topics.term(random.choice(SEGMENT_TERMS), random.choice(list(line.scopes)[:1]))
            name = (
                "margin"
                if topic.line and topic.line.term == "operating_margin" and random.random() < 0.5
                else topic.name
            )
            name, tree = in_another_period(scene, name, with_first_line(scene, topic, repeat=False))
            slots = {"x": name}
        elif intent == "whole_company" and line.scopes and len({figure.line for figure in used}) == 1:
            slots, tree = {}, with_first_line(scene, topics.term(line.term))
        else:
            raise Unsayable
        if tree == scene.drafts[-1].tree or not all(scene.figure(*figure) for figure in figures(tree)):
            raise Unsayable
        return write(scene, intent, slots, tree)

    return draft


def other_company(scene: Scene) -> Draft:
    last = scene.drafts[-1].tree
    lines = [scene.companies.line(figure.line) for figure in figures(last)]
    ours = scene.topics.catalogue.company
    if not lines or not all(line and line.consolidated and line.key.startswith(ours) for line in lines):
        raise Unsayable
    if len(scene.casts) < 2:
        stranger = scene.company_name(scene.phrasing.random.choice(scene.strangers))
        if scene.phrasing.chance(0.92):
            raise Unsayable
        return write(scene, "other_company", {"c": stranger}, Move("nothing"))
    other = scene.casts[1]
    tree = substituted(
        last, lambda figure: Figure(other.catalogue.company + figure.line.removeprefix(ours), figure.when)
    )
    name, tree = in_another_period(scene, scene.company_name(other), tree)
    return write(scene, "other_company", {"c": name}, tree)


def about_text(scene: Scene) -> Draft:
    result(scene)
    return write(scene, "text", {}, Move("quote"))


# How much more often than the others these are tried.
COMMON = {
    "minus_that": 2.5,
    "share_of_that": 3,
    "share": 6,
    "share_of_total": 14,
    "growth_since": 3,
    "change_since": 3,
    "plus": 2,
    "greater_than": 2.5,
    "mean": 5,
    "series": 5,
    **dict.fromkeys(("total", "peak", "trough", "cagr_since", "cagr_years"), 3),
    **dict.fromkeys(("growth_sequential", "change_sequential"), 3),
    "times_covered": 1.5,
}
FOLLOW_UPS: list[tuple[Drafter, float]] = [
    (other_period("other_period"), 16),
    (other_period("correct_period"), 2),
    (other_period("year_before"), 11),
    (other_period("year_after"), 1.5),
    (other_period("quarter_before"), 4),
    (other_line("other_line"), 7),
    (other_line("same_period_line"), 3),
    (other_line("repeat_for_line"), 5),
    (other_line("correct_line"), 2),
    (variant, 12),
    (level, 10),
    (share_of_named_total, 14),
    (earlier_share, 3),
    (other_part("other_segment"), 12),
    (other_part("same_segment_line"), 14),
    (other_part("whole_company"), 4),
    (other_company, 24),
    (about_text, 4),
    (movement("change", "subtract"), 7),
    (movement("growth", "growth", NOT_RATES), 14),
    (movement("change_points", "subtract", "ratio"), 5),
    (movement("cagr", "cagr", NOT_RATES), 16),
    (movement("rose", "greater"), 2),
    (movement("fell", "less"), 1),
    *((on_that(intent), COMMON.get(intent, 1.0)) for intent in ON_THAT if intent not in ("rose", "fell")),
]
