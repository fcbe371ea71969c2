"""The segments, regions or products of a company: the parts that some table shows to add up to its revenue."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assistant.catalogue.calculator import Calculator
from assistant.catalogue.line import PLACES, WHOLE, Scope
from assistant.compose import value_of
from assistant.expression import Expression
from assistant.language.words import Words, stem, stems
from assistant.when import When

UNALLOCATED = 0.03  # of revenue, may be in none of the parts
USUAL_SEGMENTS = 3  # where no profit shows which parts are segments, the coarsest of at least this many will do
ROUNDING = 0.002  # relative; rounded parts miss their total by about this much
NEARBY_PAGES = 6  # a table for each segment, one after another, is one breakdown
REGION_WORDS = frozenset(stems("region regional geographic geographical geography geo country countries"))
PRODUCT_WORDS = frozenset(stems("product category categories brand offering type"))
SEGMENT_WORDS = frozenset(stems("segment division business unit"))
NO_PART = frozenset(stems("corporate eliminations unallocated reconciling intersegment year results rate rates"))


class Part(NamedTuple):
    scope: Scope
    revenue: float


def names_a_kind(asked: Words) -> bool:
    return not (REGION_WORDS | PRODUCT_WORDS | SEGMENT_WORDS).isdisjoint(map(stem, asked))


def broken_down(term: str, when: When, asked: Words, calculator: Calculator, within: Scope = WHOLE) -> list[Expression]:
    """The term's figure for each part of the kind that is `asked` for; empty unless the reports give them all.

    The parts are those of the segment `within`, where it has some and a kind other than its own is asked for.
    """
    wanted = {stem(word) for word in asked}

    def figures(key: str, parts: Sequence[Part]) -> list[Expression]:
        found = (calculator.figure(calculator.term_line(key, part.scope), when) for part in parts)
        return [figure for figure in found if figure]

    def are_places(parts: Sequence[Part]) -> bool:
        return 2 * sum(not PLACES.isdisjoint(part.scope - within or part.scope) for part in parts) >= len(parts)

    def are_segments(parts: Sequence[Part]) -> bool:
        return len(figures("operating_income", parts)) == len(parts)

    is_inside = within and wanted & (PRODUCT_WORDS if within & PLACES else PRODUCT_WORDS | REGION_WORDS)
    found = (_breakdowns(when, calculator, within) if is_inside else []) or _breakdowns(when, calculator, WHOLE)
    options = [parts for parts in found if len(figures(term, parts)) == len(parts)]
    if wanted & REGION_WORDS:
        options = list(filter(are_places, options))
    elif wanted & PRODUCT_WORDS:
        options = sorted((parts for parts in options if not are_places(parts)), key=are_segments)
    else:
        options.sort(key=lambda parts: (not are_segments(parts), len(parts) < USUAL_SEGMENTS, len(parts)))
    return figures(term, options[0]) if options else []


def _breakdowns(when: When, calculator: Calculator, within: Scope) -> list[list[Part]]:
    """The finest first."""
    whole = calculator.figure(calculator.term_line("revenue", within), when)
    tables: dict[object, dict[Scope, float]] = defaultdict(dict)
    for line in calculator.catalogue.of_term.get("revenue", ()):
        scopes = (
            [scope for scope in line.scopes if scope > within and scope.isdisjoint(NO_PART)]
            if not line.is_change
            else []
        )
        for report, fact in line.at(when) if scopes else ():
            down, across = (fact.block, fact.labels.column), (line.row, fact.location.page // NEARBY_PAGES)
            for key in (down, across, (fact.block, line.row)):
                tables[report.id, key].setdefault(scopes[0], fact.value)
    total = value_of(whole) if whole else math.nan
    rows = ([Part(*each) for each in table.items()] for table in tables.values() if total != 0)
    return sorted((parts for table in rows for parts in _adding_up(table, total)), key=len, reverse=True)


def _adding_up(parts: list[Part], whole: float) -> Iterator[list[Part]]:
    """The first run of rows that makes the whole, leaving out any subtotal of the rows before it."""
    for start in range(len(parts)):
        run: list[Part] = []
        complete: list[Part] = []
        for part in parts[start:]:
            sums = (sum(each.revenue for each in run[at:]) for at in range(len(run) - 1))
            if not any(math.isclose(part.revenue, total, rel_tol=ROUNDING) for total in sums):
                run.append(part)
            # Some run of a long table comes near the whole by chance.
            slack = UNALLOCATED if start == 0 and part is parts[-1] else ROUNDING
            if len(run) > 1 and abs(sum(each.revenue for each in run) / whole - 1) <= slack:
                complete = list(run)
        if complete:
            yield complete
            return
