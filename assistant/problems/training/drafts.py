"""Drafts problems: from a story, or by composing the glossary's formulas at random."""

import re
from collections.abc import Sequence
from functools import cache

from assistant.compose import Senseless
from assistant.glossary.quantities import SHARE, quantities
from assistant.problems.routes import rules_by_result
from assistant.problems.rules import Rule
from assistant.problems.training.lesson import Draft
from assistant.problems.training.stories import Line, Story
from assistant.problems.training.wording import Wording, word_lists

LETTER = re.compile(r"\b([a-df-z])\b")
# These are steps on the way to an answer, which a problem seldom states.
SELDOM_STATED = re.compile(
    r".*_factor|period_rate|periods|d[12]|discounted_s.*|banded_tax|savings_value|annuity_value|coupon_payment"
    r"|quick_assets|excess_return|price_sensitivity|total_deposits|total_repaid|variance|operating_cycle"
)
MOST_STATED, DEEPEST = 8, 3


def asking(line: Line, wording: Wording, frame: str = "asked", earlier: Line | None = None) -> tuple[str, str]:
    """The question, and the name of what it asks for. With `earlier`, that is asked for first."""
    text = wording.write(line.template)
    if not text.startswith("="):
        if not earlier:
            return text, ""
        first = wording.write(earlier.template)
        if not first.endswith("?") or "#" in first:
            raise Senseless("The two questions do not join.")
        return f"{first[:-1]}{wording.expand('<?|, and| and>')} {text}", ""
    name = text[1:].replace("*", "")
    if earlier:
        first = wording.write(earlier.template)
        if not first.startswith("=") or "#" in first:
            raise Senseless("The two questions do not join.")
        return wording.frame("asked_both", words=name, other=first[1:].replace("*", "")), name
    return wording.frame(frame, words=name), re.split(r" (?:\w+ )?#", name)[0]


def told(story: Story, wording: Wording, question: Line, earlier: Line | None = None) -> Draft:
    random, shared = wording.random, dict(story.shared)
    opening = random.choice(story.openings or [Line("", "")])
    sentences = wording.write(opening.template).split(" / ")
    if wording.chance(0.35):
        random.shuffle(sentences)
    if opening.formula:
        shared["was"], so_far = opening.formula, "was"
        for at, event in enumerate(random.choices(story.events, k=random.choice((1, 1, 2, 2, 3))), 5):
            sentences.append(re.sub(r"#([a-z])\b", rf"#\g<1>{at}", wording.write(event.template, str(at))))
            shared[f"now{at}"], so_far = LETTER.sub(rf"\g<1>{at}", event.formula).replace("now", so_far), f"now{at}"
        shared["now"] = so_far
    asked, name = asking(question, wording, earlier=earlier)
    if not story.openings and wording.chance(0.3):  # for variety, since such a story has few wordings
        asked = re.sub(r"what (?:is|are) the ([^.?#]+)\?$", lambda each: wording.frame("asked", words=each[1]), asked)
    return Draft(_whole(_run_on(sentences, wording), asked, wording), question.formula, name, question.unit, shared)


def _run_on(sentences: Sequence[str], wording: Wording) -> str:
    text, *others = (_padded(sentence, wording) for sentence in sentences)
    for sentence in others:
        joined = text.endswith(".") and wording.chance(0.25)
        text = f"{text[:-1]}{wording.expand('<, and| and|,|;|, while>')} {sentence}" if joined else f"{text} {sentence}"
    return text


def _padded(sentence: str, wording: Wording) -> str:
    """Real problems are wordier than their arithmetic needs."""
    if not sentence.endswith("."):
        return sentence
    if wording.chance(0.12):
        sentence = sentence.replace(" *", wording.write(" {any9} *", sentence), 1)
    lead = wording.write("{lead} ", sentence) if wording.chance(0.15) else ""
    return lead + (sentence[:-1] + wording.write(" {tail}.", sentence) if wording.chance(0.2) else sentence)


