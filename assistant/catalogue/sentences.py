"""What a number in a sentence measures, found from the few ways in which reports phrase it."""

import re
from itertools import takewhile
from typing import NamedTuple

from assistant.language.words import Words, content_words, is_content, split_words
from index.meaning.periods import DATE, LENGTH
from index.report import Fact, Report

WORDS_BEFORE, WORDS_AFTER = 7, 4  # of a number: about what a table's row and column would hold
SENTENCE_BEFORE, SENTENCE_AFTER = 30, 14  # words; a figure's subject mostly comes before it
REACH_BEFORE, REACH_AFTER = 400, 200  # characters, which is room for those words
LONGEST_PHRASE = 12  # words, small ones included
SENTENCE_END = re.compile(r"(?<=[a-z)%\d]{2})\. (?=[A-Z])|[•▪●]")
PERIOD_WORDS = re.compile(
    r"\b(?:(?:as of|at|in|for|during|of|to|by) )?(?:the )?(?:(?:end|close) of )?(?:(?:fiscal|calendar|full) )?"
    r"(?:(?:years?|periods?) )?(?:end(?:ed|ing) )?@(?:[, ]+(?:and |or )?(?:of |end(?:ed|ing) )?(?:fiscal )?@)*"
)
HEDGES = frozenset("approximately about over nearly around more less than roughly a an the at least between $".split())
MOVING = frozenset(
    "increased decreased grew declined rose fell improved up down increase decrease reduction growth".split()
)
LINKING = MOVING - {"increase", "decrease", "reduction", "growth"} | frozenset(
    "was were is are be been totaled totalled totals amounted reached averaged represented represents accounted "
    "comprised remained stood".split()
)
ACTING = frozenset(
    "recorded recognized recognised incurred had has have paid received made reported generated includes included "
    "including expect expects expected anticipate estimate repurchased issued employed operated held declared used "
    "provided reflects reflecting resulting resulted related due driven offset compared".split()
)
SPEAKERS = frozenset("we company group there it they which that this these who i".split())
NAME = r"[A-Z][\w.&'’-]*(?: [A-Z][\w.&'’-]*){0,3}"
LIST = re.compile(rf"{NAME}(?:, {NAME})*,? and (?:the )?{NAME}")
PEOPLE = frozenset("people persons individuals associates staff".split())
NOT_COUNTED = frozenset("in at for as years year months days percentage basis times".split())
STOPS = LINKING | ACTING | SPEAKERS | set(",;:()@—") | {"with", "while", "respectively", "primarily", "or", "but"}


class Measured(NamedTuple):
    subject: Words  # small words included, so that it reads as a label
    following: Words
    is_change: bool  # "rose 5%", as against "rose to 5%"


def around(report: Report, fact: Fact) -> tuple[str, str]:
    """The sentence before a number, and after it."""
    text, (start, end) = report.passages[fact.block].text, fact.place
    before, after = text[max(0, start - REACH_BEFORE) : start], text[end : end + REACH_AFTER]
    return SENTENCE_END.split(before)[-1], SENTENCE_END.split(after)[0]


def neighbours(before: str, after: str) -> Words:
    """The two words on either side of a number; empty where the sentence has none."""
    return (*("", "", *split_words(before))[-2:], *(*split_words(after), "", "")[:2])


def prose_words(report: Report, fact: Fact) -> tuple[Words, Words, Words]:
    """The words that lead up to a number, those that follow it, and those of its sentence."""
    before, after = (tuple(w for w in content_words(side) if not w[0].isdigit()) for side in around(report, fact))
    return before[-WORDS_BEFORE:], after[:WORDS_AFTER], before[-SENTENCE_BEFORE:] + after[:SENTENCE_AFTER]


def measured(before: str, after: str, counted: bool) -> Measured:
    """`counted` is for a plain number, which is usually followed by what it counts."""
    lead, tail = list(_undated(before)), _undated(after)
    while lead and lead[-1] in HEDGES:
        lead.pop()
    following = _trimmed(tuple(takewhile(_continues, tail[:LONGEST_PHRASE])))
    last = [word for word in lead if word not in ("by", "of", ",")][-1:]
    is_change = not MOVING.isdisjoint([*last, *tail[:1]]) or (last == ["or"] and not MOVING.isdisjoint(lead[-9:]))
    if lead[-1:] in (["of"], ["totaling"], [":"]):
        subject = _phrase_ending(lead[:-1])
    elif tail[:1] in (("of",), ("in",), ("for",), ("on",)) and LINKING.isdisjoint(lead[-2:]):
        subject = following
    else:
        verb = max((at for at, word in enumerate(lead) if word in LINKING), default=len(lead))
        subject = _phrase_ending(lead[:verb])
    if following and (counted and tail[0] not in NOT_COUNTED or not subject):
        subject, following = following, subject
    if counted and subject[-1:] and subject[-1] in PEOPLE and any(word.startswith("employ") for word in lead[-4:]):
        subject = ("employees",)
    return Measured(subject, following, is_change or (subject[1:2] == ("in",) and subject[0] in MOVING))


def listed_names(sentence: str, count: int) -> list[Words]:
    """For "A, B and C ... 1, 2 and 3, respectively": the names, in order. Empty if there is no such list."""
    for found in LIST.finditer(sentence):
        names = re.split(r",? and |, ", found[0])
        if len(names) == count and not DATE.search(found[0].lower()):
            return [content_words(name) for name in names]
    return []


def _undated(text: str) -> Words:
    """Each date, with the words that introduce it, becomes "@"."""
    return split_words(PERIOD_WORDS.sub(" @ ", LENGTH.sub("@", DATE.sub("@", text.lower()))))


def _continues(word: str) -> bool:
    return word not in STOPS and not word[0].isdigit() and word not in "$£€."


def _phrase_ending(words: list[str]) -> Words:
    """The noun phrase at the end, past any date, aside or auxiliary verb."""
    text = re.sub(r"\( [^()]* \)|, (?:which|including|net of|excluding) .* ,", "", " ".join(words))
    words = text.split()
    while words and (words[-1] in LINKING | ACTING | {"@", ",", "to", "will", "also", "and"}):
        words.pop()
    return _trimmed(tuple(takewhile(_continues, words[: -LONGEST_PHRASE - 1 : -1]))[::-1])


def _trimmed(words: Words) -> Words:
    kept = [at for at, word in enumerate(words) if is_content(word) and word not in HEDGES | {"million", "billion"}]
    return words[kept[0] : kept[-1] + 1] if kept else ()
