"""Which term a printed label is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from assistant.glossary.normalise import TRAILING_NET, label_words
from assistant.glossary.term import Term
from index.report import NUMBER, PER_SHARE, RATIO, SHARES, Statement

Key = tuple[frozenset[str], ...]

LONGEST_LABEL = 400  # characters; only share capital rows come near it, and their tails are dropped
NOT_AS_REPORTED = re.compile(r"\b(adjusted|non gaap|non ifrs|pro forma|underlying|discontinued|held sale)\b")
# Under these, "Inventories" is a movement and not the balance, whichever table it is in.
MOVEMENTS = re.compile(r"\b(change|increase|decrease|movement)\b.*\b(asset|liability|working capital)\b|ing activity\b")


@dataclass(frozen=True, slots=True)
class _Label:
    term: Term
    rank: int
    section: frozenset[str]  # words that the row's section must hold

    @property
    def precedence(self) -> tuple[int, bool]:
        """The most particular section first. A bare "Noncontrolling interests" is the balance."""
        return -sum(map(len, self.section)), self.term.statement != "balance"


class Recogniser:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._labels: dict[Key, list[_Label]] = defaultdict(list)
        listed = {_key(label_words(label)) for term in terms for label in term.labels if ">" not in label}
        for term in terms:
            for rank, (section, key) in enumerate(dict.fromkeys(_spellings(term, listed))):
                self._labels[key].append(_Label(term, rank, section))
        for labels in self._labels.values():
            labels.sort(key=lambda label: label.precedence)
        self.recognise = lru_cache(maxsize=1 << 16)(self._recognise)

    def _recognise(self, row: str, section: str, unit: str, statement: Statement | None) -> tuple[str, int] | None:
        headings = [label_words(heading) for heading in section[-LONGEST_LABEL:].split(">")]
        words = label_words(row[:LONGEST_LABEL])
        if words == ("total",):
            words += headings[-1]
        context = [word for heading in headings for word in heading]
        for label in self._labels.get(_key(words), ()):
            term = label.term
            if label.section.issubset(context) and _fits_unit(term, unit) and _fits_place(term, context, statement):
                return term.key, label.rank
        return None


def _key(words: Sequence[str]) -> Key:
    """Word order is free ("Diluted EPS", "EPS, diluted"), except across "to" ("Debt to equity")."""
    return tuple(frozenset(part.split()) for part in " ".join(words).split(" to "))


def _spellings(term: Term, listed: set[Key]) -> Iterator[tuple[frozenset[str], Key]]:
    """Each label, after its forms with "Total" and ", net": where both are printed, those are the term."""
    for label in term.labels:
        heading, _, row = label.rpartition(">")
        section, words = frozenset(label_words(heading)), label_words(row)
        ending = "attributable" if term.unit == "per_share" else TRAILING_NET
        for variant in (("total", *words, ending), (*words, ending), ("total", *words)):
            if section or _key(variant) not in listed:
                yield section, _key(variant)
        yield section, _key(words)


def _fits_unit(term: Term, unit: str) -> bool:
    if unit in ("", NUMBER):
        return True
    if unit in (RATIO, SHARES):
        return term.unit == unit or (unit == RATIO and term.unit == "times")
    return term.unit == ("per_share" if unit.endswith(PER_SHARE) else "money")


def _fits_place(term: Term, context: Sequence[str], statement: Statement | None) -> bool:
    section = " ".join(context)
    never_gaap = term.metric and term.unit == "money"  # such as free cash flow
    if NOT_AS_REPORTED.search(section) and not never_gaap:
        return False
    if statement is None:
        if "deferred tax" in section and not term.key.startswith("deferred_tax"):
            return False  # the tax note lists "Inventories" and "Goodwill" as sources of deferred tax
        return term.statement != "balance" or not MOVEMENTS.search(section)
    return term.statement in (None, statement) or statement in term.also_in
