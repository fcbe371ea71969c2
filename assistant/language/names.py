"""Finds known names, of glossary terms or of companies, among a question's words."""

from collections.abc import Iterable
from functools import lru_cache

from assistant.glossary import Glossary
from assistant.language.spelling import spell_out
from assistant.language.words import Words, is_content, split_words

SAME_WORDS = {"%": "percent", "percentage": "percent", "/": "to", "+": "and"}
SAME_WORDS |= {word: word for word in ("sales", "to", "and")}  # neither a plural nor too small to matter
SHORT_ACRONYM = 3  # letters; the last of "DPS" makes no plural
BREAKS = frozenset(".?;:")


def _telling(words: Words) -> list[tuple[int, str]]:
    """Small words and plurals do not change a name, except that "net of cash" is not "net cash"."""
    return [
        (at, "net of" if words[at : at + 2] == ("net", "of") else SAME_WORDS.get(word) or _singular(word))
        for at, word in enumerate(words)
        if is_content(word) or word in SAME_WORDS or word in BREAKS
    ]


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > SHORT_ACRONYM else word


class Names:
    def __init__(self, names: Iterable[tuple[str, str]], shorthand: bool = True) -> None:
        """From (name, key) pairs. Of two that are spelled alike, the later wins.

        Without `shorthand` the names are looked for as typed: a company's "Inc" is not income.
        """
        spell = spell_out if shorthand else tuple
        self._keys = {tuple(word for _, word in _telling(spell(split_words(name)))): key for name, key in names}
        self._longest = max(map(len, self._keys), default=0)

    def find(self, words: Words) -> Words:
        """For each word, the key of the longest name that covers it, or ""."""
        telling = _telling(words)
        keys = [""] * len(words)
        for length in range(min(self._longest, len(telling)), 0, -1):
            for start in range(len(telling) - length + 1):
                run = telling[start : start + length]
                key = self._keys.get(tuple(word for _, word in run))
                if key and not any(keys[at] for at, _ in run):
                    first, last = run[0][0], run[-1][0]
                    keys[first : last + 1] = [key] * (last + 1 - first)
        return tuple(keys)


@lru_cache(maxsize=32)
def term_names(glossary: Glossary) -> Names:
    terms = sorted(glossary.terms.values(), key=lambda term: term.user_defined)
    return Names((name, term.key) for term in terms for name in (term.name, *term.said))
