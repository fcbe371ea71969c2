"""The periods or segments that an average, a series or a "which was largest" ranges over."""

from collections.abc import Sequence
from itertools import takewhile
from typing import TypeVar

from assistant.candidates.situation import Situation
from assistant.catalogue.breakdowns import broken_down, names_a_kind
from assistant.catalogue.calculator import Calculator
from assistant.catalogue.calendar import Readings
from assistant.catalogue.companies import Companies
from assistant.catalogue.keys import company_in
from assistant.catalogue.line import WHOLE, Line, scope_key
from assistant.compose import NotReported, Senseless, when_of
from assistant.explain.programs import SERIES, arguments_of
from assistant.expression import Expression
from assistant.focus import figures_in, is_a_flow, redate, subjects
from assistant.moves import LOOKUP, SEGMENT_MOVES
from assistant.turn import Turn
from assistant.when import When

T = TypeVar("T")
LONGEST_SPAN = 40  # periods: ten years of quarters
YEARS_BEFORE, YEARS_AFTER = 10, 4  # the period in focus; a summary goes back ten years, and a schedule covers five
FROM_THE_START = frozenset(("first", "next", "earliest"))
TRENDS = frozenset("trend history through until".split())


class Spreader:
    def __init__(self, situation: Situation, companies: Companies, turns: Sequence[Turn]) -> None:
        self._question, self._named = situation.questions[-1], situation.named[-1]
        self._companies, self._turns = companies, turns

    def __call__(self, move: str, expression: Expression) -> list[Expression]:
        if (listed := arguments_of(expression, SERIES)) and move != "by_segment" and not self._named:
            if move == "series":
                return []
            return self._counted_off(listed) if self._counts_among([*map(when_of, listed)]) else list(listed)
        first, when = next(figures_in(expression), None), when_of(expression)
        owner = self._companies.owner(first.line) if first else None
        if not first or not when or not owner:
            return []
        if move in SEGMENT_MOVES:
            line = owner.line(first.line)
            return self._parts(move, line, when, owner) if line and line.term else []
        span = self._span(when, first.line, owner.catalogue.latest, is_a_flow(expression))
        if not span and self._named and not TRENDS.intersection(self._question.words):
            return []  # "over the nine months" is one period
        if not span:
            return self._all_reported(expression, when)
        figures = [redate(expression, each, self._companies) for each in span]
        if not all(figures) and not self._named and self._question.periods.by_quarter:
            latest = self._span(owner.catalogue.latest, first.line, owner.catalogue.latest, is_a_flow(expression))
            if all(recent := [redate(expression, each, self._companies) for each in latest]):
                figures = recent  # "the five quarters", asked while an early one is in focus
        if not all(figures) and not self._named and len(reported := self._all_reported(expression, when)) == len(span):
            return reported  # "the three years", asked while the first of them is in focus
        if not all(figures) and len(set(figures_in(expression))) > 1:
            return []
        if not all(figures):
            raise NotReported(first.line, span[figures.index(None)])
        return [figure for figure in figures if figure]

    def _counts_among(self, whens: Sequence[When | None]) -> bool:
        """After five quarters, "add up the last four" is of those."""
        periods, is_in_years = self._question.periods, all(when and when.months == 12 for when in whens)
        is_alike = len(periods.count_positions) == 1 or periods.counts_years == is_in_years
        return is_alike and 0 < (periods.count or 0) <= len(whens) == len({*whens} - {None})

    def _counted_off(self, listed: Sequence[T]) -> list[T]:
        periods = self._question.periods
        is_from_the_start = not FROM_THE_START.isdisjoint(self._question.words[: periods.count_positions.start][-1:])
        return list(listed[: periods.count] if is_from_the_start else listed[-(periods.count or 0) :])

    def _parts(self, move: str, line: Line, when: When, owner: Calculator) -> list[Expression]:
        question = self._question
        if move != "by_segment" and not self._named and not names_a_kind(question.words):
            listed = self._last_list()
            figures = [figure for each in listed for figure in figures_in(each)]
            lines = {owner.line(figure.line) for figure in figures}
            is_same = {(company_in(each.line), each.when) for each in figures} == {(company_in(line.key), when)}
            if is_same and len(lines) == len(listed) > 1 and all(each and each.term == line.term for each in lines):
                return list(listed)  # "which is the smallest?" is of the parts just given
        within = next((scope for scope in line.scopes if scope_key(scope) in question.segments), WHOLE)
        return broken_down(line.term, when, question.words, owner, within)

    def _span(self, when: When, line: str, latest: When, is_flow: bool) -> list[When]:
        """Earliest first; empty if the conversation does not say."""
        periods = self._question.periods
        # "By quarter in 2024" covers that year, whichever quarter was pointed at.
        whole_years = periods.by_quarter and not any(each.has_length or each.month for each in periods.periods)
        months = 12 if whole_years else when.months
        named = sorted({next((w for w in each if w.months == months), each[0]) for each in self._ends(is_flow)})
        quarterly = periods.by_quarter or (len(named) > 1 and len({each.quarter for each in named}) > 1)
        if len(named) == 1 and periods.since:
            named.append(max(when, When(latest.year, when.quarter, when.months)))
        if len(named) > 1 and not (periods.is_range or periods.since):
            return named
        end = named[-1] if named else when
        if len(named) > 1:
            count = (end.ordinal - named[0].opening().ordinal) if quarterly else end.year - named[0].year + 1
        elif not named and self._counts_among(last := self._last_span()):
            return self._counted_off(last)
        else:
            count = (periods.count or 0) * (4 if quarterly and periods.counts_years else 1) or 4 * quarterly
        if count > LONGEST_SPAN:
            raise Senseless(f"A span has at most {LONGEST_SPAN} periods.")
        steps = range(count)
        span = [end.quarters_back(back) if quarterly else end.years_back(back) for back in steps]
        if whole_years and quarterly and named:
            span = [each for each in span if each.ordinal <= latest.ordinal] or span  # the year may not be over
        return sorted(span) or self._just_looked_up(line) or self._last_span()

    def _ends(self, is_flow: bool) -> list[Readings]:
        """ "From the start of 2023" takes a balance from the close of 2022, but a flow from 2023."""
        periods = self._question.periods.periods
        return [
            readings[1:] or readings if is_flow and period.is_an_undated_start else readings
            for period, readings in zip(periods, self._named, strict=True)
        ]

    def _just_looked_up(self, line: str) -> list[When]:
        run = takewhile(lambda turn: [figure.line for figure in subjects(turn)] == [line], reversed(self._turns))
        whens = {subjects(turn)[0].when for turn in run if turn.move == LOOKUP and turn.expression}
        return sorted(filter(None, whens)) if len(whens) > 2 else []

    def _last_span(self) -> list[When]:
        """ "And capex?" after a series runs over the same periods."""
        whens = sorted({when for each in self._last_list() if (when := when_of(each))})
        return whens if len(whens) > 1 else []

    def _last_list(self) -> Sequence[Expression]:
        last = self._turns[-1] if self._turns else None
        return arguments_of(last.expression, SERIES) if last and last.expression else ()

    def _all_reported(self, expression: Expression, when: When) -> list[Expression]:
        whens = (when.years_back(-ahead) for ahead in range(-YEARS_BEFORE, YEARS_AFTER + 1))
        figures = (redate(expression, each, self._companies) for each in whens)
        return [figure for figure in figures if figure]
