"""Whether an answer accounts for what its question names, and whether the question accounts for the answer."""

import re
from collections.abc import Iterator

from assistant.catalogue.line import ADJUSTED, Line, scope_key, unit_kind
from assistant.catalogue.sentences import around
from assistant.expression import Expression, operands
from assistant.focus import figures_in
from assistant.glossary import ENDING_VARIANT
from assistant.glossary.formula import references
from assistant.implied import PER_SHARE, THE_WHOLE
from assistant.language.amounts import wanted_units
from assistant.language.spelling import jargon
from assistant.language.words import Words, is_content, stem, stems
from assistant.mentions import TURNING_DOWN, Mentions, is_term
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
ASKING_FOR_WORDS = re.compile(
    r"who\b|why\b|which (?!\w+[^s]s\b|is\b|figure|number|amount).* (?:did|does|do)\b|whats? .*\w about(?: \?)?$"
)
THAT_PART = re.compile(r"\b(?:that|this|the same) (?:segment|category|division|region|product line)\b")
THE_WHOLE_COMPANY = re.compile(r"\b(?:total|whole|entire|overall) (?:company|group|firm)\b|\bcompany (?:- )?wide\b")
ASKING_MORE = frozenset("or how what which there you disclose disclosed give report reported".split())
ASKING_HOW_LONG = re.compile(r"\b(?:long|many|terms?|when|life|lives|period|duration|in (?:days|weeks|months|years))\b")
TERSE = 4  # words that may be part of a label; with so few, none is padding
A_LENGTH = re.compile(r"\W*(?:day|week|month|year)")
AS_ADJUSTED = re.compile(r"\b(?:adjusted(?! for)|nongaap)\b")


class Coverage(Mentions):
    def contradicts(self, turn: Turn) -> bool:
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

    def leaves_out_a_name(self, turn: Turn) -> bool:
        """Unlike other words, the name of a brand or a subsidiary is never a paraphrase."""
        lines = self._lines(turn.expression) if turn.expression else []
        labelled = {stem(word) for line in lines for word in labels_of(line, with_context=True)}
        left_out = {word for word in self._loose_words if word not in jargon() and stem(word) not in labelled}
        owners = (self._companies.owner(line.key) for line in lines)
        return any(owner and left_out & owner.catalogue.proper_names for owner in owners)

    def asks_for_words(self) -> bool:
        return bool(ASKING_FOR_WORDS.match(" ".join(self._question.asking_words)))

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
        """Some row for a formula, or the GAAP figure for an adjusted one."""
        question = self._question
        divides = any(term and after == "/" for term, after in zip(question.terms, question.words[1:], strict=False))
        if divides and line.first and not is_term(line) and self._said.isdisjoint(map(stem, line.row[:1])):
            return True
        return self._asks_for_adjusted() and ADJUSTED.isdisjoint(labels_of(line, with_context=not is_term(line)))

    def _is_an_unwanted_length(self, line: Line) -> bool:
        """The "12" of "payable within 12 months", when the question is not how long."""
        after = around(*line.first)[1] if line.first and line.prose and line.unit == NUMBER else ""
        is_new = bool(A_LENGTH.match(after)) and line not in self._recent
        return is_new and not ASKING_HOW_LONG.search(" ".join(self._question.words))

    def _asks_for_adjusted(self) -> bool:
        text = " ".join(self._question.asking_words)
        return any(not TURNING_DOWN.search(text[: found.start()].rstrip()) for found in AS_ADJUSTED.finditer(text))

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

    def _lines(self, expression: Expression) -> list[Line]:
        return [line for figure in figures_in(expression) if (line := self._companies.line(figure.line))]

    def _uses(self, expression: Expression) -> Iterator[bool]:
        """For each item and segment that the question names, whether the answer has it."""
        question, lines = self._question, self._lines(expression)
        # "Sales" is not accounted for by "Cost of sales", unless the question has the rest of that name too.
        own = [line for line in lines if not is_term(line) or not self._said_loosely.isdisjoint(map(stem, line.row))]
        words = {stem(word) for line in own for word in labels_of(line, with_context=not is_term(line))}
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


def labels_of(line: Line, with_context: bool) -> Words:
    return (*line.row, *line.column, *line.section, *(line.context if with_context else ()))
