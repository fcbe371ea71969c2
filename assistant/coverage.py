"""Whether an answer accounts for what its question names, and whether the question accounts for the answer."""

import re
from collections.abc import Iterator

from assistant.catalogue.keys import company_in
from assistant.catalogue.line import LOOKING_AHEAD, Line, scope_key, unit_kind
from assistant.explain.programs import behind
from assistant.expression import Expression, Operation, operands
from assistant.focus import figures_in
from assistant.glossary import ENDING_VARIANT
from assistant.glossary.formula import references
from assistant.implied import PER_SHARE
from assistant.language.amounts import wanted_units
from assistant.language.spelling import jargon
from assistant.language.words import Words, is_content, stem, stems
from assistant.mentions import Mentions, is_term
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
ASKING_WHICH = re.compile(r"who\b|why\b|which (?!\w+s\b|is\b|figure|number|amount).* (?:did|does|do)\b")
ASKING_MORE = frozenset("or how what which there you disclose disclosed give report reported".split())
MOST_LEFT_OUT = 2  # words; more than that are padding
PARENT_WORDS = frozenset(("parent", "standalone", "guarantor", "unconsolidated"))


class Coverage(Mentions):
    def contradicts(self, turn: Turn) -> bool:
        """It is not the kind of answer that the question asks for."""
        assert turn.expression
        return (
            self._is_in_another_unit(turn, turn.expression)
            or self._is_another_kind_of_answer(turn, turn.expression)
            or self._passes_over_its_amounts(turn.expression)
        )

    def doubts(self, turn: Turn) -> dict[str, float]:
        """What it leaves out of the things named, and what it has that the question does not call for."""
        assert turn.expression
        question, expression = self._question, turn.expression
        lines, uses = set(self._lines(expression)), list(self._uses(expression))
        typed = {operand.value for operand in operands(expression) if not operand.source}
        amounts = {n.value for n in question.numbers if n.value != n.typed or n.unit != NUMBER}
        terms = {line.term for line in lines} & self._named
        inputs = {part for line in lines for part in self._inputs(line.term)}
        labelled = {stem(word) for line in lines for word in _labels(line, with_context=True)}
        unexplained = [word for word in self._loose_words if stem(word) not in labelled]
        # It takes a metric's name, and the formula that spells the metric out, for two things.
        twice = any(parts & terms and parts <= self._named for parts in map(self._inputs, terms))
        # A row that is a glossary item of its own merely shares words with the one named.
        mistaken = (
            bool(self._named) and not terms and all(line.rank is not None and not is_term(line) for line in lines)
        )
        root = behind(expression)
        by_a_rate = (
            isinstance(root, Operation)
            and root.operator == "divide"
            and not root.label
            and [unit_kind(line.unit) for line in self._lines(root)][-2:] == ["money", RATIO]
        )
        return {
            "someone else's": self._is_someone_elses(expression),
            "none of the names": bool(uses) and not any(uses),
            "names left out": uses.count(False),
            "names only an input": bool(self._named & inputs) and not all(uses),
            "amounts left out": len(amounts - typed),
            "companies left out": len({*question.companies} - {"", *(company_in(line.key) for line in lines)}),
            "rare words left out": min(MOST_LEFT_OUT, sum(word not in jargon() for word in unexplained)),
            "metric and its formula": twice,
            "another item": mistaken,
            "over a rate": by_a_rate,
            "uncalled for": sum(map(self._is_uncalled_for, lines)),
            "a guess": self.rests_on_a_guess(turn),
        }

    def rests_on_a_guess(self, turn: Turn) -> bool:
        """It takes over a line from a question that was never settled, or from before one that went unanswered.

        Or it only repeats the last answer, to a follow-up that must have wanted something else.
        """
        question, expression = self._question, turn.expression
        if not self._turns or not expression:
            return False
        last = self._turns[-1]
        if last.kind not in ("clarify", "not_found"):
            names_nothing = not (self._named or question.periods.periods or any(question.segments + question.companies))
            is_new = turn.question != last.question and question.presentation == Presentation()
            return names_nothing and is_new and turn.kind == "number" and turn.value == last.value
        each = [set(self._lines(reading.expression)) for reading in last.readings]
        if each and len(each[0]) > 1 and each[0] <= set(self._lines(expression)) and not self._named:
            return True
        agreed = set.intersection(*each) if len(each) > 1 else set()
        settled = agreed if each else {self._companies.line(subject.line) for subject in last.sought}
        words = set(self._question.words)
        if not each and not last.sought and words & {"those", "these"} and not self._question.periods.periods:
            return True
        points_back = bool(words & {"that", "it"})
        unnamed = (line for line in self._lines(expression) if line.term not in self._named)
        return any(
            line not in settled and (points_back or line in self._recent) and self._said.isdisjoint(map(stem, line.row))
            for line in unnamed
        )

    def _is_someone_elses(self, expression: Expression) -> bool:
        """The question says whose figure it wants, a stranger's or another part's, and this is not theirs."""
        question, lines = self._question, self._lines(expression)
        words = {stem(word) for line in lines for word in _labels(line, with_context=not is_term(line))}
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
        if turn.kind == "number" and turn.move == LOOKUP and ASKING_WHICH.match(" ".join(self._question.asking_words)):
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

    def _lines(self, expression: Expression) -> list[Line]:
        return [line for figure in figures_in(expression) if (line := self._companies.line(figure.line))]

    def _uses(self, expression: Expression) -> Iterator[bool]:
        """For each item and segment that the question names, whether the answer has it."""
        question, lines = self._question, self._lines(expression)
        # "Sales" is not accounted for by "Cost of sales", unless the question has the rest of that name too.
        own = [line for line in lines if not is_term(line) or not self._said_loosely.isdisjoint(map(stem, line.row))]
        words = {stem(word) for line in own for word in _labels(line, with_context=not is_term(line))}
        terms = {line.term for line in lines}
        # A metric covers its parts where they only spell it out: "EBITDA (operating income plus D&A)".
        spelled_out = [key for key in terms if key in self._known_terms or self._inputs(key) <= self._named]
        spelled_out += [key for key in terms if key in PER_SHARE.values()]
        spelled_out += [line.term for line in own if is_term(line)]
        terms |= {part for key in spelled_out for each in self._inputs(key) for part in (each, *self._inputs(each))}

        def is_in_labels(names: Words, key: str) -> bool:
            return all(
                stem(w) in words for w, name in zip(question.words, names, strict=True) if name == key and is_content(w)
            )

        for key in self._named:
            parts = self._inputs(key)
            is_variant = key + ENDING_VARIANT in terms
            yield key in terms or is_variant or is_in_labels(question.terms, key) or (bool(parts) and parts <= terms)
        if any(question.words[at] == "margin" and not question.terms[at] for at in question.asking_positions):
            yield "margin" in words or any(line.term == "revenue" or line.unit == RATIO for line in lines)
        for key in {question.segments[at] for at in question.asking_positions} - {""}:
            yield any(key in map(scope_key, line.scopes) for line in lines) or is_in_labels(question.segments, key)

    def _inputs(self, key: str) -> set[str]:
        term = self._companies.glossary.terms.get(key)
        return set(references(term.formulas[0])) if term and term.written else set()

    def _is_uncalled_for(self, line: Line) -> bool:
        if line in self._recent:
            return False
        if is_term(line):
            spoken = not self._said_loosely.isdisjoint(map(stem, _labels(line, with_context=True)))
            spelled_out = bool(self._named) and self._inputs(line.term) <= self._named
            return not (spoken or line.term in self._known_terms or spelled_out)
        if line.is_forecast and LOOKING_AHEAD.isdisjoint(self._question.words) and not self._question.periods.periods:
            return True
        if self._has_a_statement_twin(line) or (line.parent_only and PARENT_WORDS.isdisjoint(self._question.words)):
            return True
        spoken = not (self._said - {"total"}).isdisjoint(map(stem, _labels(line, with_context=True)))
        related = line.term in self._known_terms or any(line.row == other.row for other in self._recent)
        return not (spoken or related or ("total" in line.row + line.column and not line.prose))


def _labels(line: Line, with_context: bool) -> Words:
    return (*line.row, *line.column, *line.section, *(line.context if with_context else ()))
