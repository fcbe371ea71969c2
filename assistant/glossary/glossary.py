"""The terms in force: those that ship, and the user's over them."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from assistant.glossary.formula import Formula, in_words
from assistant.glossary.labels import Recogniser
from assistant.glossary.term import Term
from index.report import Statement


class Glossary:
    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms: Mapping[str, Term] = MappingProxyType({term.key: term for term in terms})

    def with_terms(self, terms: Iterable[Term]) -> "Glossary":
        """A glossary in which these terms replace those of the same key."""
        added = tuple(terms)
        return Glossary((*self.terms.values(), *added)) if added else self

    def in_words(self, formula: Formula) -> str:
        return in_words(formula, lambda key: self.terms[key].name)

    def recognise(
        self, row: str, section: str = "", unit: str = "", statement: Statement | None = None
    ) -> tuple[str, int] | None:
        """The key of the term that a printed label is, and the label's rank among that term's (0 is best)."""
        return self._recogniser.recognise(row, section, unit, statement)

    def read_definitions(self, question: str) -> tuple[str, tuple[Term, ...]]:
        """The question without the definitions that it gives (empty if it held nothing else), and their terms."""
        from assistant.glossary.definitions import read_definitions  # with lark, slower to import than all the rest

        return read_definitions(question, self.terms)

    def define(self, name: str, formula: str) -> Term:
        """A term from a formula in English or symbols. It takes effect through `with_terms`."""
        from assistant.glossary.user_terms import user_term

        return user_term(name, formula, self.terms)

    @cached_property
    def _recogniser(self) -> Recogniser:
        return _recogniser_of(tuple(term for term in self.terms.values() if term.labels))


_recogniser_of = lru_cache(maxsize=8)(Recogniser)


def _read_terms(file: str, metric: bool) -> Iterator[Term]:
    for key, entry in tomllib.loads((Path(__file__).parent / file).read_text(encoding="utf-8")).items():
        fields: dict[str, Any] = {
            field: tuple(value) if isinstance(value, list) else value for field, value in entry.items()
        }
        yield Term(key, written=fields.pop("formulas", ()), metric=metric, **fields)


@cache
def standard_glossary() -> Glossary:
    return Glossary((*_read_terms("items.toml", metric=False), *_read_terms("metrics.toml", metric=True)))
