"""The companies of a library, and which of them a question names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from assistant.catalogue.companies import by_company, everyday_words, full_names, short_names
from assistant.glossary import load_glossary
from assistant.language.names import Names
from assistant.language.spelling import jargon
from assistant.language.words import Words, content_words, split_words
from index.store import Entry


class Mention(NamedTuple):
    words: Words
    companies: tuple[str, ...]  # several where they share the name
    in_full: bool


class Directory:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.filings = by_company(entries)
        self.company_of = {entry.id: company for company, own in self.filings.items() for entry in own}
        self.latest_year = max((each.profile.period.fiscal_year for each in entries if each.profile.period), default=0)

    def mentions(self, text: str) -> Iterator[Mention]:
        """Every run of words that is spelled like a company's name."""
        words, (in_full, shortened) = split_words(text), self._owners
        for key, run in groupby(zip(self.names.find(words), words, strict=True), lambda found: found[0]):
            if key:
                yield Mention(tuple(word for _, word in run), tuple(in_full.get(key) or shortened[key]), key in in_full)

    @cached_property
    def names(self) -> Names:
        return Names(((alias, _key(alias)) for aliases in self._aliases for alias, _ in aliases), shorthand=False)

    @cached_property
    def _aliases(self) -> tuple[list[tuple[str, str]], ...]:
        """Full names, and then short ones."""
        companies, glossary, alone = self.filings.items(), load_glossary(), len(self.filings) == 1
        return (
            [(alias, name) for name, own in companies for alias in full_names(name, own)],
            [(alias, name) for name, own in companies for alias in short_names(name, own, glossary, alone)],
        )

    @cached_property
    def _owners(self) -> list[dict[str, dict[str, None]]]:
        owners: list[dict[str, dict[str, None]]] = [defaultdict(dict) for _ in self._aliases]
        for aliases, found in zip(self._aliases, owners, strict=True):
            for alias, name in aliases:
                found[_key(alias)][name] = None
        return owners


@lru_cache(maxsize=32)
def directory_of(entries: tuple[Entry, ...]) -> Directory:
    return Directory(entries)


def is_meant(mention: Mention, text: str) -> bool:
    """Among many companies, some are called "Gap" or "NOW". An ordinary word must be typed as a name to be one."""
    from assistant.models.lexicon import shared_lexicon

    word, *more = mention.words
    typed = re.findall(rf"(?<!\w)({re.escape(word)})(['’]s)?(?!\w)", text, re.IGNORECASE)
    capital = not text.isupper() and any(spelling[0].isupper() for spelling, _ in typed)
    of_questions = word in jargon() or word in everyday_words(load_glossary())
    if more:
        return mention.in_full or capital or not all(each in shared_lexicon() for each in mention.words)
    if mention.in_full:
        return capital or not of_questions or any(owns for _, owns in typed)
    return not of_questions and (capital or word not in shared_lexicon() or any(owns for _, owns in typed))


def _key(alias: str) -> str:
    return " ".join(word.removesuffix("s") for word in content_words(alias))
