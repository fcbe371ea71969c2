"""Words as they are compared between questions and labels."""

import re
import unicodedata
from functools import lru_cache

Words = tuple[str, ...]

WORD = re.compile(r"[^\W\d_]+(?:&[^\W\d_]+)*|\d+(?:[.,]\d+)*|\S")
ENDING = re.compile(r"(?<=...)(ies|ian|ing|ese|ed|es|s|e|a|y)$")
STEM_LETTERS = 6
STOP = frozenset(
    (
        "the of in a an and to for was what is were as at on by that this it its s are be been has have had with from "
        "or our we their they which do did does how"
    ).split()
)
# One spelling for what reports and analysts write in several ways.
RESPELLINGS = (
    (re.compile(r"\bu\. ?s\b\.?(a\b\.?)?|\bunited states\b|\busa\b"), "us"),
    (re.compile(r"\bu\.k\b\.?|\bunited kingdom\b"), "uk"),
    (re.compile(r"\bnon[- ](?=[a-z])"), "non"),
    (re.compile(r"\by/e\b"), "year ended"),
    (re.compile(r" & "), " and "),
    (re.compile(r"(?<!\d)(?<!\d )% margin\b"), "margin"),
    (re.compile(r"(?<=[a-z])['’]s\b"), ""),
)


@lru_cache(maxsize=100_000)
def split_words(text: str) -> Words:
    text = unicodedata.normalize("NFKC", text).lower()
    for spelling, usual in RESPELLINGS:
        text = spelling.sub(usual, text)
    return tuple(WORD.findall(text))


def positions_of(found: re.Match[str]) -> range:
    """Of the words that a match covers, in words joined by spaces."""
    return range(found.string.count(" ", 0, found.start()), found.string.count(" ", 0, found.end()) + 1)


def is_content(word: str) -> bool:
    return word[0].isalnum() and word not in STOP


def content_words(text: str) -> Words:
    return tuple(filter(is_content, split_words(text)))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    if len(word) < 4 or word[0].isdigit():
        return word
    return ENDING.sub("", word).rstrip("s")[:STEM_LETTERS] or word


def stems(text: str) -> Words:
    return tuple(map(stem, content_words(text)))
