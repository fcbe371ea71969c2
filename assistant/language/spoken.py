"""Numbers that are said in words, as dictation writes them."""

import re
from collections.abc import Iterator

from assistant.language.words import Words, positions_of

COUNTS = {word: n for n, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)}
TEENS = dict(zip("thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(), range(13, 20), strict=True))
TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True))
VALUES = COUNTS | TEENS | TENS | {"zero": 0, "oh": 0}
# A count over years that is a divisor, and no span of reports. An interest spread is no such thing.
SPREADING = re.compile(
    r"\b(?:spreading|evenly|straight|amorti[sz]e|depreciate|spread (?:it|that|this|the|them|out|[$£€\d]))"
    r"|(?:^|\b(?:if|is|was|were|be|when|and|that|it) )spread\b"
)

DIGIT = f"(?:{'|'.join(list(COUNTS)[:9])})"
TWO_DIGITS = rf"(?:(?:{'|'.join(TENS)})(?: (?:- )?{DIGIT})?|ten|eleven|twelve|{'|'.join(TEENS)})\b"
SMALL = rf"(?:{TWO_DIGITS}|{DIGIT}\b)"
HUNDREDS = rf"(?:a|{SMALL}) hundred(?: (?:and )?{SMALL})?"
DECIMALS = rf"(?: {TWO_DIGITS}|(?: (?:{DIGIT}|zero|oh))+)"
MEASURED = re.compile(
    r" (?:%|percent|per cent|percentage|basis|bps|points|thousand|[mb]illion|trillion|dollars|pounds|euros|bucks|cents"
    r"|pence|times|x)(?!\S)"
)
NUMBERS = re.compile(
    rf"\b(?:twenty (?:- )?(?P<year>(?!ten\b(?! [?.,]|$| [a-z])){TWO_DIGITS}|oh {DIGIT}\b)"
    rf"|two thousand (?:and )?(?P<long_year>{SMALL})(?! hundred)|nineteen (?P<old_year>(?=\w+ty){TWO_DIGITS})"
    rf"|point(?P<only_decimals>{DECIMALS})(?={MEASURED.pattern})"
    rf"|(?P<whole>(?:(?:{HUNDREDS}|{SMALL}) thousand )?{HUNDREDS}|{SMALL}|zero)"
    rf"(?: point(?P<decimals>{DECIMALS})| (?P<half>and a half))?)(?!\S)"
)
A_PRONOUN = re.compile(r"\b(?:the|that|this|which|each|those|these|first|second|last|other) $")  # "that one times two"


def in_digits(words: Words) -> Iterator[tuple[range, str]]:
    """Each number's words, and its digits. A small count stays a word, as in "the two years", unless it measures."""
    text = " ".join(words)
    for found in NUMBERS.finditer(text):
        at = positions_of(found)
        if year := found["year"] or found["long_year"] or found["old_year"]:
            yield at, str((1900 if found["old_year"] else 2000) + _value(year))
        elif found[0] not in (*COUNTS, "zero") or _measures(text, found):
            decimals = "5" if found["half"] else _digits(found["decimals"] or found["only_decimals"] or "")
            yield at, f"{_value(found['whole'] or 'zero')}.{decimals}".rstrip(".")


def _digits(said: str) -> str:
    """Of "two five" or "twenty five"."""
    words = said.split()
    return str(_value(said)) if words and words[0] in TENS else "".join(str(VALUES[word]) for word in words)


def _measures(text: str, found: re.Match[str]) -> bool:
    return bool(MEASURED.match(text, found.end())) and not A_PRONOUN.search(text, 0, found.start())


def _value(said: str) -> int:
    for word, size in (("thousand", 1000), ("hundred", 100)):
        many, found, rest = said.partition(word)
        if found:
            return size * (_value(many) or 1) + _value(rest)
    return sum(VALUES.get(word, 0) for word in said.split())
