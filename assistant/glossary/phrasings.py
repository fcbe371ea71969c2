"""The ways in which a definition is phrased, and where its name and formula lie in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from assistant.glossary.english import OPERATOR, YEAR


class Cue(Enum):
    """How surely the phrasing announces a definition."""

    EXPLICIT = auto()  # "X is defined as ..."
    EQUATION = auto()  # "X = ..."
    LIKELY = auto()  # "where X is ...": only with an operator
    POSSIBLE = auto()  # "X (A - B)", "X is A - B": only for a known X, and a formula that can be read


@dataclass(frozen=True, slots=True)
class Phrasing:
    """A stretch of text that may be a definition."""

    cue: Cue
    name: str
    formula: str
    start: int
    formula_start: int
    end: int
    request: str = ""  # what it also asks, as "Calculate X as ..." does


SENTENCE = r"(?:^|(?<=[.?!;:]\s)|(?<=\n))(?:[-•] )?"
LEAD = (
    r"(?:(?:and|also|now|ok|okay|please|note that|note|here|assume that|assume|assuming|if|given|let's|lets|let|we|i"
    r"|from now on|for this question|for these purposes),? ){0,4}"
)
CLAUSE = (
    rf"(?:{SENTENCE}|,\s+|\s+(?=(?:and|where|with|if|given|assuming|using) )|\s*\(){LEAD}(?:(?:where|with|using) )?"
)
NAME = r"(?P<name>[\w\"“'][\w &%/'’\"“”-]{0,70}?(?: \([\w &/-]{1,40}\))?)"
WORKED_OUT = r"(?:calculated|computed|measured|derived|taken|given)"
AS = r"(?:as|by)(?: follows)?\b:?"
PHRASINGS = [
    (cue, re.compile(pattern + r"\s*", re.IGNORECASE))
    for cue, pattern in (
        (Cue.EXPLICIT, rf"{CLAUSE}{NAME},? (?:here )?(?:is|are|should be|will be) (?:here )?defined (?:here )?{AS}"),
        (Cue.EXPLICIT, rf"{CLAUSE}(?:re)?defin(?:e|ing):? {NAME}(?: as\b:?| to be\b|\s*[=:])"),
        (Cue.LIKELY, rf"{CLAUSE}(?:the |my |our )?(?:definition|formula) (?:of|for) {NAME}(?: is\b:?|\s*[:=])"),
        (Cue.LIKELY, rf"{CLAUSE}{NAME} (?:is|are|should be|can be) {WORKED_OUT} {AS}"),
        (Cue.LIKELY, rf"{CLAUSE}(?P<verb>calculate|compute|work out) {NAME} (?:as\b:?|using\b|=)"),
        (Cue.LIKELY, rf"{CLAUSE}(?:treat|take|measure|treating|taking|calculating) {NAME} (?:as|to be|to mean)\b:?"),
        (Cue.EQUATION, rf"{CLAUSE}by {NAME},? (?:i|we) mean\b"),
        (Cue.EQUATION, rf"{CLAUSE}(?:use )?{NAME}\s*:?=(?!=)"),
        (Cue.LIKELY, rf"{CLAUSE}for {NAME},? use\b"),
        (Cue.LIKELY, rf"{CLAUSE}{NAME} (?:is equal to|equals|means)\b:?"),
        (Cue.LIKELY, rf"(?:^|,?\s+)(?:where|with|and|assume|assuming)(?: that)? {NAME} (?:is|are|being)\b"),
        # These follow the name within a question.
        (Cue.EXPLICIT, rf"(?:,\s*|\s*\(|(?<=[.?])\s+)(?:(?:which is )?defined|which (?:i|we) define) {AS}"),
        (Cue.LIKELY, rf"(?:,\s*|\s*\(|\s+)(?:i\.e\.?|ie\b|meaning\b|(?:defined|{WORKED_OUT}) {AS}|formula:)[,:]?"),
        (Cue.LIKELY, r"(?:,\s*|\s*\()(?:that is|which is|namely)\b,?"),
        (Cue.POSSIBLE, rf"{CLAUSE}{NAME} (?:is|are)\b:?"),
        (Cue.POSSIBLE, r"(?<!\buse)(?<!\busing)\s\(=?"),
    )
]
USE_FOR = re.compile(rf"{CLAUSE}(?:use|using) (?P<formula>[^?;\n]{{3,400}}) (?:for|as) {NAME}(?=[.,?!;]|$)", re.I)

ASKING = r"what|whats|how|which|why|when|who|is|was|were|did|does|do|can|could|calculate|compute|give|show|tell|find"
FORMULA_END = re.compile(
    r"[.?!;](?=\s|$)|\n"
    rf"|(?:,| and| then)+ (?=(?:{ASKING}|round\w*|answer|please|define|use|using|in (?:usd|millions|billions))\b)"
    r"|,? (?=where )|(?:,| and)+ (?=(?:(?! and )[\w &-]){1,40}(?:=| is | are ))",
    re.IGNORECASE,
)
# In a question, the name is what is left after the words that ask for it and before those that place it.
BEFORE_NAME = re.compile(
    rf"(?i)^.*(?:\b(?:{ASKING}|me|about|the|its|their|our|my|an?|average|(?:change|growth|trend) (?:in|of)|q[1-4])"
    rf"(?![\w&/-])|\w['’]s\b|{YEAR}|[.?!;:,] )\s*"
)
AFTER_NAME = re.compile(rf"(?i:\s(?:in|for|at|as of|during|from|between) (?:q[1-4] )?{YEAR}).*|\s(?:for|of|at) [A-Z].*")
ABOUT_WORDING = re.compile(r"(?i)\s*(?:is|are|was|were|why|which|how(?! much))\b")  # "Is FCF defined as ...?"
PRONOUNS = re.compile(r"(?i)it|this|that|which|(?:the|this|that) (?:ratio|metric|measure|formula)|formula|definition")
NO_NAME = re.compile(
    rf"(?i)\b(?:{ASKING}|where|they|you|there|not|if)\b|\b(?:of|in|to|by|and)$|^(?:change|growth) (?:in|of) "
    r"|^(?:answer|result|change|growth|growth rate|difference|total|sum|average|ratio|percentage|question|number)$"
)


def phrasings(text: str) -> Iterator[Phrasing]:
    """Every reading, the surest phrasings first. They may overlap."""
    for cue, pattern in PHRASINGS:
        at = 0
        while match := pattern.search(text, at):
            at = match.start() + 1
            if name := _name(text, match):
                end = _formula_end(text, match.end())
                verb = match.groupdict().get("verb")
                request = f"{verb} {match['name']}" if verb else ""
                yield Phrasing(cue, name, text[match.end() : end], match.start(), match.end(), end, request)
    for match in USE_FOR.finditer(text):
        if name := _name(text, match):
            yield Phrasing(Cue.LIKELY, name, match["formula"], match.start(), match.start("formula"), match.end())


def _name(text: str, match: re.Match[str]) -> str:
    name = match.groupdict().get("name")
    if name is None or PRONOUNS.fullmatch(name):
        before = re.split(r"[.?!;]\s", text[: match.start()].rstrip(" .?!\n"))[-1]
        if name is None and ABOUT_WORDING.match(before) and text[match.start()] == " " and "(" not in match[0]:
            return ""
        name = BEFORE_NAME.sub("", AFTER_NAME.sub("", before))
    name = re.sub(rf"(?i)^(?:the|an?|my|our) |(?:\b(?:in|for) )?{YEAR}|[\"“”]", "", name).strip(" '")
    calculation = len(name) > 1 and OPERATOR.search(name.lower()) and not re.search(r"(?i)\bless\b", name)
    return "" if calculation or NO_NAME.search(name) or not re.search(r"[^\W\d]", name) else name


def _formula_end(text: str, start: int) -> int:
    """At the end of the clause, or at a closing bracket that was opened before the formula."""
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "([") - (text[at] in ")]")
        if depth < 0 or (depth == 0 and FORMULA_END.match(text, at)):
            return at
    return len(text)
