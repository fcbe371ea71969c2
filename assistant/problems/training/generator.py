"""An endless supply of lessons: problems, follow-ups on them, and questions that are for the report instead."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random

from assistant.compose import Senseless
from assistant.glossary.glossary import standard_glossary
from assistant.glossary.quantities import quantities
from assistant.problems.network import FURTHER, MIXED, REPORT, REVISION
from assistant.problems.problem import OLDER_RESULT, RESULT, Given, read_problem
from assistant.problems.stated import FREQUENCY, IN_A_YEAR
from assistant.problems.training.drafts import asking, composed, told
from assistant.problems.training.lesson import Draft, Lesson, lesson_from, span_of, unit_of_key
from assistant.problems.training.stories import Line, Story, stories
from assistant.problems.training.wording import Wording
from assistant.problems.working import LEVEL, Role
from assistant.training.simulator.phrasing import SLOT, wordings
from assistant.units import is_money
from index.report import NUMBER, RATIO

Givens = list[tuple[Given, Role | None]]

REFERENCE = re.compile(r"(?<![A-Za-z&])&([a-z_]+)(?:&&([a-z_]+))?")
STORY_SHARES = {"arithmetic": 0.52, "business": 0.17, "textbook": 0.31}
FILLINGS = {
    "p": "<{year}|FY{year}|Q2 {year}|fiscal {year}>", "span": "<over the last 3 years|from {year} to {year}>",
    "q": "{year}", "k": "<3|5|three>", "n": "<$500 million|2,000|$1.5bn>", "r": "<5%|10%|2.5%>", "m": "<2|3|1.5>",
    "s": "{any}", "c": "{any2}", "d": "{any3}", "t": "{cost}", "statement": "<balance sheet|income statement>",
}  # fmt: skip
DEFINITION = (
    "<Define {any} as|{x} is defined as:|where {x} => <365 * average {y} / {z}|{y} / ({z} * 2)|{y} less 21% of {z}>."
)


def lessons(seed: int) -> Iterator[Lesson]:
    random = Random(seed)
    makers: dict[Callable[[Wording], Lesson], float] = {
        _story: 60,
        _composed: 24,
        _revision: 3,
        _next_question: 2.5,
        _reference: 5.5,
        _for_the_report: 5,
    }
    while True:
        maker = random.choices(list(makers), list(makers.values()))[0]
        for _ in range(5):
            with suppress(Senseless):
                yield maker(Wording(random))
                break


@cache
def _questions(file: str) -> tuple[list[tuple[Story, Line]], list[float]]:
    """One that can be told in many ways is told more often."""
    pairs = [(story, line) for story in stories()[file] for line in story.questions]
    ways = [
        (1 + line.template.count("|")) ** 0.3 * (1 + len(story.openings)) ** 0.4 * (1 + len(story.events)) ** 0.7
        for story, line in pairs
    ]
    return pairs, ways


def _any_question(wording: Wording, file: str = "") -> tuple[Story, Line]:
    file = file or wording.random.choices(list(STORY_SHARES), list(STORY_SHARES.values()))[0]
    return wording.random.choices(*_questions(file))[0]


def _story(wording: Wording) -> Lesson:
    story, question = _any_question(wording)
    before = story.questions[: story.questions.index(question)] if story.openings else []
    earlier = wording.random.choice(before) if before and wording.chance(0.25) else None
    draft = told(story, wording, question, earlier)
    lesson = lesson_from(draft, wording)
    if lesson.problem.may_follow and wording.chance(0.05):
        lesson = lesson_from(draft._replace(givens=_unrelated(wording)), wording)
    return replace(lesson, several=bool(earlier))


def _composed(wording: Wording) -> Lesson:
    return lesson_from(composed(wording), wording)


def _givens(lesson: Lesson, wording: Wording) -> Givens:
    """What the next question sees of a solved problem."""
    problem, answer = lesson.problem, lesson.answer
    if not answer or not lesson.goal or any(role and role.mode != LEVEL for role in lesson.roles):
        raise Senseless("It is no plain problem to follow.")

    def label(key: str, name: range | None) -> str:
        typed = " ".join(problem.words[name.start : name.stop]) if name else ""
        return quantities()[key].name if key in quantities() else typed

    givens: Givens = [
        (Given(label(role.key, name), number.value, NUMBER if number.unit == FREQUENCY else number.unit), role)
        for at, (number, role, name) in enumerate(zip(problem.numbers, lesson.roles, lesson.names[1:], strict=True))
        if role and answer.uses >> at & 1
    ]
    unit = answer.unit if is_money(answer.unit) else lesson.unit.replace("money", NUMBER)
    result = Given(label(lesson.goal.key, lesson.names[0]), answer.value, unit, RESULT)
    older = [(result._replace(value=result.value * wording.random.uniform(0.5, 1.5), role=OLDER_RESULT), None)]
    return [*givens, *older * wording.chance(0.25), (result, None)]


def _solved(wording: Wording) -> Lesson:
    if wording.chance(0.3):
        return _composed(wording)
    story, question = _any_question(wording, "textbook" * wording.chance(0.5))
    return lesson_from(told(story, wording, question), wording)


def _term(wording: Wording) -> str:
    return wording.random.choice(wording.random.choice(list(standard_glossary().terms.values())).said)


def _report_figure(wording: Wording, name: str = "", unit: str = "USD") -> Givens:
    label = wording.write(f"{name or _term(wording)} FY{{year}}")
    return [(Given(label, 10 ** wording.random.uniform(6, 10) if unit == "USD" else 0.2, unit, RESULT), None)]


def _unrelated(wording: Wording) -> Givens:
    if wording.chance(0.5):
        return _report_figure(wording, unit=wording.random.choice(("USD", "USD", RATIO)))
    return [(given, None) for given, _ in _givens(_solved(wording), wording)]


def _revision(wording: Wording) -> Lesson:
    givens = _givens(_solved(wording), wording)
    inputs = [(at, given, role) for at, (given, role) in enumerate(givens) if role]
    chosen, texts = wording.random.sample(inputs, min(len(inputs), wording.random.choice((1, 1, 1, 2)))), []
    for _, given, role in chosen:
        alone = sum(other.unit == given.unit for _, other, _ in inputs) == 1
        if alone and wording.chance(0.7):
            frame, mark = "revised_term" if given.unit in IN_A_YEAR and wording.chance(0.6) else "revised", "new"
        elif given.label and sum(other.key == role.key for *_, other in inputs) == 1:
            frame, mark = wording.random.choices(
                (("revised_by_name", "new"), ("revised_up", "<up|plus>"), ("revised_down", "<down|minus>")), (4, 1, 1)
            )[0]
        else:
            raise Senseless("The number has no name to go by.")
        name = wording.random.choice(quantities()[role.key].said) if role.key in quantities() else given.label
        name = name.rpartition(" ")[2] if alone and wording.chance(0.3) else name
        texts.append(wording.frame(frame, words=name, number=f"#{role.key}:{wording.expand(mark)}"))
    text = (
        " and ".join([each.rstrip("?") for each in texts[:-1]] + [texts[-1].removeprefix("and ")])
        if texts[1:]
        else texts[0]
    )
    lesson = lesson_from(Draft(text, "nothing", givens=givens), wording)
    place_of = {role.key: at for at, _, role in chosen}
    replaces = {at: place_of[role.key] for at, role in enumerate(lesson.roles) if role and at >= len(givens)}
    return replace(lesson, kind=REVISION, replaces=replaces, goal=None, steps=None)


def _next_question(wording: Wording) -> Lesson:
    story, question = _any_question(wording, "textbook" * wording.chance(0.7))
    others = [line for line in story.questions if line != question and line.formula != "nothing"]
    if not story.openings or story.events or not others:
        raise Senseless("The story has no second question.")
    givens, line = _givens(lesson_from(told(story, wording, question), wording), wording), wording.random.choice(others)
    text, name = asking(line, wording, wording.random.choice(("asked", "asked_next", "asked_next")))
    if any(role and f"#{role.key}" in text.replace(f"#{role.key}:", "") for _, role in givens):
        raise Senseless("The second question states a number again.")
    return replace(lesson_from(Draft(text, line.formula, name, line.unit, story.shared, givens), wording), kind=FURTHER)


def _reference(wording: Wording) -> Lesson:
    """A question about the last answer, or the same about a figure of the report."""
    _, line = _any_question(wording, "follow_ups")
    text, name = asking(line, wording)
    text = re.sub(r"##(\w+)", r"#\1", text)
    found = REFERENCE.search(text)
    if not found:
        lesson = lesson_from(Draft(text, f"unanswerable {line.formula[len('report(') : -1]}", name), wording)
        return replace(lesson, kind=MIXED, reported=range(0))
    key, older = found[1], found[2]
    unit = {"money": "USD", "price": "USD", RATIO: RATIO}.get(unit_of_key(key), NUMBER)
    term = standard_glossary().terms.get({"eps": "eps_diluted"}.get(key, key))
    said = wording.random.choice(term.said) if term else _term(wording)
    if unit == "USD" and (line.formula in quantities() or text.count("#") > 1) and wording.chance(0.45):
        phrase = wording.frame("reported", words=wording.write("[{any} ]") * wording.chance(0.2) + said).replace(
            "*", ""
        )
        lesson = lesson_from(Draft(text.replace(found[0], phrase), "nothing"), wording)
        problem = lesson.problem.after([given for given, _ in _unrelated(wording)] * wording.chance(0.3))
        if not (span := span_of(problem.typed, phrase, len(problem.words))):
            raise Senseless("The name holds a number.")
        return Lesson(problem, MIXED, reported=span)
    givens = _report_figure(wording, said, unit) if wording.chance(0.45) else _givens(_solved(wording), wording)
    *inputs, (result, _) = [(given, None) for given, _ in givens if not (older and given.role == OLDER_RESULT)]
    if result.unit != unit:
        raise Senseless("The last answer is in another unit.")
    before = result._replace(value=result.value * wording.random.uniform(0.5, 1.5), role=OLDER_RESULT)
    givens = [*inputs, *([(before, Role(older))] if older else []), (result, Role(key))]
    text = text.replace(found[0], "" if older else wording.write("{that}"))
    return replace(lesson_from(Draft(text, line.formula, name, line.unit, givens=givens), wording), kind=FURTHER)


@cache
def _report_templates() -> list[str]:
    """Those of the report model. A question with no number is seldom shown to this one."""
    opening = [each for listed in wordings()["opening"].values() for each in listed]
    opening += [each for intent in ("above", "below") for each in wordings()["follow_up"].get(intent, [])]
    known = [each for each in opening if set(SLOT.findall(each)) <= {*FILLINGS, *"xyz"}]
    return known + [each for each in known if re.search(r"\{[nrmk]\}", each)] * 8


def _for_the_report(wording: Wording) -> Lesson:
    parts = [wording.random.choice(_report_templates())]
    parts += [DEFINITION] * wording.chance(0.1)
    for padding in ("role", "rounding", "source", "units"):
        if wording.chance(0.1):
            parts.insert(wording.random.choice((0, len(parts))), wording.random.choice(wordings()["padding"][padding]))
    text = SLOT.sub(
        lambda slot: _term(wording) if slot[1] in "xyz" else wording.write(FILLINGS.get(slot[1], "{any}")),
        wording.expand(" ".join(parts)),
    )
    problem = read_problem(text.replace("*", ""))
    givens = _unrelated(wording) if problem.may_follow and wording.chance(0.5) else []
    return Lesson(problem.after([given for given, _ in givens]), REPORT)
