"""Numbers that are said in words, as dictation writes them."""

import re
from collections.abc import Iterator

from assistant.language.words import Words

COUNTS = {word: n for n, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)}
TEENS = dict(zip("thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(), range(13, 20), strict=True))
TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True))
VALUES = COUNTS | TEENS | TENS | {"zero": 0, "oh": 0}
# A count over years that is a divisor, and no span of reports.
SPREADING = frozenset("spread spreading evenly straight amortize amortise depreciate".split())

DIGIT = f"(?:{'|'.join(list(COUNTS)[:9])})"
TWO_DIGITS = rf"(?:(?:{'|'.join(TENS)})(?: (?:- )?{DIGIT})?|ten|eleven|twelve|{'|'.join(TEENS)})\b"
SMALL = rf"(?:{TWO_DIGITS}|{DIGIT}\b)"
NUMBERS = re.compile(
    rf"\b(?:twenty (?:- )?(?P<year>(?!ten\b(?! [?.,]|$| [a-z])){TWO_DIGITS}|oh {DIGIT}\b)"
    rf"|two thousand (?:and )?(?P<long_year>{SMALL})(?! hundred)"
    rf"|(?P<whole>(?:(?:a|{DIGIT}) hundred(?: (?:and )?{SMALL})?|{SMALL}|zero))"
    rf"(?: point(?P<decimals>(?: (?:{DIGIT}|zero|oh))+)| (?P<half>and a half))?)(?!\S)"
)
MEASURED = re.compile(
    r" (?:%|percent|per cent|percentage|basis|bps|points|thousand|[mb]illion|trillion|dollars|pounds|euros|bucks|cents"
    r"|pence|times|x)(?!\S)"
)
A_PRONOUN = re.compile(r"\b(?:the|that|this|which|each|those|these|first|second|last|other) $")  # "that one times two"


def in_digits(words: Words) -> Iterator[tuple[range, str]]:
    """Each number's words, and its digits. A small count stays a word, as in "the two years", unless it measures."""
    text = " ".join(words)
    for found in NUMBERS.finditer(text):
        at = range(text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1)
        if year := found["year"] or found["long_year"]:
            yield at, str(2000 + _value(year))
        elif found[0] not in (*COUNTS, "zero") or _measures(text, found):
            decimals = "5" if found["half"] else "".join(str(VALUES[w]) for w in (found["decimals"] or "").split())
            yield at, f"{_value(found['whole'])}.{decimals}".rstrip(".")


def _measures(text: str, found: re.Match[str]) -> bool:
    return bool(MEASURED.match(text, found.end())) and not A_PRONOUN.search(text, 0, found.start())


def _value(said: str) -> int:
    hundreds, hundred, rest = said.rpartition("hundred")
    return 100 * VALUES.get(hundreds.strip(), 1) * bool(hundred) + sum(VALUES.get(word, 0) for word in rest.split())
