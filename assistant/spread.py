"""The periods or segments that an average, a series or a "which was largest" ranges over."""

from collections.abc import Sequence
from itertools import takewhile

from assistant.candidates.situation import Situation
from assistant.catalogue.breakdowns import broken_down
from assistant.catalogue.companies import Companies
from assistant.compose import NotReported, Senseless, when_of
from assistant.explain.programs import SERIES, arguments_of
from assistant.expression import Expression
from assistant.focus import figures_in, redate, subjects
from assistant.moves import LOOKUP, SEGMENT_MOVES
from assistant.turn import Turn
from assistant.when import When

LONGEST_SPAN = 40  # periods: ten years of quarters
YEARS_BEFORE, YEARS_AFTER = 10, 4  # the period in focus; a summary goes back ten years, and a schedule covers five
TRENDS = frozenset("trend history through until".split())


class Spreader:
    def __init__(self, situation: Situation, companies: Companies, turns: Sequence[Turn]) -> None:
        self._question, self._named = situation.questions[-1], situation.named[-1]
        self._companies, self._turns = companies, turns

    def __call__(self, move: str, expression: Expression) -> list[Expression]:
        if (listed := arguments_of(expression, SERIES)) and move != "by_segment" and not self._named:
            return list(listed) if move != "series" else []
        first, when = next(figures_in(expression), None), when_of(expression)
        owner = self._companies.owner(first.line) if first else None
        if not first or not when or not owner:
            return []
        if move in SEGMENT_MOVES:
            line = owner.line(first.line)
            return broken_down(line.term, when, self._question.words, owner) if line and line.term else []
        span = self._span(when, first.line, owner.catalogue.latest)
        if not span and self._named and not TRENDS.intersection(self._question.words):
            return []  # "over the nine months" is one period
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
        if count > LONGEST_SPAN:
            raise Senseless(f"A span has at most {LONGEST_SPAN} periods.")
        steps = range(count)
        span = [end.quarters_back(back) if quarterly else end.years_back(back) for back in steps]
        return sorted(span) or self._just_looked_up(line) or self._last_span()

    def _just_looked_up(self, line: str) -> list[When]:
        run = takewhile(lambda turn: [figure.line for figure in subjects(turn)] == [line], reversed(self._turns))
        whens = {subjects(turn)[0].when for turn in run if turn.move == LOOKUP and turn.expression}
        return sorted(filter(None, whens)) if len(whens) > 2 else []

    def _last_span(self) -> list[When]:
        """ "And capex?" after a series runs over the same periods."""
        last = self._turns[-1] if self._turns else None
        listed = arguments_of(last.expression, SERIES) if last and last.expression else ()
        whens = sorted({when for each in listed if (when := when_of(each))})
        return whens if len(whens) > 1 else []

    def _all_reported(self, expression: Expression, when: When) -> list[Expression]:
        whens = (when.years_back(-ahead) for ahead in range(-YEARS_BEFORE, YEARS_AFTER + 1))
        figures = (redate(expression, each, self._companies) for each in whens)
        return [figure for figure in figures if figure]
