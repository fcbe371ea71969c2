"""Questions that name what they are about."""

from assistant.catalogue.line import Line, unit_kind
from assistant.focus import Figure
from assistant.training.simulator.calculations import (
    AMOUNTS,
    NOT_RATES,
    SHARED,
    Builder,
    against_period,
    alone,
    only,
    over_span,
    share_of_whole,
    with_lines,
    with_number,
)
from assistant.training.simulator.phrasing import Unsayable, wordings
from assistant.training.simulator.scene import Draft, Drafter, Move, Scene, Tree, figures
from assistant.training.simulator.topics import RATE_WORDS, SEGMENT_TERMS, Topic
from assistant.when import When

NAMES_PERIOD = 0.72  # the share of questions that do
STATEMENT_WORDS = {
    "income": "<income statement|P&L|P&L statement|statement of income|statement of operations>",
    "balance": "<balance sheet|statement of financial position>",
    "cash_flow": "<cash flow statement|statement of cash flows>",
}
ON_A_LINE: dict[str, Builder] = SHARED | {
    "change": against_period("subtract", "named"),
    "change_yoy": against_period("subtract", "year"),
    "growth": only(NOT_RATES, against_period("growth", "named")),
    "growth_yoy": only(NOT_RATES, against_period("growth", "year")),
    "change_points": only("ratio", against_period("subtract", "named")),
    "change_points_yoy": only("ratio", against_period("subtract", "year")),
    "cagr": only(NOT_RATES, against_period("cagr", "named")),
    "share_reversed": only(AMOUNTS, with_lines("divide")),
    "ratio": only(AMOUNTS, with_lines("divide")),
    "sum": only(AMOUNTS, with_lines("add")),
    "sum_three": only("money", with_lines("add", 2)),
    "difference": with_lines("subtract"),
    "greater": with_lines("greater"),
    "less": with_lines("less"),
    "larger": with_lines("larger"),
    "smaller": with_lines("smaller"),
    "greater_periods": against_period("greater", "named"),
    "less_periods": against_period("less", "named"),
    "positive": only("money", with_number("greater", "")),
    "mean_share": only("money", over_span("mean", with_lines("divide"))),
}


def write(scene: Scene, intent: str, slots: dict[str, str], tree: Tree) -> Draft:
    """Names the company at times, and always when the conversation has not yet settled on one."""
    company = scene.company_name(scene.topics)
    if scene.phrasing.chance(0.04):
        alias = scene.company_name(scene.topics)
        company += (
            scene.phrasing.expand(" (<formerly|now called|also known as|ticker|the company,|trading as> ") + f"{alias})"
        )
    phrasing, must = scene.phrasing, len(scene.casts) > 1 and not (scene.turns and scene.phrasing.chance(0.5))
    template = phrasing.template("opening", intent, {"c": company} | slots, "" if "c" in slots else "c")
    text = template.format(**{"c": company} | slots)
    if "{c}" not in template and (must or phrasing.chance(0.05)):
        text = phrasing.expand("<{c} {t}|{c}: {t}|for {c}, {t}>").format(c=company, t=text)
    lines = [line for figure in figures(tree) if (line := scene.companies.line(figure.line))]
    places: set[str] = {line.statement or "" for line in lines if line.cells} or {
        *phrasing.random.sample(list(STATEMENT_WORDS), 2)
    }
    return Draft(
        phrasing.dress(text, [STATEMENT_WORDS[p] for p in sorted(places) if p in STATEMENT_WORDS]),
        tree,
        f"opening.{intent}",
    )


def about(scene: Scene, intent: str, builder: Builder, topic: Topic, slots: dict[str, str] | None = None) -> Draft:
    slots = {"x": topic.name} | (slots or {})
    undated = topic.line and topic.line.cells and not topic.line.whens
    named = scene.phrasing.chance(NAMES_PERIOD if scene.turns else 0.85) and not undated
    when = scene.some_period(topic.key) if named else scene.unsaid_period(topic)
    built = builder(scene, Figure(topic.key, when))
    if when and "span" not in built.slots and (named or "q" in built.slots):
        slots["p"] = scene.period_words(when, topic.key, None if "q" in built.slots else scene.default)
    elif undated and scene.phrasing.chance(0.4):
        slots["p"] = scene.period_words(scene.topics.catalogue.latest, topic.key)
    return write(scene, intent, slots | built.slots, built.tree)


def calculation(intent: str) -> Drafter:
    return lambda scene: about(scene, intent, ON_A_LINE[intent], scene.topics.draw(prose=0.05))


def lookup(scene: Scene) -> Draft:
    topic = scene.topics.draw(prose=0.35)
    assert topic.line
    return about(scene, _lookup_intent(scene, topic.line, topic.name), alone(), topic)


def _lookup_intent(scene: Scene, line: Line, name: str) -> str:
    kind, term = unit_kind(line.unit), scene.companies.glossary.terms.get(line.term)
    if line.is_forecast and scene.phrasing.chance(0.6):
        return "lookup_forecast"
    if kind == "ratio" and not line.consolidated and RATE_WORDS.isdisjoint(name.split()):
        return "lookup_percent"
    if kind in ("number", "shares") and scene.phrasing.chance(0.7 if line.prose else 0.35):
        return "lookup_count"
    spent = (term and term.outflow) or not {"expense", "expenses", "costs", "paid"}.isdisjoint(line.row)
    return "lookup_spent" if kind == "money" and spent and scene.phrasing.chance(0.2) else "lookup"