def _whole(facts: str, asked: str, wording: Wording) -> str:
    length = wording.random.choice((2, 3, 3, 4, 5))

    def listed(found: re.Match[str]) -> str:
        return f"#{found[1]}, " * (length - 2) + f"#{found[1]}{wording.expand('<, and| and|,>')} #{found[1]}"

    if facts.endswith(".") and asked.count(".") + asked.count("?") == 1 and wording.chance(0.08):
        text = f"{asked[:-1]} {wording.expand('<if|given that|when>')} {facts[:-1]}{asked[-1]}"
    else:
        text = f"{facts} {asked}"
    if facts and wording.chance(0.1):
        text = wording.expand("<{aside} @|{aside} @|@ {judged}>")
        text = wording.write(text).replace("@", f"{facts} {asked}")
    opening = wording.write("{opening} ") if wording.chance(0.3 if "." in text[:-1] else 0.02) else ""
    return re.sub(r"##(\w+)", listed, opening + text + (wording.write(" {closing}") if wording.chance(0.12) else ""))


def composed(wording: Wording) -> Draft:
    """Some have a quantity that changes, a number that is not needed, or one that is missing."""
    random = wording.random
    rule = random.choice(_rules(rearranged=wording.chance(0.12)))
    keys = list(dict.fromkeys(_stated_for(rule, wording, {rule.key}, 1)))
    if len(keys) > MOST_STATED:
        raise Senseless("The problem is too long.")
    formula, asked = rule.key, _name(rule.key, wording, asking=True)
    if len(keys) > 1 and wording.chance(0.03):
        formula, keys = f"unanswerable {formula}", random.sample(keys, len(keys) - 1)
    elif wording.chance(0.1):
        neighbours = [key for key, each in quantities().items() if each.area == quantities()[keys[0]].area]
        keys += [key for key in [random.choice(neighbours)] if key not in (*keys, rule.key)]
    if wording.chance(0.6):
        random.shuffle(keys)
    names = {key: _name(key, wording) for key in keys}
    terse = wording.chance(0.12)
    statements = word_lists()["statements"]
    unnamed = [key for key in keys[wording.chance(0.5) :] if key in statements and not terse and wording.chance(0.45)]
    mentions = [pair for key in keys if key not in unnamed for pair in _mentions(key, names[key], wording)]
    sentences = [wording.write(statements[key]).replace("#", f"#{key}").strip() + "." for key in unnamed]
    if mentions:
        sentences.insert(random.randint(0, len(sentences)), _facts(mentions, wording, terse))
    facts = _run_on(sentences, wording)
    if formula == rule.key and wording.chance(0.22):
        facts = f"{facts} {_changes(names, wording)}"
        aspect = random.choices(("value", "change", "fall", "growth"), (6, 2, 1, 1))[0]
        frame = {"value": "value_after", "fall": "fall_in"}.get(aspect, aspect)
        formula, phrase = f"{aspect}({formula})", wording.frame(frame, words=asked)
    else:
        phrase = asked
    between = [key for key in rule.needs if key not in keys and not SELDOM_STATED.fullmatch(key)]
    if between and wording.chance(0.3):
        question = wording.frame("asked_both", words=phrase, other=_name(between[0], wording, asking=True))
    else:
        question = wording.frame("asked_tersely" if terse else "asked", words=phrase)
    return Draft(_whole(facts, question, wording), formula, asked)


@cache
def _rules(rearranged: bool) -> list[Rule]:
    rules = [rule for each in rules_by_result().values() for rule in each if not rule.is_alias]
    rules = [rule for rule in rules if (rule.origin[0] != rule.key) == rearranged]
    return rules + [rule for rule in rules if not rule.origin[1]]  # a quantity's first formula is its commonest


