"""The answers that a question's own words rule out, however much the model believes them."""

import re

from assistant.catalogue.line import ADJUSTED, Line, unit_kind
from assistant.catalogue.sentences import around
from assistant.coverage import Coverage, labels_of
from assistant.expression import Expression, operands
from assistant.focus import figures_in
from assistant.implied import THE_WHOLE
from assistant.language.amounts import wanted_units
from assistant.language.words import stem, stems
from assistant.mentions import TURNING_DOWN, is_term
from assistant.moves import LOOKUP
from assistant.turn import Presentation, Turn
from index.report import NUMBER, RATIO

COMPARING = frozenset(
    stems(
        "up down rise rose risen fall fell fallen grow grew grown shrink shrank shrunk higher lower more less than "
        "increase decrease improve improvement worsen deteriorate decline drop dropped expand contract widen narrow "
        "better worse stronger weaker bigger smaller vs versus yoy above below beat exceed double triple halve climb"
    )
)
ASKING_WHETHER = frozenset("was were is are did does has".split())
THAT_PART = re.compile(r"\b(?:that|this|the same) (?:segment|category|division|region|product line)\b")
THE_WHOLE_COMPANY = re.compile(r"\b(?:total|whole|entire|overall) (?:company|group|firm)\b|\bcompany (?:- )?wide\b")
ASKING_MORE = frozenset("or how what which there you disclose disclosed give report reported".split())
ASKING_HOW_LONG = re.compile(r"\b(?:long|many|terms?|when|life|lives|period|duration|in (?:days|weeks|months|years))\b")
BY_MATURITY, WHOLE_OF_BOTH = {"current", "noncurrent", "short", "long"}, {"total", "including"}
BOTH_PARTS = re.compile(
    r"current (?:and|\+|plus) non-?current|short\W*(?:term )?(?:and|\+|plus) long|current portion included"
    r"|including (?:its |the )?current portion",
    re.IGNORECASE,
)
SHORT_TERM = frozenset("current short within months".split())
PART_WITHIN_A_YEAR = re.compile(r"\bof\b.* (?:next|within) (?:(?:12|twelve) mo|(?:a|one) year)")
TERSE = 4  # words that may be part of a label; with so few, none is padding
A_LENGTH = re.compile(r"\W*(?:day|week|month|year)")
AS_ADJUSTED = re.compile(r"\b(?:adjusted(?! for)|nongaap)\b")