def on_segment(intent: str, builder: Builder) -> Drafter:
    def draft(scene: Scene) -> Draft:
        topics, random = scene.topics, scene.phrasing.random
        scope = random.choice(topics.segments)
        topic = topics.term(random.choice(SEGMENT_TERMS), scope)
        if not scene.reported(topic.key):
            raise Unsayable
        return about(scene, intent, builder, topic, {"s": topics.segment_name(scope)})

    return draft


def guidance(scene: Scene) -> Draft:
    topic = scene.phrasing.random.choice(scene.topics.forecasts())
    assert topic.line
    when = next(iter(topic.line.whens), None)
    words = scene.phrasing.expand("<the full year|full year|this year|next year>")
    ahead = when == When(scene.topics.catalogue.latest.year) != scene.topics.catalogue.latest
    period = (
        {"p": words if ahead and scene.phrasing.chance(0.5) else scene.period_words(when, topic.key)} if when else {}
    )
    slots = {"x": topic.name} | (period if scene.phrasing.chance(0.7) else {})
    return write(scene, "lookup_forecast", slots, Figure(topic.key, when))


def midpoint(scene: Scene) -> Draft:
    topic, high = scene.phrasing.random.choice(scene.topics.ranges())
    assert topic.line
    ends = tuple(Figure(line.key, next(iter(line.whens), None)) for line in (topic.line, high))
    period = {"p": scene.period_words(ends[0].when, topic.key)} if ends[0].when and scene.phrasing.chance(0.6) else {}
    return write(scene, "midpoint", {"x": topic.name} | period, Move("midpoint", ends))


def about_text(scene: Scene) -> Draft:
    phrasing, latest = scene.phrasing, scene.topics.catalogue.latest
    if phrasing.chance(0.5):
        period = {"p": phrasing.period(latest)} if phrasing.chance(0.6) else {}
        return write(scene, "text_line", {"x": scene.topics.draw(prose=0.1).name} | period, Move("quote"))
    slots = {"t": scene.topics.subject_of_text(), "c": scene.company_name(scene.topics), "p": phrasing.period(latest)}
    if phrasing.chance(0.2):
        slots["t"] += f" {phrasing.expand('<in|for|during>')} {slots['p']}"
    return Draft(
        phrasing.dress(phrasing.template("opening", "text", slots, "tcp").format(**slots), ()),
        Move("quote"),
        "opening.text",
    )


def absent_name(scene: Scene) -> str:
    """An item, a product, a segment's figure or a company that these reports do not have."""
    topics, phrasing, random = scene.topics, scene.phrasing, scene.phrasing.random
    stranger, term = random.choice(scene.strangers), random.choice([*SEGMENT_TERMS, "revenue", "net_income"])
    kind = random.choice(["listed", "listed", "foreign row", "foreign part", "noun", "noun", "company", "segment"])
    if kind in ("listed", "foreign row"):
        listed = phrasing.expand(random.choice(wordings()["padding"]["absent_items"]))
        name = listed if kind == "listed" else stranger.draw(lambda line: not line.term).name
        if not topics.namer.is_absent(name):
            raise Unsayable
        return name
    if kind == "segment":
        scope, term = (
            random.choice(topics.segments),
            random.choice(["net_income", "capex", "free_cash_flow", "eps_diluted", "gross_margin"]),
        )
        part = "" if scene.reported(topics.catalogue.term_key(term, scope)) else topics.segment_name(scope)
    elif kind == "foreign part":
        part = stranger.segment_name(random.choice(stranger.segments))
    else:
        part = random.choice(
            topics.proper_nouns if kind == "noun" else [scene.company_name(stranger), *stranger.proper_nouns[:1]]
        )
    if not topics.namer.is_absent(part, term) or any(scene.companies.names.find(tuple(part.lower().split()))):
        raise Unsayable
    return phrasing.expand("<{s} {x}|{s} {x}|{s}'s {x}|{x} <for|of|from> {s}>").format(s=part, x=topics.term(term).name)


def unanswerable(scene: Scene) -> Draft:
    phrasing, latest = scene.phrasing, scene.topics.catalogue.latest
    if phrasing.chance(0.06):
        return Draft(phrasing.expand(phrasing.random.choice(wordings()["padding"]["off_topic"])), Move("nothing"))
    intent = phrasing.random.choices(["lookup", "lookup_count", "lookup_spent", "growth_yoy"], [20, 2, 1, 2])[0]
    period = {"p": phrasing.period(phrasing.random.choice([latest, When(latest.year)]))} if phrasing.chance(0.7) else {}
    return write(scene, intent, {"x": absent_name(scene)} | period, Move("nothing"))


# How much more often than the others these are tried.
COMMON: dict[str, float] = {"change": 3, "change_yoy": 2, "growth": 3, "growth_yoy": 4, "share": 5, "sum": 2}
COMMON |= {"mean": 5, "cagr": 7, "series": 8, "difference": 1.5, "greater": 1.5, "total": 3}
COMMON |= dict.fromkeys(("change_points", "change_points_yoy", "cagr_years", "peak", "trough", "mean_share"), 3)
COMMON |= dict.fromkeys(("growth_sequential", "change_sequential"), 3)
# Each way to ask, with how often it is tried.
OPENINGS: list[tuple[Drafter, float]] = [
    (lookup, 80),
    (about_text, 18),
    (midpoint, 1.5),
    (guidance, 2),
    (unanswerable, 15),
    (on_segment("lookup_segment", alone()), 8),
    (on_segment("segment_share", only("money", share_of_whole)), 4),
    *((calculation(intent), COMMON.get(intent, 1.0)) for intent in ON_A_LINE),
]
