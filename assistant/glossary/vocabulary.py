"""Which term a user means by a name typed in a definition."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rapidfuzz.distance import OSA

from assistant.glossary.normalise import FILLERS, plain, singular
from assistant.glossary.term import Term

Words = tuple[str, ...]

SHORTEST_TYPO = 5  # shorter words are one letter away from too many others
# Dropped only when the name is unknown with them: "net debt" is not "debt".
LEADING_QUALIFIERS = frozenset({"total", "unadjusted", "net", "reported", "gaap", "consolidated", "annual", "company"})
TRAILING_QUALIFIERS = frozenset({"net", "balance", "amount", "figure", "value", "expense", "line", "item", "ratio"})
POSSESSIVES = frozenset({"an", "its", "their", "our", "my"})


def name_words(name: str) -> Words:
    text = re.sub(r"\b(\w) ?[&/] ?(\w)\b", r"\1_\2", name)  # "G&A" and "A/R" are single words
    words = re.findall(r"[a-z0-9_]+|%", plain(text).replace("/", " to "))
    telling = [word for word in words if word not in FILLERS and word not in POSSESSIVES]
    return tuple(map(singular, words if words == ["a"] else telling))


class Vocabulary:
    def __init__(self, terms: Iterable[Term]) -> None:
        terms = sorted(terms, key=lambda term: term.user_defined)
        printed = [(label, term) for term in reversed(terms) for label in term.labels if ">" not in label]
        said = [(name, term) for term in terms for name in (term.name, *term.said)]
        self._keys = {name_words(name): term.key for name, term in printed + said}
        self._words = sorted({word for words in self._keys for word in words})
        self._acronyms = {word.lower() for name, _ in said for word in name.split() if word.isupper()}

    def exactly(self, name: str) -> str | None:
        return self._keys.get(name_words(name))

    def find(self, name: str) -> str | None:
        """The term's key, allowing for qualifiers and small typos."""
        return self._qualified(tuple(self._corrected(word) for word in name_words(name)))

    def _qualified(self, words: Words) -> str | None:
        if not words or words in self._keys:
            return self._keys.get(words)
        key = self._qualified(words[1:]) if words[0] in LEADING_QUALIFIERS else None
        return key or (self._qualified(words[:-1]) if words[-1] in TRAILING_QUALIFIERS else None)

    def _corrected(self, word: str) -> str:
        if len(word) < SHORTEST_TYPO or word in self._words:
            return word
        return next((known for known in self._words if self._is_typo(word, known)), word)

    def _is_typo(self, word: str, known: str) -> bool:
        if known in self._acronyms and sorted(word) != sorted(known):
            return False  # one letter more makes another measure, as in EBITDAR
        return word[0] == known[0] and OSA.distance(word, known) == 1


_vocabulary = lru_cache(maxsize=8)(Vocabulary)


def vocabulary_of(terms: Mapping[str, Term]) -> Vocabulary:
    return _vocabulary(tuple(terms.values()))