class Contradictions(Coverage):
    def rule_out(self, turn: Turn) -> bool:
        """It is not the kind of answer that the question asks for."""
        assert turn.expression
        return (
            self._is_in_another_unit(turn, turn.expression)
            or self._is_another_kind_of_answer(turn, turn.expression)
            or self._passes_over_its_amounts(turn.expression)
            or self._is_someone_elses(turn.expression)
            or self._works_a_metric_twice(turn.expression)
            or self._is_a_part_for_the_whole(turn.expression)
            or self._is_the_whole_for_a_part(turn.expression)
            or any(map(self._is_an_unwanted_length, self._lines(turn.expression)))
            or (turn.move == LOOKUP and any(map(self._is_another_kind_of_figure, self._lines(turn.expression))))
            or (turn.move == LOOKUP and len(self._said) <= TERSE and self.leaves_out_a_name(turn))
        )

    def _is_someone_elses(self, expression: Expression) -> bool:
        """The question says whose figure it wants, a stranger's or another part's, and this is not theirs."""
        question, lines = self._question, self._lines(expression)
        words = {stem(word) for line in lines for word in labels_of(line, with_context=not is_term(line))}
        known = {
            word
            for at, word in enumerate(question.words)
            if question.companies[at] + question.segments[at] + question.terms[at]
        }
        strangers = (owner for owner in question.owners if owner in question.words and owner not in known)
        if any(stem(owner) not in words for owner in strangers):
            return True
        owners = [(line, owner) for line in lines if line.scopes and (owner := self._companies.owner(line.key))]
        siblings = (
            scope
            for line, owner in owners
            for other in owner.catalogue.of_term.get(line.term, ())
            if other.context == line.context
            for scope in other.scopes
        )
        return any(scope <= self._said_loosely and scope.isdisjoint(words) and scope != {"other"} for scope in siblings)

    def _is_a_part_for_the_whole(self, expression: Expression) -> bool:
        question, lines = self._question, self._lines(expression)
        if not lines or any(question.segments) or not THE_WHOLE_COMPANY.search(" ".join(question.words)):
            return False
        return all(
            line.scopes and not line.consolidated and THE_WHOLE.isdisjoint(labels_of(line, False)) for line in lines
        )

    def _is_the_whole_for_a_part(self, expression: Expression) -> bool:
        lines, was_on_a_part = self._lines(expression), any(not line.consolidated for line in self._recent)
        is_whole = bool(lines) and all(line.consolidated for line in lines)
        return is_whole and was_on_a_part and bool(THAT_PART.search(" ".join(self._question.words)))

    def _works_a_metric_twice(self, expression: Expression) -> bool:
        """It takes a metric's name, and the formula that spells the metric out, for two things."""
        terms = {line.term for line in self._lines(expression)} & self._named
        return any(parts & terms and parts <= self._named for parts in map(self._inputs, terms))

    def _is_another_kind_of_figure(self, line: Line) -> bool:
        """Some row for a formula, the GAAP figure for an adjusted one, and the like."""
        question = self._question
        divides = any(term and after == "/" for term, after in zip(question.terms, question.words[1:], strict=False))
        if divides and line.first and not is_term(line) and self._said.isdisjoint(map(stem, line.row[:1])):
            return True
        is_gaap = line.row[:1] == ("gaap",) or ADJUSTED.isdisjoint(labels_of(line, with_context=not is_term(line)))
        misfits = (self._is_half_of_both, self._is_all_for_a_years_part, self._counts_no_such)
        return (is_gaap and self._asks_for_adjusted()) or any(is_misfit(line) for is_misfit in misfits)

    def _is_all_for_a_years_part(self, line: Line) -> bool:
        """The whole backlog or debt, where the part of it that falls within a year is wanted."""
        is_whole = is_term(line) and line.is_balance and SHORT_TERM.isdisjoint(line.row + tuple(line.term.split("_")))
        return is_whole and bool(PART_WITHIN_A_YEAR.search(self._asked))

    def _is_half_of_both(self, line: Line) -> bool:
        is_one_part = bool(BY_MATURITY & {*line.row}) and not (
            WHOLE_OF_BOTH & {*line.row} or BOTH_PARTS.search(line.label)
        )
        return is_one_part and bool(BOTH_PARTS.search(self._asked))

    def _counts_no_such(self, line: Line) -> bool:
        """All that is named is a count, such as of employees, and this is money that has none of its words."""
        named = [self._companies.glossary.terms[key] for key in self._named]
        is_a_count = bool(named) and all(term.unit == NUMBER for term in named)
        return (
            is_a_count and unit_kind(line.unit) == "money" and self._said.isdisjoint(map(stem, labels_of(line, True)))
        )

    def _is_an_unwanted_length(self, line: Line) -> bool:
        """The "12" of "payable within 12 months", when the question is not how long."""
        after = around(*line.first)[1] if line.first and line.prose and line.unit == NUMBER else ""
        is_new = bool(A_LENGTH.match(after)) and line not in self._recent
        return is_new and not ASKING_HOW_LONG.search(" ".join(self._question.words))

    def _asks_for_adjusted(self) -> bool:
        leads = (self._asked[: found.start()].rstrip() for found in AS_ADJUSTED.finditer(self._asked))
        return not all(map(TURNING_DOWN.search, leads))

    def _is_in_another_unit(self, turn: Turn, expression: Expression) -> bool:
        units = wanted_units(self._question.words, self._question.presentation)
        if turn.kind == "number" and units and unit_kind(turn.unit) not in units:
            return True
        is_a_share = turn.unit == RATIO and turn.move == "divide"  # a count is no share of an amount
        return is_a_share and [unit_kind(line.unit) for line in self._lines(expression)] == [NUMBER, "money"]

    def _is_another_kind_of_answer(self, turn: Turn, expression: Expression) -> bool:
        if turn.kind == "boolean":
            spans_periods = len({figure.when for figure in figures_in(expression)}) > 1
            return turn.move != LOOKUP and spans_periods and not self._compares()
        if turn.kind == "number" and turn.move == LOOKUP and self.asks_for_words():
            return True
        return turn.kind in ("number", "series") and self._wants_yes_or_no()

    def _wants_yes_or_no(self) -> bool:
        words = self._question.asking_words
        opens = any(word in ASKING_WHETHER for word in words[:1]) and self._question.presentation == Presentation()
        return opens and ASKING_MORE.isdisjoint(words)

    def _passes_over_its_amounts(self, expression: Expression) -> bool:
        """A question that brings several sums of money is about those, and not the report's."""
        amounts = {each.value for each in self._question.sums_of_money}
        return len(amounts) > 1 and amounts.isdisjoint(each.value for each in operands(expression) if not each.source)

    def _compares(self) -> bool:
        """ "Did they pay dividends?" is not "did they pay more?"."""
        question = self._question
        return (
            len(question.periods.periods) > 1
            or bool(self._turns)
            or not COMPARING.isdisjoint(map(stem, question.words))
        )
