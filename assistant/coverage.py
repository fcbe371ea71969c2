"""Whether an answer accounts for what its question names, and whether the question accounts for the answer."""

import re
from collections.abc import Iterator
from functools import cached_property

from assistant.catalogue.line import Line, scope_key
from assistant.expression import Expression
from assistant.focus import figures_in
from assistant.glossary import ENDING_VARIANT
from assistant.glossary.formula import references
from assistant.implied import PER_SHARE
from assistant.language.spelling import jargon
from assistant.language.words import Words, is_content, stem
from assistant.mentions import Mentions, is_term
from assistant.turn import Presentation, Turn
from index.report import RATIO

ASKING_FOR_WORDS = re.compile(
    r"who\b|why\b|which (?!\w+[^s]s\b|is\b|figure|number|amount).* (?:did|does|do)\b|whats? .*\w about(?: \?)?$"
    r"|what .*\b(?:agreed|decided|committed|plan|plans|planning|intend|going) to do\b"
)


class Coverage(Mentions):
    @cached_property
    def _rare_words(self) -> list[str]:
        return [word for word in self._loose_words if word not in jargon()]

    @cached_property
    def _asked(self) -> str:
        return " ".join(self._question.asking_words)

    def leaves_out_a_name(self, turn: Turn) -> bool:
        """Unlike other words, the name of a brand or a subsidiary is never a paraphrase."""
        lines = self._lines(turn.expression) if turn.expression else []
        labelled = {stem(word) for line in lines for word in labels_of(line, with_context=True)}
        left_out = {word for word in self._rare_words if stem(word) not in labelled}
        owners = (self._companies.owner(line.key) for line in lines)
        return any(owner and left_out & owner.catalogue.proper_names for owner in owners)

    def asks_for_words(self) -> bool:
        return bool(ASKING_FOR_WORDS.match(self._asked))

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
