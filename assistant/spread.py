"""The periods or segments that an average, a series or a "which was largest" ranges over."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from assistant.candidates.situation import Situation
from assistant.catalogue.calculator import Calculator
from assistant.catalogue.companies import Companies
from assistant.catalogue.line import Line
from assistant.compose import NotReported, value_of, when_of
from assistant.expression import Expression
from assistant.focus import figures_in, redate, subjects
from assistant.glossary.formula import references
from assistant.language.words import stem, stems
from assistant.moves import LOOKUP, SEGMENT_MOVES
from assistant.turn import Turn
from assistant.when import When

LONGEST_SPAN = 40  # periods
SEGMENTS_TOLERANCE = 0.35  # corporate items and eliminations keep segments from adding up to the whole
BREAKDOWN_WORDS = frozenset(stems("segment region geographic geography product category division country market"))
PLACES = frozenset(stems("region geographic geography country market"))
NOT_A_SEGMENT = frozenset(stems("total corporate eliminations elimination unallocated reconciling intersegment"))


class Spreader:
    def __init__(self, situation: Situation, companies: Companies, turns: Sequence[Turn]) -> None:
        self._question, self._named = situation.questions[-1], situation.named[-1]
        self._companies, self._turns = companies, turns

    def __call__(self, move: str, expression: Expression) -> list[Expression]:
        first, when = next(figures_in(expression), None), when_of(expression)
        owner = self._companies.owner(first.line) if first else None
        if not first or not when or not owner:
            return []
        if move in SEGMENT_MOVES:
            line = owner.line(first.line)
            return self._segments(line, when, owner) if line and line.term else []
        span = self._span(when, first.line, owner.catalogue.latest)
        if not span:
            return self._all_reported(expression, when)
        figures = [redate(expression, each, self._companies) for each in span]
        if not all(figures) and not self._named and len(reported := self._all_reported(expression, when)) == len(span):
            return reported  # "the three years", asked while the first of them is in focus
        if not all(figures) and len(set(figures_in(expression))) > 1:
            return []
        if not all(figures):
            raise NotReported(first.line, span[figures.index(None)])
        return [figure for figure in figures if figure]

    def _span(self, when: When, line: str, latest: When) -> list[When]:
        """Earliest first; empty if the conversation does not say."""
        periods = self._question.periods
        named = sorted(next((w for w in each if w.months == when.months), each[0]) for each in self._named)
        quarterly = periods.by_quarter or (len(named) > 1 and len({each.quarter for each in named}) > 1)
        if len(named) == 1 and periods.since:
            named.append(max(when, When(latest.year, when.quarter, when.months)))
        if len(named) > 1 and not (periods.is_range or periods.since):
            return named
        end = named[-1] if named else when
        if len(named) > 1:
            count = (end.ordinal - named[0].opening().ordinal) if quarterly else end.year - named[0].year + 1
        else:
            count = periods.count or (4 if quarterly else 0)
        steps = range(min(count, LONGEST_SPAN))
        span = [end.quarters_back(back) if quarterly else end.years_back(back) for back in steps]
        return sorted(span) or self._just_looked_up(line)

    def _just_looked_up(self, line: str) -> list[When]:
        run = takewhile(lambda turn: [figure.line for figure in subjects(turn)] == [line], reversed(self._turns))
        whens = {subjects(turn)[0].when for turn in run if turn.move == LOOKUP and turn.expression}
        return sorted(filter(None, whens)) if len(whens) > 2 else []

    def _all_reported(self, expression: Expression, when: When) -> list[Expression]:
        figures = (redate(expression, when.years_back(back), self._companies) for back in range(10, -5, -1))
        return [figure for figure in figures if figure]

    def _segments(self, line: Line, when: When, owner: Calculator) -> list[Expression]:
        """Of the tables that break the figure down, the one whose words best fit the question."""
        term = owner.glossary.terms[line.term]
        broken_down = next(references(term.formulas[0])) if term.metric else term.key
        whole = owner.figure(owner.term_line(broken_down), when)
        tables: dict[object, list[Line]] = defaultdict(list)
        for part in owner.catalogue.of_term.get(broken_down, ()):
            if (
                part.scopes
                and not part.is_change
                and (here := part.at(when))
                and NOT_A_SEGMENT.isdisjoint(map(stem, part.row[:1] + part.column))
            ):
                tables[here[0].report.id, here[0].fact.block].append(part)
                tables[here[0].report.id, part.row, here[0].fact.location.page // 6].append(part)
        asked = BREAKDOWN_WORDS & set(map(stem, self._question.words)) or {stem("segment")}
        asked |= PLACES | {stem("segment")} if asked & PLACES else set()

        def gap(parts: list[Line]) -> float:
            total = sum(value_of(figure) for part in parts if (figure := owner.figure(part, when)))
            return abs(total / value_of(whole) - 1) if whole and value_of(whole) else math.inf

        def fit(parts: list[Line]) -> tuple[bool, float]:
            return all(not asked.isdisjoint(map(stem, part.context + part.section)) for part in parts), -gap(parts)

        complete = [parts for parts in tables.values() if len(parts) > 1 and gap(parts) <= SEGMENTS_TOLERANCE]
        lines = max(complete, key=fit, default=[])
        if asked & PLACES and not (lines and fit(lines)[0]):
            return []
        if term.metric:
            lines = [owner.term_line(term.key, next(iter(part.scopes))) for part in lines]
        figures = [figure for part in lines if (figure := owner.figure(part, when))]
        return figures if len(figures) == len(lines) else []
