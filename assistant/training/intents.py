"""A first, cheap lesson: telling from a question's wording alone what kind of question it is.

A full turn costs several times as much to simulate and learn from, so the wordings are learnt here first.
"""

from collections.abc import Iterator
from functools import cache

from assistant.glossary import load_glossary
from assistant.language.names import Names
from assistant.language.question import read_question
from assistant.models.frames import Frames, frames_of
from assistant.training.simulator.phrasing import SLOT, Dice, Phrasing, wordings
from assistant.training.simulator.topics import SEGMENT_TERMS
from assistant.when import When

YEAR = 2022
COMPANIES, SEGMENTS = ("Alderney", "Brightwell"), ("Northland", "Coastal")
TURNS = (1, 2, 3, 4)
DRESSED_SHARE = 0.4  # padding is long to read, and the full turns teach it too
NOT_INTENTS = "padding"
Drill = list[tuple[Frames, int]]  # the turns of one made-up conversation, each with its intent


@cache
def intent_numbers() -> dict[str, int]:
    names = [f"{table}.{intent}" for table, intents in wordings().items() if table != NOT_INTENTS for intent in intents]
    return {name: number for number, name in enumerate(names)}


def drills(turns: int, seed: int, validate: bool) -> Iterator[Drill]:
    phrasing, glossary = Phrasing(Dice(seed), False if validate else None), load_glossary()
    names = list(intent_numbers())
    weights = [len(wordings()[table][intent]) for table, intent in (name.split(".") for name in names)]
    companies, segments = (Names((name, name) for name in each) for each in (COMPANIES, SEGMENTS))
    said = [name for term in glossary.terms.values() for name in term.said]
    while turns > 0:
        asked = phrasing.random.choices(names, weights, k=phrasing.random.choice(TURNS))
        questions = [
            read_question(_write(name, phrasing, said), glossary, YEAR, companies, None, segments) for name in asked
        ]
        yield [(frames_of(questions[: at + 1], False), intent_numbers()[name]) for at, name in enumerate(asked)]
        turns -= len(asked)


def _write(name: str, phrasing: Phrasing, said: list[str]) -> str:
    table, intent = name.split(".")
    template = phrasing.expand(phrasing.random.choice(phrasing.templates(table, intent)))
    slots = {slot: _filling(slot, intent, phrasing, said) for slot in SLOT.findall(template)}
    text = template.format(**slots)
    return phrasing.dress(text, ["balance sheet"] * (table == "opening")) if phrasing.chance(DRESSED_SHARE) else text


def _filling(slot: str, intent: str, phrasing: Phrasing, said: list[str]) -> str:
    random = phrasing.random
    unlisted = phrasing.expand(random.choice(wordings()[NOT_INTENTS]["absent_items"]))
    match slot:
        case "x" if intent == "variant":
            return phrasing.expand("<basic|diluted|gross|net|adjusted|current|non-current|non-GAAP|long-term|deferred>")
        case "x" | "y" | "z":
            of_segment = f"{SEGMENTS[0]} {random.choice(SEGMENT_TERMS).replace('_', ' ')}"
            return random.choices([random.choice(said), unlisted, of_segment], [11, 7, 2])[0]
        case "p" | "q":
            return phrasing.period(random.choice([When(YEAR - (slot == "q"))] * 4 + [When(YEAR, 2, 3)]))
        case "span":
            return phrasing.span([When(YEAR - back) for back in (2, 1, 0)], True)
        case "c" | "d":
            return COMPANIES[slot == "d"]
    made = {"k": phrasing.count(random.randint(2, 5)), "n": phrasing.amount(1e9)[0], "r": phrasing.rate()[0]}
    return (made | {"m": str(random.randint(2, 12)), "s": SEGMENTS[1], "u": SEGMENTS[0]}).get(slot, unlisted)
