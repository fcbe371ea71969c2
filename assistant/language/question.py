"""A question, with everything in it that needs no judgement already worked out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import itemgetter

from assistant.glossary import Glossary
from assistant.language.amounts import StatedNumber, stated_numbers, wanted_presentation
from assistant.language.names import Names, term_names
from assistant.language.periods import NamedPeriods, find_periods
from assistant.language.senses import as_used
from assistant.language.spelling import Speller, spell_out
from assistant.language.spoken import in_digits
from assistant.language.words import Words, is_content, split_words
from assistant.turn import Presentation
from index.report import NUMBER

NO_NAMES = Names(())
SHORT_SENTENCE = 6  # words; a fragment this short is more likely to narrow the question than to pad it
QUALIFIERS = frozenset("ending closing average adjusted nongaap basic diluted segment".split())
OWNER = re.compile(r"\b([A-Z][a-zA-Z]+)['’]s\b")
NOT_OWNERS = frozenset("what it that how who where there here let company group management year quarter today".split())
NOT_THE_COUNTRY = re.compile(r"us (?:dollars?|\$|gaap|cents)(?!\S)|(?:tell|give|let|help) us\b")
STATEMENT_NAMES = {
    "income": "income statement|statement of income|statement of operations|statement of earnings|P&L|P&L statement"
    "|profit and loss|profit and loss statement|profit and loss account|statement of profit or loss",
    "balance": "balance sheet|statement of financial position|statement of financial condition",
    "cash_flow": "cash flow statement|statement of cash flows|CF statement|cashflow statement",
}
STATEMENTS = Names(
    (lead + name, key) for key, names in STATEMENT_NAMES.items() for name in names.split("|") for lead in ("", "per ")
)


@dataclass(frozen=True, slots=True)
class Question:
    words: Words
    terms: Words  # for each word, the glossary term that it helps to name, or ""
    term_units: Words
    companies: Words  # likewise
    statements: Words
    segments: Words
    periods: NamedPeriods
    numbers: tuple[StatedNumber, ...]
    presentation: Presentation
    owners: Words = ()  # the names in "Acme's", as typed

    @property
    def period_positions(self) -> set[int]:
        return {at for period in self.periods.periods for at in period.positions} | {*self.periods.count_positions}

    @property
    def amounts(self) -> list[StatedNumber]:
        """The numbers that are no part of a period. In "make it 18" one may be either."""
        either = (each.positions for each in self.periods.periods if each.in_passing)
        dates = self.period_positions - {at[0] for at in either if len(at) == 1 and len(self.words[at[0]]) == 2}
        return [number for number in self.numbers if number.position not in dates]

    @property
    def sums_of_money(self) -> list[StatedNumber]:
        return [number for number in self.numbers if ("", *self.words)[number.position] in ("$", "£", "€")]

    @property
    def asking_positions(self) -> range:
        """The sentence that asks, without the instructions around it; all of it if no sentence stands out."""
        words = self.words
        if words.count("?") != 1:
            return range(len(words))
        end = words.index("?")
        start = max((at + 1 for at in range(end - 3) if words[at] == "." and len(words[at - 1]) > 3), default=0)
        return range(start, end + 1)

    @property
    def asking_words(self) -> list[str]:
        return [self.words[at] for at in self.asking_positions]

    @property
    def free_positions(self) -> list[int]:
        """The words that may be part of a label."""
        settled = self.settled_positions
        return [at for at, word in enumerate(self.words) if is_content(word) and at not in settled]

    @property
    def settled_positions(self) -> set[int]:
        """The words that say when or where to look, and so are no part of any label."""
        return self.period_positions | {at for at, statement in enumerate(self.statements) if statement}


def read_question(
    text: str,
    glossary: Glossary,
    latest_year: int = 0,
    companies: Names = NO_NAMES,
    speller: Speller | None = None,
    segments: Names = NO_NAMES,
) -> Question:
    question = _read(split_words(text), glossary, latest_year, companies, speller, segments)
    owners = tuple(name for found in OWNER.findall(text) if (name := found.lower()) not in NOT_OWNERS)
    question, kept = replace(question, owners=owners), _without_instructions(question)
    if len(kept) == len(question.words):
        return question
    kept = split_words(" ".join(kept))
    return replace(
        _read(kept, glossary, latest_year, companies, None, segments), presentation=question.presentation, owners=owners
    )


def _without_instructions(question: Question) -> Words:
    """Where one sentence asks about a named item, the others matter only if they add a period, a figure or a name."""
    asking, words = question.asking_positions, question.words
    if not any(question.terms[at] for at in asking):
        return words
    telling = question.period_positions | {
        number.position for number in question.numbers if number.unit != NUMBER or number.value != number.typed
    }
    telling |= {number.position for number in question.sums_of_money}
    telling |= {
        at for at, word in enumerate(words) if question.companies[at] or question.segments[at] or word in QUALIFIERS
    }
    ends = [at + 1 for at, word in enumerate(words) if word in ".?" and at not in asking[:-1]]
    sentences = [range(start, end) for start, end in pairwise([0, *ends, len(words)])]
    kept = [
        each for each in sentences if each.start in asking or len(each) < SHORT_SENTENCE or not telling.isdisjoint(each)
    ]
    asides = {at for aside in _asides(question) if telling.isdisjoint(aside) for at in aside}
    return tuple(words[at] for sentence in kept for at in sentence if at not in asides)


def _asides(question: Question) -> Iterator[range]:
    """Brackets that say where to look or how to write the answer."""
    words = question.words
    marks = [at for at, word in enumerate(words) if word in "()"]
    for start, end in pairwise(marks):
        says_how = wanted_presentation(words[start : end + 1]) != Presentation()
        if words[start] + words[end] == "()" and (says_how or any(question.statements[start:end])):
            yield range(start, end + 1)


def _spelled(typed: Words, companies: Names, speller: Speller | None) -> Iterator[tuple[str, str]]:
    """Each word as a report would write it, with the company that it helps to name."""
    named = companies.find(typed)
    numbers = {at: digits for at, digits in in_digits(typed) if not any(named[at.start : at.stop])}
    said = {at: (digits,) if at == run.start else () for run, digits in numbers.items() for at in run}
    for at, (before, word, after) in enumerate(zip(("", *typed), typed, (*typed[1:], ""), strict=False)):
        if named[at]:
            yield word, named[at]
        else:
            corrected = said[at] if at in said else speller.correct(word) if speller else (word,)
            yield from ((each, "") for each in spell_out(corrected, before, after))


def _outside_segments(terms: Words, parts: Words) -> Words:
    """A segment's name may hold a term's, as "Equity Trading" does."""
    longer = {part for term, part in zip(terms, parts, strict=True) if part and not term}
    kept: list[str] = []
    for term, run in groupby(zip(terms, parts, strict=True), itemgetter(0)):
        within = [part in longer for _, part in run]
        kept += [term if term == "revenue" or not any(within) else ""] * len(within)
    return tuple(kept)


def _is_another_us(words: Words, at: int) -> bool:
    return words[at] == "us" and bool(NOT_THE_COUNTRY.search(" ".join(words[max(0, at - 1) : at + 2])))


def _read(
    typed: Words, glossary: Glossary, latest_year: int, companies: Names, speller: Speller | None, segments: Names
) -> Question:
    spelled = list(_spelled(typed, companies, speller))
    words, named = tuple(word for word, _ in spelled), tuple(company for _, company in spelled)
    # A company's name may hold digits or a month, which are then neither an amount nor a period.
    unnamed = tuple("company" if company else word for word, company in zip(words, named, strict=True))
    periods = find_periods(unnamed, latest_year)
    statements = STATEMENTS.find(unnamed)
    terms = term_names(glossary).find(
        tuple("." if key else word for word, key in zip(unnamed, statements, strict=True))
    )
    terms = as_used(terms, unnamed, glossary.terms)
    parts = segments.find(
        tuple("." if statements[at] or _is_another_us(words, at) else word for at, word in enumerate(words))
    )
    terms = _outside_segments(terms, parts)
    parts = tuple(
        key if key and all(not terms[at] for at, other in enumerate(parts) if other == key) else "" for key in parts
    )
    numbers = tuple(number for number in stated_numbers(unnamed) if not terms[number.position])
    units = tuple(glossary.terms[key].unit if key else "" for key in terms)
    return Question(words, terms, units, named, statements, parts, periods, numbers, wanted_presentation(words))
