"""What a question and the turns before it mention, and the lines that only seem to be among that."""

import re
from collections.abc import Sequence

from assistant.catalogue.catalogue import FILLING, plain_row
from assistant.catalogue.companies import Companies
from assistant.catalogue.keys import is_term_key
from assistant.catalogue.line import Line, unit_kind
from assistant.catalogue.sentences import MOVING
from assistant.catalogue.table_lines import CHANGE
from assistant.focus import subjects
from assistant.glossary import ENDING_VARIANT
from assistant.language.question import Question
from assistant.language.words import stem
from assistant.turn import Turn
from index.report import RATIO

RECENT_TURNS = 6  # as many as the model reads; a line used in one of them needs no naming
ENDING_WORDS = frozenset(map(stem, ("ending", "closing", "end")))
MOVEMENT = frozenset(map(stem, (*MOVING, *CHANGE, "grow", "rise", "fall", "impact", "effect", "yoy")))
RATE_WORDS = frozenset("% percent percentage share proportion portion fraction mix margin rate ratio yield bps".split())
TURNING_DOWN = re.compile(r"\b(?:not|instead of|rather than|no adjustments? for|without adjusting for)(?: the)?$")


class Mentions:
    def __init__(self, question: Question, companies: Companies, turns: Sequence[Turn]) -> None:
        self._question, self._companies, self._turns = question, companies, turns
        recent = (companies.line(figure.line) for turn in turns[-RECENT_TURNS:] for figure in subjects(turn))
        self._recent = [line for line in recent if line]
        self._named = {question.terms[at] for at in question.asking_positions} - {""} - _turned_down(question)
        self._known_terms = {*question.terms, *(line.term for line in self._recent)} - {""}
        free = [at for at in question.free_positions if not question.companies[at]]
        self._said = {stem(question.words[at]) for at in free}
        self._term_words = {stem(question.words[at]) for at in free if question.terms[at]}
        self._loose_words = [question.words[at] for at in free if not question.terms[at] + question.segments[at]]
        self._said_loosely = {*map(stem, self._loose_words)}

    def is_a_namesake(self, line: Line) -> bool:
        """It goes by the same words as another figure, and nothing in the conversation says that it is the one."""
        owner = self._companies.owner(line.key)
        if not owner or line in self._recent:
            return False
        if is_term(line):
            return self._is_on_other_balances(line)
        if line.is_change and MOVEMENT.isdisjoint(self._said) and RATE_WORDS.isdisjoint(self._question.words):
            return True
        if line.unit == RATIO and not line.prose and plain_row(line) in owner.catalogue.amount_rows:
            wants_a_rate = RATIO in self._question.term_units or not RATE_WORDS.isdisjoint(self._question.words)
            return not wants_a_rate and all(each.context != line.context for each in self._recent)
        if not self._has_a_statement_twin(line):
            return False
        twins = [twin for twin in owner.catalogue.statement_rows[plain_row(line)] if twin is not line]
        shared = [(line.cells[at], twin.cells[at]) for twin in twins for at in line.cells.keys() & twin.cells.keys()]
        differ = all(abs(ours[0].fact.value) != abs(theirs[0].fact.value) for ours, theirs in shared)
        return bool(shared) and differ and unit_kind(line.unit) == unit_kind(twins[0].unit)

    def _is_on_other_balances(self, line: Line) -> bool:
        """A ratio comes on average balances unless closing ones are asked for."""
        if line.term.endswith(ENDING_VARIANT):
            return line.term not in self._known_terms and ENDING_WORDS.isdisjoint(map(stem, self._question.words))
        has_variant = line.term + ENDING_VARIANT in self._companies.glossary.terms
        return has_variant and "closing" in self._question.words and "average" not in self._question.words

    def _has_a_statement_twin(self, line: Line) -> bool:
        """A note or a sentence reuses a statement's label, and nothing in the conversation points at the note."""
        owner = self._companies.owner(line.key)
        twins = owner.catalogue.statement_rows.get(plain_row(line), []) if owner else []
        is_movement = line.statement == "cash_flow" and any(twin.statement == "balance" for twin in twins)
        if is_movement:  # the cash flow statement gives a balance's movement under the balance's name
            return not any(self._question.statements) and MOVEMENT.isdisjoint(self._said) and "cash" not in self._said
        if not twins or line.statement:
            return False
        setting = {*map(stem, line.column + line.section + line.context)} - {*map(stem, (*line.row, *FILLING))}
        setting -= self._term_words
        same_setting = any(o.scopes.keys() & line.scopes.keys() or o.context == line.context for o in self._recent)
        return self._said.isdisjoint(setting) and not same_setting


def is_term(line: Line) -> bool:
    """Whether it is the glossary's line, whose context is every name that the term goes by."""
    return is_term_key(line.key)


def _turned_down(question: Question) -> set[str]:
    """The terms named only to say that they are not what is meant."""
    leads = ((term, " ".join(question.words[max(0, at - 3) : at])) for at, term in enumerate(question.terms) if term)
    return {term for term, lead in leads if TURNING_DOWN.search(lead)}
