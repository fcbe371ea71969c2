"""Numbers that a question states, and how it wants its answer written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.formatting import BASIS_POINTS, PERCENT
from assistant.language.period_wordings import REPLACING
from assistant.language.spoken import COUNTS, SPREADING
from assistant.language.words import Words
from assistant.turn import Presentation
from assistant.units import DAYS, TIMES
from index.meaning.figures import SCALE_WORDS, is_year, parse_figure
from index.report import NUMBER, RATIO, SHARES

ONLY_IN_REPORTS = frozenset("hundred millier milliard".split())
SCALES = {word: scale for word, scale in SCALE_WORDS.items() if word not in ONLY_IN_REPORTS} | {"mil": 1e6}
RATES = {"%": PERCENT, "percent": PERCENT, "bp": BASIS_POINTS}
POINTS = ("percentage", "pp", "ppt")
BEFORE_A_SIGN = frozenset(
    "( , : = of by to at is was were than above below under over times and then add plus from with be".split()
)
WANTED_SCALE = re.compile(r"\bin (?:units of |[a-z]{3} |[$€£] |us \$ )?(%|[a-z]+)(?!\S)")
WANTED_BASIS_POINTS = re.compile(r"(?<!\d )\b(?:bps|basis points?)\b")
WANTED_DECIMALS = re.compile(rf"\b(\d|zero|no|{'|'.join(COUNTS)}) (?:- )?(?:decimals?|dps?|d \. p)\b")
NO_COUNT = (
    r"(?:times|turns|x|[$£€]|percent\w*|per cent|%|basis|bps?|pp|ppts?|points?|dollars|bucks|pounds|euros|francs"
    r"|yen|rupees|cents|pence|\w+illions?|thousands?|years|quarters|months|weeks)(?!\S)"
)
COUNTING = re.compile(
    rf"\bhow many (?!(?:(?:more|fewer|less|extra|additional|whole|us) )*{NO_COUNT})(?!.*\bin (?:dollars|pounds|euros))"
    r"|\bunits (?:sold|shipped)\b(?!.*\b(?:growth|change|%|percent))"
)
FRACTIONS = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5, "tenth": 1 / 10}
A_FRACTION = re.compile(
    r"(?:\b(?:by|than|over|under|least|about|down|up|fell|falls|rose|rises|cut) (?:an? |one )?half"
    r"|\b(?:by|than) (?:a|one) (?:third|quarter|fifth|tenth)|\b(?:a|one) (?:third|fifth|tenth))"
    r" (?!- |years?\b|quarter|part|ago|earlier|before|an? )"
)
OF_A_POINT = re.compile(r"(?:of )?(?:an? |one )?(?:%|percent|per cent|percentage point|point)(?!\S)")
A_FORM = re.compile(r"(?:10 - [kq]|[68] - k|20 - f)\b")
FEWEST_SHARES = 50  # a smaller number before "shares" is more likely a year
WHAT_PERCENT = re.compile(r"\bwhat (?:%|percent|percentage) ")
AS_A_PERCENT = re.compile(r"\( as a (?:%|percent|percentage) \)")
WANTED_WHOLE = re.compile(r"\b(?:nearest (?:whole|integer|dollar|percent)|whole number)\b")


@dataclass(frozen=True, slots=True)
class StatedNumber:
    position: int
    typed: float  # "5%" is 0.05, but "5 million" is 5
    value: float
    unit: str


def stated_numbers(words: Words) -> Iterator[StatedNumber]:
    for at, word in enumerate(words):
        if word in FRACTIONS and OF_A_POINT.match(" ".join(words[at + 1 : at + 5])) and _is_one(words, at):
            yield StatedNumber(at, FRACTIONS[word] * PERCENT, FRACTIONS[word] * PERCENT, RATIO)
        elif word in FRACTIONS and _is_a_fraction(words, at):
            # "Half" is as often a division by two, so it is no rate that the answer has to use.
            yield StatedNumber(at, FRACTIONS[word], FRACTIONS[word], NUMBER if word == "half" else RATIO)
        word = str(COUNTS[word]) if word in COUNTS and _is_an_operand(words, at) else word
        figure = parse_figure(word) if word[0].isdigit() else None
        if figure is None or A_FORM.match(" ".join(words[at : at + 3])):
            continue
        after = words[at + 1].rstrip("s") if at + 1 < len(words) else ""
        after = "percent" if words[at + 1 : at + 3] == ("per", "cent") or after in POINTS else after
        before = [w for w in words[max(0, at - 3) : at] if w not in "$€£"][-2:]
        negative = before[-1:] == ["-"] and (len(before) == 1 or before[0] in BEFORE_A_SIGN)  # elsewhere it subtracts
        number = -figure.number if negative else figure.number
        if rate := RATES.get("bp" if after == "basi" else after):
            yield StatedNumber(at, number * rate, number * rate, RATIO)
            continue
        value = number * SCALES.get(after, 1)
        counted = (
            words[at + 1 + (after in SCALES) :][:1] == ("shares",) and value >= FEWEST_SHARES and not is_year(word)
        )
        yield StatedNumber(at, number, value, TIMES if after == "x" else SHARES if counted else NUMBER)
        if after in ("", ".", "?", "instead") and number < 100 and REPLACING.search(" ".join((*words[:at][-2:], ""))):
            yield StatedNumber(at, number * PERCENT, number * PERCENT, NUMBER)  # "make it 8" may replace a percentage


def _is_one(words: Words, at: int) -> bool:
    """ "A quarter point" or "half a point", and not "the third quarter percent change"."""
    return words[at - 1 : at] in (("a",), ("one",)) or words[at : at + 2] == ("half", "a")


def _is_a_fraction(words: Words, at: int) -> bool:
    start = max(0, at - 2)
    found = A_FRACTION.search(" ".join((*words[start : at + 2], "")))
    return bool(found and found[0].split()[-1] == words[at])


def _is_an_operand(words: Words, at: int) -> bool:
    """Of a count in words: "times two" or "spread over five years", and not "the two years"."""
    is_spread = words[at - 1 : at] in (("over",), ("across",)) and bool(SPREADING.search(" ".join(words)))
    return is_spread or words[at - 1 : at] in (("by",), ("times",))


def wanted_units(words: Words, presentation: Presentation) -> tuple[str, ...]:
    """The kinds of unit that the answer may have; empty where the question does not say."""
    text = " ".join(words)
    if WHAT_PERCENT.search(text) or presentation.scale in (PERCENT, BASIS_POINTS):
        return RATIO, TIMES
    return (NUMBER, SHARES, DAYS) if COUNTING.search(text) else ()


def wanted_presentation(words: Words) -> Presentation:
    text = " ".join(words)
    scales = [(SCALES | RATES).get(word.rstrip("s")) for word in WANTED_SCALE.findall(text)]
    scales += [PERCENT] * bool(AS_A_PERCENT.search(text))
    scale = BASIS_POINTS if WANTED_BASIS_POINTS.search(text) else next(filter(None, scales), None)
    if decimals := WANTED_DECIMALS.search(text):
        return Presentation(scale, int(decimals[1]) if decimals[1].isdigit() else COUNTS.get(decimals[1], 0))
    return Presentation(scale, 0 if WANTED_WHOLE.search(text) else None)
