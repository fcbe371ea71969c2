"""What a number in a sentence measures, found from the few ways in which reports phrase it."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from assistant.language.words import Words, content_words, is_content, split_words
from index.gists import SENTENCE_END
from index.meaning.periods import DATE, LENGTH
from index.report import Fact, Report

WORDS_BEFORE, WORDS_AFTER = 7, 4  # of a number: about what a table's row and column would hold
SENTENCE_BEFORE, SENTENCE_AFTER = 30, 14  # words; a figure's subject mostly comes before it
REACH_BEFORE, REACH_AFTER = 400, 200  # characters, which is room for those words
LONGEST_PHRASE = 12  # words, small ones included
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
    "comprised remained stood increasing decreasing rising falling growing amounting totalling".split()
)
ACTING = frozenset(
    "recorded recognized recognised incurred had has have paid received made reported generated includes included "
    "including expect expects expected anticipate estimate repurchased issued employed operated held declared used "
    "provided reflects reflecting resulting resulted related due driven offset compared representing consisted "
    "consists operates maintain".split()
)
SPEAKERS = frozenset("we company group there it they which that this these who whom i you".split())
POSSESSING = frozenset("had has have includes included including consisted consists representing compared due".split())
PARTICIPLES = frozenset("paid used provided received held generated issued incurred recognized recognised".split())
IRREGULAR = frozenset("repaid sold spent bought drawn".split())
PREPOSITIONS = frozenset("for from in by to on under".split())
DANGLING = frozenset(
    "million billion under associated relating within using through connection also then will next not".split()
)
EMPTY = frozenset("together all each result aggregate addition however shall would may such both".split())
AMOUNT = r"(?:[A-Z]{0,3}[$£€] ?\(?\d[\d,.]*\)?(?: ?(?:thousand|[mb]illion|m|bn)\b)?|\d[\d.]* ?(?:%|percent|per cent))"
ASIDE = r" ?\([^()]*\d[^()]*\)"
LIST_BEFORE = re.compile(rf"(?:{AMOUNT}(?:{ASIDE})? ?(?:, ?|,? and |,? or ))+$|{AMOUNT} ?\((?:approximately |or )?$")
LIST_AFTER = re.compile(rf"^(?:{ASIDE})?(?: ?(?:, ?|,? and ){AMOUNT}(?:{ASIDE})?)*(?: ?, respectively ?,?)?")
OWN_SUBJECT = re.compile(r" (?:of|to|for|in|on) (?!\d|fiscal|the (?:year|quarter))")
COUPON = re.compile(r"\d[\d.]* ?% (?=(?:[A-Za-z]+ ){0,3}(?:[Nn]otes?|[Bb]onds?|[Dd]ebentures?)\b)")
STATED_AMOUNT = re.compile(r" of [$£€] [\d.,]+(?: [mb]illion)?(?: @)?(?: , which)?$")  # "sales of $5m rose"
LIST_REACH = 120  # characters, which is room for five amounts
VERB_REACH = 3  # words; with more after a verb, the sentence has gone on to another subject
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
    before, after = _outside_list(before, after)
    lead, tail = list(_undated(before)), _undated(COUPON.sub("", after))
    article = lead[-1:] in (["a"], ["an"], ["the"])  # "a $5 million charge"
    while lead and lead[-1] in HEDGES:
        lead.pop()
    following = _phrase_starting(tail)
    last = [word for word in lead if word not in ("by", "of", ",")][-1:]
    is_change = not MOVING.isdisjoint([*last, *tail[:1]]) or (last == ["or"] and not MOVING.isdisjoint(lead[-9:]))
    is_named_after = tail[:1] in (("of",), ("in",), ("for",), ("on",)) and LINKING.isdisjoint(lead[-2:])
    if lead[-1:] in (["of"], ["totaling"], [":"]):
        subject = _phrase_ending(lead[:-1])
        if subject[-1:] and subject[-1] in MOVING and tail[:1] == ("in",) and following:
            subject = following = (*subject, "in", *following)
    elif (article and following and following[0] == tail[0]) or is_named_after:
        subject = following
    else:
        subject = _subject_of_verb(lead)
    subject, following = (() if _says_nothing(words) else words for words in (subject, following))
    if not subject and tail[:1] in (("to",), ("from",)) and lead and _is_verb(lead[-1]):
        following = ()  # it names the other party, and the verb says more
    if following and (counted and tail[0] not in NOT_COUNTED or not subject):
        subject, following = following, subject
    if counted and subject[-1:] and subject[-1] in PEOPLE and any(word.startswith("employ") for word in lead[-4:]):
        subject = ("employees",)
    subject = subject or _named_by_verb(lead, tail, "number" if counted else "amount")
    return Measured(subject, following, is_change or (subject[1:2] == ("in",) and subject[0] in MOVING))


def _outside_list(before: str, after: str) -> tuple[str, str]:
    """The words on either side of the list that a number is in, which serve all its members."""
    lead, rest = before[:-LIST_REACH] + LIST_BEFORE.sub("", before[-LIST_REACH:]), LIST_AFTER.sub("", after)
    # "Sales of $5m and $3m of other income" is no list.
    is_named_twice = lead.endswith((" of ", " was ", " were ")) and OWN_SUBJECT.match(rest)
    return (before, after) if is_named_twice and "respectively" not in after else (lead, rest)


def _subject_of_verb(lead: list[str]) -> Words:
    verb = max((at for at, word in enumerate(lead) if word in LINKING), default=None)
    near = _phrase_ending(lead)
    is_named = len(near) > 1 and not _is_verb(near[0])
    if verb is None or (
        sum(word.isalpha() and is_content(word) for word in lead[verb + 1 :]) > VERB_REACH and is_named
    ):
        return near
    return _phrase_ending(lead[:verb], whole_clause=True)


def _says_nothing(words: Words) -> bool:
    """Verbs and adverbs alone, such as "subsequently repaid"."""
    return all(not is_content(word) or word in EMPTY or _is_verb(word) or word.endswith("ly") for word in words)


def _is_verb(word: str) -> bool:
    return word in ACTING or word in IRREGULAR or (word.endswith("ed") and not word.endswith("eed"))


def _named_by_verb(lead: list[str], tail: Words, noun: str) -> Words:
    """ "We contributed $5m to the venture" and "$5m was paid to agents" name no thing, only what was done."""
    rest = tuple(dropwhile(lambda word: word in LINKING | {"@", ",", "has", "had", "will"}, tail))
    verbs = [word for word in (*rest[:1], *lead[:-3:-1]) if _is_verb(word) and word not in LINKING | POSSESSING]
    rest = rest[1:] if verbs and rest[:1] == (verbs[0],) else rest
    phrase = _phrase_starting(rest)
    link = rest[: rest.index(phrase[0])] if phrase and rest[0] in PREPOSITIONS else ()
    return (noun, *verbs[:1], *link, *phrase) if verbs or link else phrase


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


def _phrase_starting(words: Words) -> Words:
    if words[:2] == ("in", "connection"):
        return ()
    going_on = (
        at
        for at in range(min(len(words), LONGEST_PHRASE))
        if not _continues(words[at]) and not _is_adjective(words, at)
    )
    return _trimmed(words[: next(going_on, LONGEST_PHRASE)])


def _phrase_ending(lead: list[str], whole_clause: bool = False) -> Words:
    """The noun phrase at the end, past any date, aside or auxiliary verb. A clause's subject is named at its start."""
    text = re.sub(r"\( [^()]* \)|, (?:which|including|net of|excluding) .* ,", "", " ".join(lead))
    text = re.sub(r"(?<=property) ,(?= plant)|(?<=plant) ,|(?<=selling) ,(?= general)|(?<=general) ,", "", text)
    if whole_clause:
        text = re.sub(r"(?<=[a-z]) , [^,]+ ,$", "", STATED_AMOUNT.sub("", text))
    words = text.split()
    while words and (words[-1] in LINKING | ACTING | {"@", ",", "to", "will", "also", "and", "primarily"}):
        words.pop()
    start = len(words)
    while start and (_continues(words[start - 1]) or _describes(words, start - 1, whole_clause)):
        start -= 1
    phrase = _trimmed(tuple(words[start:]))
    return _trimmed(phrase[:LONGEST_PHRASE] if whole_clause else phrase[-LONGEST_PHRASE:])


def _is_adjective(words: Sequence[str], at: int) -> bool:
    return words[at] in ("expected", "reported") and at > 0 and words[at - 1] in ("for", "of", "the")


def _describes(words: list[str], at: int, whole_clause: bool) -> bool:
    """A participle within a noun phrase, as in "cash paid for taxes"."""
    if not 0 < at < len(words) - 1 or words[at] not in ACTING:
        return False
    after_noun = is_content(words[at - 1]) and _continues(words[at - 1])
    fits = words[at] in PARTICIPLES or (whole_clause and words[at] in ("related", "including"))
    return _is_adjective(words, at) or (fits and after_noun and (words[at + 1] in PREPOSITIONS or whole_clause))


def _trimmed(words: Words) -> Words:
    kept = [at for at, word in enumerate(words) if is_content(word) and word not in HEDGES | DANGLING]
    return words[kept[0] : kept[-1] + 1] if kept else ()
