"""Gives a draft its numbers, works out its answer, and labels everything that the model is to read in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.compose import Senseless
from assistant.glossary.formula import references
from assistant.glossary.grammar import parse_formula
from assistant.glossary.quantities import quantities
from assistant.language.words import Words
from assistant.problems.arithmetic import Step
from assistant.problems.by_formulas import ASPECTS, Cast, Goal, solutions
from assistant.problems.network import PROBLEM
from assistant.problems.problem import Given, Problem, read_problem, words_of
from assistant.problems.routes import routes
from assistant.problems.rules import rule_for
from assistant.problems.stated import Stated, find_numbers
from assistant.problems.training.steps import steps_to
from assistant.problems.training.stories import LETTER_UNITS
from assistant.problems.training.wording import Wording
from assistant.problems.worked import Worked, leaves
from assistant.problems.working import DOWN, LEVEL, NEW, UP, Missing, Role, Working
from assistant.units import is_money
from index.report import NUMBER, RATIO

SLOT = re.compile(r"#([a-z][a-z0-9_]*)(?::(up|down|plus|minus|new)\b)?(~)?")
NAME_BEFORE, NAME_BEHIND = re.compile(r"\*([^*]+)\*[^*,.;#]{0,24}$"), re.compile(r"[^*,.;#]{0,12}\*([^*]+)\*")
ASPECT = re.compile(rf"(?:({'|'.join(ASPECTS)})\()?(\w+)\)?")
MODES = {"": LEVEL, "new": NEW, "up": UP, "plus": UP, "down": DOWN, "minus": DOWN}
TRIES = 6  # at values that leave nothing negative; after that a negative result stands, as it does in real problems


class Draft(NamedTuple):
    text: str  # with slots for its numbers, and its names between stars
    formula: str  # "nothing" if there is no answer
    asked_as: str = ""
    unit: str = ""
    shared: Mapping[str, str] = {}
    givens: Sequence[tuple[Given, Role | None]] = ()


@dataclass(slots=True)
class Lesson:
    """What is None or empty is not taught."""

    problem: Problem
    kind: str = PROBLEM
    roles: list[Role | None] = field(default_factory=list)
    names: list[range | None] = field(default_factory=list)  # the words that name what is asked for, then each number
    goal: Goal | None = None  # with no key for a calculation that the glossary does not have
    answer: Worked | None = None
    unit: str = ""
    steps: list[Step] | None = None  # none at all means giving up
    figures: list[Worked] = field(default_factory=list)
    replaces: dict[int, int] = field(default_factory=dict)
    reported: range | None = None
    several: bool = False


class _Slot(NamedTuple):
    role: Role
    unit: str
    adjective: bool
    name: str


def unit_of_key(key: str) -> str:
    return quantities()[key].unit if key in quantities() else LETTER_UNITS[key[0]]


def lesson_from(draft: Draft, wording: Wording) -> Lesson:
    """Raises Senseless if the text lacks something that the formula needs."""
    texts, slots = _split(draft.text)
    for tries_left in reversed(range(TRIES)):
        text, within = _written(texts, slots, wording)
        numbers = list(find_numbers(text))
        stated = [next((within[at] for at in range(each.start, each.end) if at in within), None) for each in numbers]
        if sum(map(bool, stated)) < len(slots):
            raise Senseless("A number ran into its neighbour.")
        roles = [*(role for _, role in draft.givens), *(slot.role if slot else None for slot in stated)]
        figures = leaves([*(Stated(given.value, given.unit) for given, _ in draft.givens), *numbers])
        try:
            goal, answer = _answer(draft, [(role, each) for role, each in zip(roles, figures, strict=True) if role])
        except Missing:
            raise
        except Senseless:
            if tries_left:
                continue
            raise
        if not answer or _is_natural(answer):
            break
    problem = read_problem(text, numbers).after([given for given, _ in draft.givens])
    names = [span_of(problem.typed, draft.asked_as, len(problem.words)), *[None] * len(draft.givens)]
    own = problem.places[len(draft.givens) :]
    names += [span_of(problem.typed, slot.name, at) if slot else None for slot, at in zip(stated, own, strict=True)]
    steps, figures = steps_to(answer, figures) if answer else ([], [])
    unit = draft.unit or (_unit(goal, answer) if answer else "")
    return Lesson(problem, PROBLEM, roles, names, goal, answer, unit, steps, figures)


def span_of(words: Words, name: str, near: int) -> range | None:
    sought = words_of(name)
    starts = [at for at, word in enumerate(words) if sought[:1] == (word,) and words[at : at + len(sought)] == sought]
    start = min(starts, key=lambda at: abs(at - near), default=None)
    return None if start is None else range(start, start + len(sought))


def _split(text: str) -> tuple[list[str], list[_Slot]]:
    """The text around the slots, and the slots."""
    parts = SLOT.split(text)
    texts, slots = parts[::4], []
    for before, key, change, adjective, behind in zip(
        texts, parts[1::4], parts[2::4], parts[3::4], texts[1:], strict=False
    ):
        near = [each for each in (NAME_BEFORE.search(before), NAME_BEHIND.match(behind)) if each]
        name = min(near, key=lambda each: len(each[0]) - len(each[1]))[1] if near else ""
        unit = RATIO if change in ("up", "down") else unit_of_key(key)
        slots.append(_Slot(Role(key, MODES[change or ""]), unit, bool(adjective), name))
    return [each.replace("*", "") for each in texts], slots


def _written(texts: Sequence[str], slots: Sequence[_Slot], wording: Wording) -> tuple[str, dict[int, _Slot]]:
    """The text, and for each place in it that is within a number, that number's slot."""
    text, within, said = texts[0], dict[int, _Slot](), dict[Role, str]()
    weights = _weights(sum(slot.role.key == "weight" for slot in slots), wording)
    for slot, behind in zip(slots, texts[1:], strict=True):
        key = slot.role.key
        if slot.role not in said or (key in quantities() and quantities()[key].many):
            value = next(weights) if key == "weight" else None
            said[slot.role] = wording.number(slot.unit, key * (slot.role.mode in (LEVEL, NEW)), slot.adjective, value)
        within |= dict.fromkeys(range(len(text), len(text) + len(said[slot.role])), slot)
        text += said[slot.role] + behind
    return text, within


