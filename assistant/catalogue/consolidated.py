"""Decides which line is the company's own figure for each glossary term."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from assistant.catalogue.line import Line, Printing, slot_of, unit_kind
from assistant.glossary import Glossary, Term
from assistant.language.words import content_words, stem, stems
from index.report import Report

# Notes on these subjects reuse the statements' labels for some other body of assets or results.
OTHER_BOOKS = tuple(
    frozenset(subject.split())
    for subject in (
        "held sale", "acquired", "acquisition", "acquisitions", "purchase price", "discontinued", "guarantor",
        "consolidating", "parent", "variable entities", "vie", "vies", "unconsolidated", "equity method", "joint",
        "associates", "pro forma", "deferred tax", "fair value", "pension", "disposal", "derivatives", "related party",
    )
)  # fmt: skip
TITLE_END = 120  # characters of the sentence before a table that say what it holds


def mark_consolidated(lines: Sequence[Line], glossary: Glossary) -> None:
    """`lines` are one report's, the best printing of each term first."""
    _recognise_long_labels(lines, glossary)
    stated = {line.statement for line in lines}
    of_term: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        if line.rank is not None and not line.qualified and line.whens:
            of_term[line.term].append(line)
    chosen = {}
    for key, named in of_term.items():
        term = glossary.terms[key]
        derivable = term.statement is not None and term.statement in stated and bool(term.written)
        best = next((line for line in named if line.statement), None)
        if not best and not derivable:
            best = _from_notes(named, term)
        if best:
            best.consolidated, best.scopes = True, {}
            chosen[key] = best
    _mark_deducted_tax(chosen)


def mark_stated_in_prose(report: Report, prose: Sequence[Line], tables: Sequence[Line], glossary: Glossary) -> None:
    """Some items, such as advertising and headcount, are often given in a sentence and nowhere else."""
    taken = {line.term for line in tables if line.consolidated}
    of_term: dict[str, list[Line]] = defaultdict(list)
    for line in prose:
        if line.rank is not None and line.term not in taken and not glossary.terms[line.term].written:
            of_term[line.term].append(line)
    for lines in of_term.values():
        best = max(lines, key=lambda line: (len(line.cells), max(abs(c[0].fact.value) for c in line.cells.values())))
        term = glossary.terms[best.term]
        if len(best.cells) < 2 and term.unit == "money" and term.statement:
            continue  # a lone amount is as likely to be one deal's or one segment's
        best.consolidated = True
        if None in best.cells and (period := report.profile.period):
            dated = replace(best.cells.pop(None)[0].fact, period=period)
            best.cells.setdefault(slot_of(period), [Printing(report, dated)])


def _recognise_long_labels(lines: Sequence[Line], glossary: Glossary) -> None:
    """Cash flow rows run on: "Depreciation of equipment, including software, and other amortization"."""
    rows = [line for line in lines if line.statement == "cash_flow"]
    found = {line.term for line in rows}
    for term in glossary.terms.values():
        if term.statement == "cash_flow" and term.key not in found:
            labels = [words for label in term.labels if len(words := stems(label)) > 1]
            fitting = [
                line
                for line in rows
                if line.row and not line.term and unit_kind(line.unit) == term.unit
                and any(stem(line.row[0]) == words[0] and {*words} <= {*map(stem, line.row)} for words in labels)
            ]  # fmt: skip
            if len(fitting) == 1:
                fitting[0].term, fitting[0].rank = term.key, len(term.labels)


def _from_notes(lines: Sequence[Line], term: Term) -> Line | None:
    """A segment's figure is smaller than the company's, so the largest is taken."""
    own_words = {word for label in term.labels for word in content_words(label)}

    usual_end = mode(line.whens[0].ordinal for line in lines)

    def is_the_companys(line: Line) -> bool:
        assert line.first
        report, fact = line.first
        table = report.tables[fact.block]
        setting = " ".join((fact.labels.section, *table.headings[-1:], table.title[-TITLE_END:]))
        words = set(content_words(setting)) - own_words
        return len(line.whens) > 1 and not line.is_adjusted and not any(subject <= words for subject in OTHER_BOOKS)

    def size(line: Line) -> tuple[int, float]:
        return min(line.whens[0].ordinal, usual_end), abs(line.at(line.whens[0])[0].fact.value)

    return max(filter(is_the_companys, lines), key=size, default=None)


def _mark_deducted_tax(lines: dict[str, Line]) -> None:
    """Tax is printed as a cost or as a deduction. Only the way that it bridges to net income tells which."""
    pretax, tax, net = (lines.get(key) for key in ("pretax_income", "income_tax", "net_income"))
    if pretax and tax and net:
        cells = [[line.at(when) for line in (pretax, tax, lines.get("continuing_income", net))] for when in tax.whens]
        values = [[cell[0].fact.value for cell in three] for three in cells if all(three)]
        tax.negated = sum(abs(p + t - n) < abs(p - t - n) for p, t, n in values) > len(values) / 2
