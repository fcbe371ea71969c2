"""Opening questions on several things at once: lines, segments or companies."""

from collections.abc import Callable

from assistant.focus import Figure
from assistant.repairs import is_charge, is_gain
from assistant.training.simulator.calculations import Builder, Built, alone, only, with_lines
from assistant.training.simulator.openings import about, write
from assistant.training.simulator.phrasing import Unsayable
from assistant.training.simulator.scene import Draft, Drafter, Move, Scene, Tree, figures
from assistant.training.simulator.topics import SEGMENT_TERMS
from assistant.units import is_money

PROFITS = ("operating_income", "operating_income", "net_income", "pretax_income", "ebitda")


def shaped(count: int, shape: Callable[..., Tree]) -> Builder:
    """The subject and `count` other lines, which `shape` takes after the scene."""

    def build(scene: Scene, subject: Figure) -> Built:
        drawn = with_lines("divide" if count == 1 else "add", count)(scene, subject)
        tree = shape(scene, *figures(drawn.tree))
        if not all(scene.figure(*figure) for figure in figures(tree)):
            raise Unsayable
        return Built(tree, drawn.slots)

    return build


def _of(name: str, *arguments: Tree) -> Move:
    return Move(name, arguments)


def _growth(scene: Scene, figure: Figure) -> Move:
    return _of("growth", figure, scene.year_before(figure))


def _share_change(scene: Scene, part: Figure, whole: Figure) -> Move:
    return _of("subtract", _of("divide", part, whole), _of("divide", *map(scene.year_before, (part, whole))))


ON_LINES: dict[str, Builder] = {
    "listing": with_lines("beside"),
    "listing_three": with_lines("beside", 2, inner="beside"),
    "sum_over": only("money", shaped(2, lambda _, x, y, z: _of("divide", _of("add", x, y), z))),
    "difference_over": only("money", shaped(2, lambda _, x, y, z: _of("divide", _of("subtract", x, y), z))),
    "over_sum": only("money", with_lines("divide", 2)),
    "over_average": only("money", shaped(1, lambda s, x, y: _of("divide", x, _of("midpoint", y, s.year_before(y))))),
    "grew_faster": only("money", shaped(1, lambda s, x, y: _of("greater", _growth(s, x), _growth(s, y)))),
    "growth_gap": only("money", shaped(1, lambda s, x, y: _of("subtract", _growth(s, x), _growth(s, y)))),
    "share_change": only("money", shaped(1, _share_change)),
}


def on_lines(intent: str) -> Drafter:
    return lambda scene: about(scene, intent, ON_LINES[intent], scene.topics.draw(prose=0.03))


def excluding(scene: Scene) -> Draft:
    """The plan always subtracts; whether a charge is added back instead is for code to settle."""
    if scene.phrasing.chance(0.5):
        return about(scene, "excluding", only("money", with_lines("subtract")), scene.topics.draw())
    item = scene.topics.draw(lambda line: is_money(line.unit) and (is_charge(line.row) or is_gain(line.row)))

    def build(_: Scene, subject: Figure) -> Built:
        return Built(_of("subtract", subject, Figure(item.key, subject.when)), {"y": item.name})

    return about(scene, "excluding", build, scene.topics.term(scene.phrasing.random.choice(PROFITS)))


def made_money(intent: str, move: str) -> Drafter:
    def draft(scene: Scene) -> Draft:
        topic = scene.topics.term("net_income")
        named = scene.phrasing.chance(0.8)
        when = scene.some_period(topic.key) if named else scene.default
        slots = {"p": scene.period_words(when, topic.key, scene.default)} if named else {}
        return write(scene, intent, slots, _of(move, Figure(topic.key, when), 0.0))

    return draft


def across_segments(intent: str, move: str) -> Drafter:
    return lambda scene: about(
        scene, intent, alone(move), scene.topics.term(scene.phrasing.random.choice(SEGMENT_TERMS))
    )


def between_segments(intent: str, move: str) -> Drafter:
    def draft(scene: Scene) -> Draft:
        topics, random = scene.topics, scene.phrasing.random
        term, scopes = random.choice(SEGMENT_TERMS), [random.choice(topics.segments) for _ in range(2)]
        one, other = (topics.term(term, scope) for scope in scopes)
        if scopes[0] & scopes[1] or (move in ("add", "divide") and "margin" in term):
            raise Unsayable

        def build(_: Scene, subject: Figure) -> Built:
            if not scene.figure(*subject) or not scene.figure(other.key, subject.when):
                raise Unsayable
            return Built(_of(move, subject, Figure(other.key, subject.when)), {})

        return about(scene, intent, build, one, dict(zip("su", map(topics.segment_name, scopes), strict=True)))

    return draft


def between_companies(intent: str, move: str, named: bool = True) -> Drafter:
    def draft(scene: Scene) -> Draft:
        if len(scene.casts) < 2:
            raise Unsayable
        topic, other = scene.topics.draw(lambda line: line.consolidated), scene.casts[1]
        assert topic.line
        key = other.catalogue.term_key(topic.line.term)
        shared = [when for when in scene.reported(topic.key) if scene.figure(key, when)]
        unsaid = bool(scene.turns) and scene.default in shared and scene.phrasing.chance(0.5)
        when = scene.default if unsaid else scene.phrasing.random.choice(shared)
        slots = {"x": topic.name} | ({} if unsaid else {"p": scene.period_words(when, key)})
        tree = _of(move, Figure(topic.key, when), Figure(key, when))
        if named:
            return write(
                scene, intent, slots | {"c": scene.company_name(scene.topics), "d": scene.company_name(other)}, tree
            )
        return Draft(
            scene.phrasing.dress(scene.phrasing.say("opening", intent, **slots), ()), tree, f"opening.{intent}"
        )

    return draft


SIDE_BY_SIDE: list[tuple[Drafter, float]] = [
    *((on_lines(intent), 2.5 if intent == "listing" else 1.0) for intent in ON_LINES),
    (excluding, 2),
    (made_money("profitable", "greater"), 1.2),
    (made_money("loss_making", "less"), 0.8),
    (across_segments("breakdown", "by_segment"), 4),
    (across_segments("largest_segment", "top_segment"), 2.5),
    (across_segments("smallest_segment", "bottom_segment"), 1.5),
    (between_segments("listing_segments", "beside"), 2),
    (between_segments("sum_segments", "add"), 3),
    (between_segments("difference_segments", "subtract"), 3),
    (between_segments("greater_segments", "greater"), 3),
    (between_segments("ratio_segments", "divide"), 2),
    (between_companies("greater_company", "greater"), 8),
    (between_companies("difference_company", "subtract"), 5),
    (between_companies("larger_company", "larger"), 4),
    (between_companies("listing_company", "beside"), 4),
    (between_companies("listing_both", "beside", named=False), 4),
    (between_companies("larger_both", "larger", named=False), 4),
]
