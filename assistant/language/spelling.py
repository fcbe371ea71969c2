"""Undoes shorthand and typos, so that search, the glossary and the model all see the report's own words."""

import re
import tomllib
from collections import Counter
from collections.abc import Container, Iterable
from functools import cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.language.words import Words, split_words, stem

SHORTEST_TYPO = 4  # shorter words are one letter away from too many others
LONG_WORD = 9  # from here on two slips are still unmistakable
ACRONYM_WORDS = range(3, 6)
SURE_START = 7  # letters; in a shorter word, another first letter makes another word
NEGATING = re.compile(r"^(?:un|non)")
INFLECTION = re.compile(r"(?:ers?|ees?|ed|ing|ly|ies)$")
SHORTEST_ROOT = 4
# Words of the trade that the base model's vocabulary lacks, and that lie a slip or two from a commoner word.
TRADE_WORDS = frozenset(
    "attrition taxman lifo fifo repo repos apac emea franc francs treasuries flotation makeover tranche accretive "
    "dilutive payback writeback clawback markdown markdowns shrinkage covenant covenants float capex opex".split()
)
# Shorthand whose meaning hangs on the word before or after it.
BY_NEIGHBOUR = {
    "comp": ("comparable", "sales online store us domestic international reported", "sales store stores growth"),
    "vol": ("volatility", "implied expected what stock", "assumption assumed input"),
    "q": ("quarter", "this the that same latest last ago prior previous year yr per each", ""),
}


@cache
def _shorthand(table: str) -> dict[str, Words]:
    listed = tomllib.loads(files(__package__).joinpath("abbreviations.toml").read_text("utf-8"))
    return {short: split_words(long) for short, long in listed[table].items()}


def abbreviations() -> dict[str, Words]:
    return _shorthand("always")


@cache
def jargon() -> frozenset[str]:
    """Words such as "CAGR", which people use in questions though no report or dictionary has them."""
    wordings = files("assistant.training").joinpath("wordings.toml").read_text("utf-8")
    return frozenset((*re.findall(r"[a-z]+", wordings.lower()), *abbreviations()))


def spell_out(words: Words, preceding: str = "", following: str = "") -> Words:
    around = zip((preceding, *words), words, (*words[1:], following), strict=False)
    return tuple(long for before, word, after in around for long in _long_form(before, word, after))


def _long_form(before: str, word: str, after: str) -> Words:
    """The "st" of "1st" stays, and so does the "Q" of "Q1"."""
    if (word == "st" and before.isdigit()) or (word == "q" and after.isdigit()):
        return (word,)
    if word in BY_NEIGHBOUR:
        long, befores, afters = BY_NEIGHBOUR[word]
        if before in befores.split() or after in afters.split():
            return (long,)
    return abbreviations().get(word, (word,))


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
        if not word.isalpha() or word in self._known:
            return (word,)
        if long := _shorthand("unless_printed").get(word):
            return long
        if word in self._english or word in jargon() or word in TRADE_WORDS:
            return (word,)
        if word in self._acronyms:
            return self._acronyms[word]
        if len(word) < SHORTEST_TYPO:
            return (word,)
        slips = 2 if len(word) >= LONG_WORD else 1
        nearest = process.extract(word, self._commonest_first, scorer=OSA.distance, score_cutoff=slips)
        if nearest:
            return (next((near for near, _, _ in nearest if self._is_a_slip(word, near)), word),)
        return (next((known for known in self._commonest_first if known.startswith(word)), word),)

    def _is_a_slip(self, word: str, near: str) -> bool:
        """Whether the word is `near` mistyped, and not another word that looks like it."""
        if sorted(word) == sorted(near) or word.replace("is", "iz") == near.replace("is", "iz"):
            return True
        if len(word) == SHORTEST_TYPO:
            return len(near) > len(word) and near[0] == word[0]  # any other slip makes another acronym
        positive = NEGATING.sub("", word)
        if positive != word and self._is_a_word(positive):
            return NEGATING.sub("", near) == positive and near != positive
        if self._is_a_word(word):
            return stem(word) == stem(near)
        return word[0] == near[0] or (len(word) >= SURE_START and OSA.distance(word, near) == 1)

    def _is_a_word(self, word: str) -> bool:
        root = INFLECTION.sub("", word)
        forms = (word, *((root, root + "e", root + "y") if root != word and len(root) >= SHORTEST_ROOT else ()))
        return any(form in self._english or form in self._known for form in forms)
