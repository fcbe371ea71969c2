"""Undoes shorthand and typos, so that search, the glossary and the model all see the report's own words."""

import re
import tomllib
from collections import Counter
from collections.abc import Container, Iterable
from functools import cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.language.words import Words, split_words

SHORTEST_TYPO = 4  # shorter words are one letter away from too many others
LONG_WORD = 9  # from here on two slips are still unmistakable
ACRONYM_WORDS = range(3, 6)


@cache
def abbreviations() -> dict[str, Words]:
    listed = tomllib.loads(files(__package__).joinpath("abbreviations.toml").read_text("utf-8"))
    return {short: split_words(long) for short, long in listed.items()}


@cache
def jargon() -> frozenset[str]:
    """Words such as "CAGR", which people use in questions though no report or dictionary has them."""
    wordings = files("assistant.training").joinpath("wordings.toml").read_text("utf-8")
    return frozenset((*re.findall(r"[a-z]+", wordings.lower()), *abbreviations()))


def spell_out(words: Words, preceding: str = "") -> Words:
    """The "st" of "1st" stays."""
    return tuple(
        long
        for before, word in zip((preceding, *words), words, strict=False)
        for long in ((word,) if word == "st" and before.isdigit() else abbreviations().get(word, (word,)))
    )


class Speller:
    def __init__(self, labels: Iterable[Words], text: str, english: Container[str]) -> None:
        labels = set(labels)
        counts = Counter(word for label in labels for word in label if word.isalpha())
        counts.update(re.findall(r"[^\W\d_]+", text.lower()))
        self._known, self._english = counts, english
        self._commonest_first = sorted(counts, key=lambda word: (-counts[word], word))
        self._acronyms = {
            "".join(w[0] for w in label): label for label in sorted(labels) if len(label) in ACRONYM_WORDS
        }

    def correct(self, word: str) -> Words:
        if not word.isalpha() or word in self._known or word in self._english or word in jargon():
            return (word,)
        if word in self._acronyms:
            return self._acronyms[word]
        if len(word) < SHORTEST_TYPO:
            return (word,)
        slips = 2 if len(word) >= LONG_WORD else 1
        near = process.extractOne(word, self._commonest_first, scorer=OSA.distance, score_cutoff=slips)
        if near and word.endswith(near[0]) and len(word) <= SHORTEST_TYPO:
            return (word,)  # a letter before an acronym makes another acronym
        return (near[0] if near else next((w for w in self._commonest_first if w.startswith(word)), word),)