def _stated_for(rule: Rule, wording: Wording, above: set[str], depth: int) -> list[str]:
    keys = []
    for key in (*rule.needs, *(each for each in rule.may_use if wording.chance(0.45))):
        ways = [each for each in rules_by_result()[key] if each.origin[0] == key and above.isdisjoint(each.needs)]
        ways = [each for each in ways if not each.is_alias or wording.chance(0.2)]
        if ways and wording.chance(0.95 if SELDOM_STATED.fullmatch(key) else 0.3 * (depth < DEEPEST)):
            way = ways[0] if wording.chance(0.55) else wording.random.choice(ways)
            keys += _stated_for(way, wording, above | {key}, depth + 1)
        else:
            keys.append(key)
    return [key for key in keys if key not in above]


def _name(key: str, wording: Wording, asking: bool = False) -> str:
    said = quantities()[key].said
    if key.endswith(SHARE):
        whole = _name(quantities()[key.removesuffix(SHARE)].of, wording)
        return wording.random.choice(said[1:]) + f" as a percentage of {whole}" * asking
    name = wording.random.choice(said[: wording.random.choice((3, len(said)))]).lower()
    initials = [each for each in said if each.isupper() and each.lower() != name]
    if initials and wording.chance(0.2):
        return f"{name} ({initials[0]})"
    return f"{wording.write('{quality}')} {name}" if wording.chance(0.1) else name


def _mentions(key: str, name: str, wording: Wording) -> list[tuple[str, str]]:
    """Names, each with its slot."""
    quantity = quantities()[key]
    if quantity.many in ("series", "weights"):
        return [(name, f"##{key}")]
    slot = f"#{key} of {_name(quantities()[key.removesuffix(SHARE)].of, wording)}" if key.endswith(SHARE) else f"#{key}"
    names = [name, _name(key, wording)] if quantity.many and wording.chance(0.25) else [name]
    return [(each, slot) for each in dict.fromkeys(names)]


def _facts(mentions: Sequence[tuple[str, str]], wording: Wording, terse: bool) -> str:
    def said(frame: str) -> list[str]:
        return [wording.frame(frame, words=name, number=slot) for name, slot in mentions]

    if terse:
        return ", ".join(said("terse")) + "."
    if wording.chance(0.2):
        bullet = wording.expand("<\n- |\n- |\n• |\n|, >")
        return (
            wording.write("{list_opening}") + bullet.strip(",") + bullet.join(said("listed")) + wording.expand("<\n|.>")
        )
    stated, attached, sentences, at = said("stated"), said("attached"), [], 0
    while at < len(mentions):
        run = attached[at : at + wording.random.choice((1, 1, 2, 3, 4))]
        if len(run) == 1:
            sentences.append(f"{stated[at]}.")
        else:
            lead = wording.write("{firm} {has}" if at else "{who} {has}|{co} {has}|<given|with|assume>")
            sentences.append(f"{lead} {', '.join(run[:-1])}{wording.expand('<, and| and| and| with>')} {run[-1]}.")
        at += len(run)
    return _run_on(sentences, wording)


def _changes(names: dict[str, str], wording: Wording) -> str:
    movable = [key for key in names if quantities()[key].many in ("", "parts") and key != "frequency"]
    if not movable:
        raise Senseless("There is nothing to change.")
    if len(movable) < 4 and wording.chance(0.15):
        again = [wording.frame("attached", words=names[key], number=f"#{key}:new") for key in movable]
        return (
            wording.write("<a year later|in the next period|after {boost}>, {firm} {has} ") + " and ".join(again) + "."
        )
    sentences = []
    for key in wording.random.sample(movable, min(len(movable), wording.random.choice((1, 1, 2)))):
        frame, *marks = wording.random.choice(
            (("raised", "up", "plus"), ("lowered", "down", "minus"), ("replaced", "new"))
        )
        mark = marks[0] if quantities()[key].unit == "ratio" else wording.random.choice(marks)
        sentences.append(wording.frame(frame, words=names[key], number=f"#{key}:{mark}") + ".")
    return _run_on(sentences, wording)