def _weights(count: int, wording: Wording) -> Iterator[float]:
    cuts = [0, *sorted(wording.random.sample(range(1, 20), max(count - 1, 1))), 20]
    return ((end - start) / 20 for start, end in zip(cuts, cuts[1:], strict=False))


def _answer(draft: Draft, cast: Cast) -> tuple[Goal, Worked | None]:
    named = ASPECT.fullmatch(draft.formula.removeprefix("unanswerable "))
    if named and named[2] in quantities():
        goal = Goal(named[2], named[1] or ASPECTS[0])
        found = next(solutions(goal, cast), None)
        if bool(found) == draft.formula.startswith("unanswerable "):
            raise Senseless("The draft is not what it was meant to be.")
        return goal, found[0] if found else None
    if draft.formula == "nothing":
        return Goal(""), None
    formula = parse_formula(draft.formula)
    rules = {key: rule_for(key, parse_formula(text)) for key, text in draft.shared.items()}
    known = frozenset(role.key for role, _ in cast if role.key in quantities())
    for key in set(references(formula)) & quantities().keys():
        for route in routes(key, known, known)[:1]:
            rules |= route.rules
    answer = Working(rules, cast).value_of(formula)
    if not answer.operator:
        raise Missing("There is nothing to work out.")
    return Goal(""), answer


def _is_natural(figure: Worked) -> bool:
    fell_below_zero = figure.operator == "subtract" and figure.value <= 0
    return not fell_below_zero and all(map(_is_natural, figure.arguments))


def _unit(goal: Goal, answer: Worked) -> str:
    if goal.key and goal.aspect != ASPECTS[-1]:
        return quantities()[goal.key].unit.replace("price", "money")
    if answer.operator == "divide" and answer.arguments[0].operator == "subtract" and abs(answer.value) < 1:
        return RATIO
    return "money" if is_money(answer.unit) else RATIO if answer.unit == RATIO else NUMBER
