"""All the lines of one company's reports."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from datetime import date
from functools import cached_property

from assistant.catalogue.consolidated import mark_stated_in_prose
from assistant.catalogue.keys import key_for_place, key_for_term
from assistant.catalogue.line import PLACES, WHOLE, Line, Scope, scope_key
from assistant.catalogue.merging import TELLING_DIGITS, merge_across_reports, merge_within_report
from assistant.catalogue.prose_lines import prose_lines
from assistant.catalogue.retrieval import WordIndex, said_words
from assistant.catalogue.short_names import ShortNames
from assistant.catalogue.table_labels import without_period
from assistant.catalogue.table_lines import table_lines
from assistant.glossary import Glossary, Term, load_glossary
from assistant.language.names import Names
from assistant.language.spelling import Speller
from assistant.language.words import Words, content_words, split_words, stem, stems
from assistant.units import is_money
from assistant.when import When
from index.report import Report

CONTEXT_KEPT = 12  # words of a consolidated line's surroundings; the rest is what analysts call it
LONGEST_SEGMENT = 5  # words; a longer label is a description and not a name
LARGEST_SEGMENT = 0.95  # of revenue; a larger part is the whole under another name
NOT_A_SEGMENT = frozenset(
    stems(
        "other change growth rate average effect excluding year prior increase adjustments eliminations percent "
        "thereafter remainder before fair gain income revenue"
    )
)
SHOUTING = re.compile(r"\b(?=[A-Z ,&]*[A-Z]{5})[A-Z]{2,}(?:[ ,&]+[A-Z]{2,})+\b")  # several words, not an acronym
MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]{3,}")
FILLING = frozenset("expense expenses cost costs".split())  # a label means the same with or without them
LONGEST_PRINTED_NAME = 48  # characters; past that the glossary's name reads better than the row's


class Catalogue:
    def __init__(self, company: str, reports: Sequence[Report]) -> None:
        glossary = load_glossary()
        self.company = company
        self.reports = sorted(reports, key=lambda report: (-latest_period(report).ordinal, report.id))
        self.latest = latest_period(self.reports[0])
        self.lines = merge_across_reports([_lines_of(report, glossary) for report in self.reports])
        self.of_term: dict[str, list[Line]] = defaultdict(list)
        self.scopes: dict[Scope, str] = {}
        self._by_key: dict[str, Line] = {}
        self._in_table: dict[tuple[str, int], list[Line]] = defaultdict(list)
        self._twins: dict[Line, list[Line]] = {}
        self._speller: Speller | None = None
        for line in self.lines:
            self._enter(line, glossary.terms.get(line.term))

    def line(self, key: str) -> Line | None:
        return self._by_key.get(key)

    def term_key(self, term: str, scope: Scope = WHOLE) -> str:
        return key_for_term(self.company, term, scope)

    def printed(self, term: str, scope: Scope = WHOLE) -> list[Line]:
        """The lines that print a term for the whole company or one part of it, best first."""
        if scope == WHOLE:
            return [line for line in self.of_term.get(term, ()) if line.consolidated]
        found = [line for line in self.of_term.get(term, ()) if scope in line.scopes and not line.is_change]
        return sorted(found, key=lambda line: (line.is_adjusted, line.rank or 0, -line.printings))

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.lines)

    @cached_property
    def segments(self) -> list[Scope]:
        """The segments, regions and products: whatever has a share of the revenue."""

        def size(lines: list[Line]) -> float:
            return max((abs(cell[0].fact.value) for line in lines[:1] for cell in line.cells.values()), default=0)

        whole = size(self.printed("revenue"))
        named = (scope for scope in self.scopes if len(scope) <= LONGEST_SEGMENT and scope.isdisjoint(NOT_A_SEGMENT))
        parts = (scope for scope in named if 0 < size(self.printed("revenue", scope)) < LARGEST_SEGMENT * whole)
        return sorted(parts, key=sorted)

    @cached_property
    def segment_names(self) -> Names:
        def name(scope: Scope) -> str:
            words = split_words(self.scopes[scope])
            return " ".join(dict.fromkeys(word for word in words if stem(word) in scope or word == "and"))

        names = [(name(scope), scope_key(scope)) for scope in self.segments]
        # "China" is "Greater China" where no other name of two words ends so.
        places = [(full.split()[-1], key) for full, key in names if len(full.split()) == 2]
        counts = Counter(word for word, _ in places)
        return Names([*((word, key) for word, key in places if stem(word) in PLACES and counts[word] == 1), *names])

    @cached_property
    def short_names(self) -> ShortNames:
        everyday = {word for term in load_glossary().terms.values() for word in said_words(term)}
        names = {scope: self.scopes[scope] for scope in self.segments}
        rows = {line.row for line in self.lines if not line.prose}
        return ShortNames(self.reports, names, rows, {*stems(self.company), *map(stem, everyday)})

    @cached_property
    def statement_rows(self) -> dict[Words, list[Line]]:
        lines = defaultdict(list)
        for line in self.lines:
            if line.statement and not line.qualified and plain_row(line):
                lines[plain_row(line)].append(line)
        return dict(lines)

    @cached_property
    def amount_rows(self) -> set[Words]:
        """The labels of the statements' amounts and of revenue's parts, which a table of percentages repeats."""
        amounts = (line for line in self.lines if is_money(line.unit) and not line.prose)
        main = (line for line in amounts if line.statement or line.consolidated or line.term == "revenue")
        return {plain_row(line) for line in main} - {()}

    def twins(self, line: Line) -> list[Line]:
        """Lines that print the same figures under like words. They may have periods that this one lacks."""
        if line not in self._twins:
            alike = dict.fromkeys(other for mark in _telling_figures(line) for other in self._with_figure[mark])
            self._twins[line] = [other for other in alike if other is not line and _are_twins(line, other)]
        return self._twins[line]

    @cached_property
    def _with_figure(self) -> dict[Hashable, list[Line]]:
        lines = defaultdict(list)
        for line in self.lines:
            for mark in _telling_figures(line):
                lines[mark].append(line)
        return lines

    @cached_property
    def proper_names(self) -> frozenset[str]:
        """The words that the reports mostly print with a capital in the middle of a sentence, in lower case."""
        counts = Counter(
            w for report in self.reports for each in report.passages for w in MID_SENTENCE.findall(each.text)
        )
        return frozenset(word.lower() for word, count in counts.items() if count > 2 * counts[word.lower()])

    @cached_property
    def period_ends(self) -> dict[date, When]:
        periods = Counter(fact.period for report in self.reports for fact in report.facts)
        return {period.end: When.of(period) for period, _ in periods.most_common()[::-1] if period and period.end}

    def speller(self, english: Container[str]) -> Speller:
        """It knows every word of the reports and of the glossary."""
        if self._speller is None:
            labels = (words for line in self.lines if not line.prose for words in (line.row, line.column, line.section))
            texts = [passage.text for report in self.reports for passage in report.passages]
            texts += [said for term in load_glossary().terms.values() for said in term.said]
            self._speller = Speller(labels, " ".join([self.company, *texts]), english)
        return self._speller

    def totals_over(self, line: Line) -> list[Line]:
        """The nearest total row below a line, and the total column of its row."""
        if line.prose or not line.first:
            return []
        report, fact = line.first
        others = [(other, other.first.fact) for other in self._in_table.get((report.id, fact.block), ()) if other.first]
        below = [o for o, f in others if "total" in o.row and o.column == line.column and f.place[0] > fact.place[0]]
        beside = [o for o, f in others if "total" in o.column and o.row == line.row and o is not line]
        return [*sorted(below, key=lambda other: other.first.fact.place if other.first else ())[:1], *beside[:1]]

    def _enter(self, line: Line, term: Term | None) -> None:
        if line.consolidated and term and self.term_key(term.key) not in self._by_key:
            printed = line.first.fact.labels.row if line.first else ""
            fits = " " in printed and len(printed) <= LONGEST_PRINTED_NAME and line.statement != "cash_flow"
            fits = fits and not line.prose and not printed.isupper()
            line.context = (*line.context[:CONTEXT_KEPT], *said_words(term))
            line.key, line.label = self.term_key(term.key), printed if fits else term.name
        else:
            assert line.first
            line.key = key_for_place(self.company, *line.first)
        if line.scopes and line.first:
            named = next(iter(line.scopes.values()))
            line.section += tuple(
                word for word in content_words(named) if word not in line.row + line.column + line.section
            )
            if line.rank is not None and line.row:
                line.label = f"{without_period(line.first.fact.labels.row)} ({named})"
        line.label = SHOUTING.sub(lambda words: words[0].title(), line.label)
        self._by_key[line.key] = line
        if line.first and not line.prose:
            self._in_table[line.first.report.id, line.first.fact.block].append(line)
        if line.term and not line.prose:
            self.of_term[line.term].append(line)
            self.scopes |= {scope: name for scope, name in line.scopes.items() if scope not in self.scopes}


def plain_row(line: Line) -> Words:
    return tuple(word for word in line.row if word not in FILLING)


def _telling_figures(line: Line) -> Iterator[Hashable]:
    for cell in line.cells.values():
        if sum(map(str.isdigit, cell[0].fact.printed.strip("0"))) > TELLING_DIGITS:
            yield line.unit, cell[0].fact.value


def _are_twins(line: Line, other: Line) -> bool:
    shared = line.cells.keys() & other.cells.keys()
    words = {*map(stem, line.row + line.column)} - {"total", "net"}
    agree = all(line.cells[slot][0].fact.value == other.cells[slot][0].fact.value for slot in shared)
    alike = not words.isdisjoint(map(stem, other.row + other.column + other.section))
    return agree and alike and bool(shared or None in line.cells)


def _lines_of(report: Report, glossary: Glossary) -> list[Line]:
    tables, prose = merge_within_report(table_lines(report, glossary), glossary), list(prose_lines(report, glossary))
    mark_stated_in_prose(report, prose, tables, glossary)
    return tables + prose


def latest_period(report: Report) -> When:
    """What the report is on, or failing that the period that it prints most."""
    periods = Counter(fact.period for fact in report.facts if fact.period) if not report.profile.period else Counter()
    period = report.profile.period or next((period for period, _ in periods.most_common(1)), None)
    if period is None:
        return When(0)
    when = When.of(period)
    return When(when.year) if when.quarter == 4 else when
