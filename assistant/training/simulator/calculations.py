"""Each kind of calculation on a subject, which is a line that the question names or the previous answer."""

from collections.abc import Callable
from typing import NamedTuple

from assistant.catalogue.line import Line, unit_kind
from assistant.compose import value_of
from assistant.focus import Figure
from assistant.training.simulator.phrasing import Unsayable
from assistant.training.simulator.scene import Move, Scene, Tree
from assistant.units import unit_of
from assistant.when import When
from index.errors import TieoutError


class Built(NamedTuple):
    tree: Tree
    slots: dict[str, str]


Builder = Callable[[Scene, Figure], Built]


def kind_of(scene: Scene, subject: Figure) -> str:
    figure, line = scene.figure(*subject), scene.companies.line(subject.line)
    try:
        return unit_kind(unit_of(figure) if figure else line.unit if line else "")
    except TieoutError:
        raise Unsayable from None


def only(kinds: str, builder: Builder) -> Builder:
    def build(scene: Scene, subject: Figure) -> Built:
        if kind_of(scene, subject) not in kinds.split():
            raise Unsayable
        return builder(scene, subject)

    return build


def alone(move: str = "") -> Builder:
    return lambda _, subject: Built(Move(move, (subject,)) if move else subject, {})


def against_period(move: str, base: str) -> Builder:
    """`base` is "named", "year", "quarter" or "count"."""

    def build(scene: Scene, subject: Figure) -> Built:
        when, slots = subject.when, {}
        if not when or (base == "quarter" and when.months != 3):
            raise Unsayable
        if base == "year":
            other = scene.year_before(subject)
        elif base == "quarter":
            other = Figure(subject.line, when.quarters_back())
        else:
            other = scene.earlier_period(subject)
            assert other.when
            years = when.year - other.when.year
            if move == "cagr" and (when.months != 12 or not 2 <= years <= 5):
                raise Unsayable
            slots = (
                {"k": scene.phrasing.count(years)}
                if base == "count"
                else {"q": scene.period_words(other.when, other.line)}
            )
        if not scene.figure(*other) and not slots and scene.phrasing.chance(0.8):
            raise Unsayable
        return Built(Move(move, (subject, other)), slots)

    return build


def with_lines(move: str, count: int = 1, inner: str = "add", swapped: bool = False) -> Builder:
    """The subject and one other line; or two, which `inner` joins."""

    def build(scene: Scene, subject: Figure) -> Built:
        kind, own = kind_of(scene, subject), scene.companies.line(subject.line)

        def fits(line: Line) -> bool:
            return (
                unit_kind(line.unit) == kind
                and line.key != subject.line
                and scene.figure(line.key, subject.when) is not None
            )

        siblings = (
            [each for each in scene.topics.siblings(own) if each.line and fits(each.line)] if own and own.scopes else []
        )
        if siblings and count == 1 and scene.phrasing.chance(0.3):
            others = [scene.phrasing.random.choice(siblings)]
        elif move == "divide" and kind == "money" and not swapped and scene.phrasing.chance(0.35):
            others = [scene.topics.term("revenue")]
        else:
            others = [scene.topics.draw(fits) for _ in range(count)]
        parts: list[Tree] = [Figure(other.key, subject.when) for other in others]
        if subject in parts:
            raise Unsayable
        pair = (subject, parts[0] if count == 1 else Move(inner, tuple(parts)))
        return Built(
            Move(move, pair[::-1] if swapped else pair), dict(zip("yz", (other.name for other in others), strict=False))
        )

    return build


def with_number(move: str, slot: str) -> Builder:
    """`slot` is n for an amount, r for a rate, m for a multiplier, or empty for zero."""

    def build(scene: Scene, subject: Figure) -> Built:
        figure, phrasing = scene.figure(*subject), scene.phrasing
        if not figure:
            raise Unsayable
        multiplier = phrasing.random.choice([1.5, 2, 3, 4, 4, 6, 8, 12, 12.5])
        if slot == "r" or (slot == "n" and kind_of(scene, subject) == "ratio"):
            text, value = phrasing.rate()
        else:
            text, value = phrasing.amount(value_of(figure)) if slot == "n" else (f"{multiplier:g}", multiplier)
        return Built(Move(move, (subject, float(value if slot else 0))), {slot: text} if slot else {})

    return build


def over_span(move: str, inner: Builder = alone()) -> Builder:  # noqa: B008
    def build(scene: Scene, subject: Figure) -> Built:
        when = subject.when
        if not when or when.months != 12:
            raise Unsayable
        quarters = [When(when.year, quarter, 3) for quarter in range(1, 5)]
        span = [when.years_back(back) for back in reversed(range(scene.phrasing.random.choice([2, 3, 3, 3, 4, 5])))]
        if move != "total" and scene.figure(subject.line, quarters[0]) and scene.phrasing.chance(0.4):
            span = quarters
        if not all(scene.figure(subject.line, each) for each in span):
            raise Unsayable
        built = inner(scene, subject)
        slots = (
            {}
            if move in ("series", "peak", "trough") and scene.phrasing.chance(0.3)
            else {"span": scene.phrasing.span(span, when == scene.default)}
        )
        return Built(Move(move, (built.tree,)), built.slots | slots)

    return build


def share_of_whole(scene: Scene, subject: Figure) -> Built:
    line, owner = scene.companies.line(subject.line), scene.companies.owner(subject.line)
    if not line or not owner or line.consolidated:
        raise Unsayable
    wholes = [owner.term_line(line.term)] if line.term and line.scopes else owner.catalogue.totals_over(line)
    if not wholes or not scene.figure(wholes[0].key, subject.when):
        raise Unsayable
    return Built(Move("divide", (subject, Figure(wholes[0].key, subject.when))), {})


AMOUNTS = "money shares number"
NOT_RATES = "money shares number per_share days times"
# Intents that are worded the same way whether they open a topic or follow one up; the names are wordings.toml's.
SHARED: dict[str, Builder] = {
    "change_sequential": against_period("subtract", "quarter"),
    "growth_sequential": only(NOT_RATES, against_period("growth", "quarter")),
    "cagr_years": only(NOT_RATES, against_period("cagr", "count")),
    "share": only(AMOUNTS, with_lines("divide")),
    "rose": against_period("greater", "year"),
    "fell": against_period("less", "year"),
    "above": with_number("greater", "n"),
    "below": with_number("less", "n"),
    "mean": over_span("mean"),
    "total": only(AMOUNTS, over_span("total")),
    "series": over_span("series"),
    "peak": over_span("peak"),
    "trough": over_span("trough"),
    "grow_by": only(NOT_RATES, with_number("grow_by", "r")),
    "shrink_by": only(NOT_RATES, with_number("shrink_by", "r")),
    "percent_of": only(NOT_RATES, with_number("multiply", "r")),
    "times": only(NOT_RATES, with_number("multiply", "m")),
    "plus_amount": only("money", with_number("add", "n")),
    "minus_amount": only("money", with_number("subtract", "n")),
}
