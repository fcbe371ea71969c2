"""The signs, for and against an answer, that come from setting its lines beside its question's words."""

import re

from assistant.catalogue.keys import company_in
from assistant.catalogue.line import LOOKING_AHEAD, Line
from assistant.coverage import Coverage, labels_of
from assistant.expression import operands
from assistant.focus import last_lines
from assistant.language.words import stem, stems
from assistant.mentions import MOVEMENT, RATE_WORDS, is_term
from assistant.moves import LOOKUP
from assistant.turn import Turn
from index.report import NUMBER, RATIO

PARENT_WORDS = frozenset(("parent", "standalone", "guarantor", "unconsolidated"))
FILLER = frozenset(
    stems(
        "same about now please ok okay so then again sorry meant mean i no actually me give figure one thing instead "
        "just too also well calc show"
    )
)
OF_A_SHARE = frozenset("% share percent percentage proportion portion margin weight".split())
OF_A_MULTIPLE = frozenset("times cover coverage turns leverage multiple x".split())
OF_AN_AMOUNT = re.compile(r"how much|\$|dollars")


class Doubts(Coverage):
    def of_the_question(self) -> dict[str, float]:
        """How much of it is beyond the names that code knows."""
        return {"no word unknown": not self._said_loosely - FILLER, "an item is named": bool(self._named)}

    def of(self, turn: Turn) -> dict[str, float]:
        assert turn.expression
        lines, uses = set(self._lines(turn.expression)), list(self._uses(turn.expression))
        typed = {operand.value for operand in operands(turn.expression) if not operand.source}
        amounts = {n.value for n in self._question.amounts if n.value != n.typed or n.unit != NUMBER}
        inputs = {part for line in lines for part in self._inputs(line.term)}
        own = {stem(word) for line in lines for word in labels_of(line, with_context=False)}
        new, in_focus = lines - {*self._recent}, last_lines(self._turns)
        is_lookup = turn.move == LOOKUP
        return self._of_its_unit(turn) | {
            "none of the names": bool(uses) and not any(uses),
            "names left out": uses.count(False),
            "names only an input": bool(self._named & inputs) and not all(uses),
            "amounts left out": len(amounts - typed),
            "companies left out": len({*self._question.companies} - {"", *(company_in(line.key) for line in lines)}),
            "uncalled for": sum(map(self._is_uncalled_for, lines)),
            "a guess": self.rests_on_a_guess(turn),
            "just as named": is_lookup and bool(uses) and all(uses) and self._said_loosely <= FILLER | own,
            "rows spelled out": bool(new) and all(map(self._is_spelled_out, new)),
            "works on the focus": not (is_lookup or self._rare_words or uses)
            and {line.key for line in lines} <= in_focus,
        }

    def _of_its_unit(self, turn: Turn) -> dict[str, float]:
        question = self._question
        words = set(question.words)
        size = abs(turn.value) if turn.move == "divide" and isinstance(turn.value, float) else 1
        wants_a_rate = words & RATE_WORDS or RATIO in question.term_units or self._said & MOVEMENT
        follows_a_rate = any(last.unit == RATIO for last in self._turns[-1:])
        return {
            "a rate unasked": turn.move == LOOKUP and turn.unit == RATIO and not (wants_a_rate or follows_a_rate),
            "a count for an amount": turn.unit == NUMBER and bool(OF_AN_AMOUNT.search(" ".join(question.words))),
            "a share above one": size > 1 and turn.unit == RATIO and bool(words & OF_A_SHARE),
            "a multiple below one": size < 1 and bool(words & OF_A_MULTIPLE),
        }

    def _is_spelled_out(self, line: Line) -> bool:
        return bool(line.row) and {*map(stem, line.row)} - {"total"} <= self._said

    def _is_uncalled_for(self, line: Line) -> bool:
        if line in self._recent:
            return False
        if is_term(line):
            spoken = not self._said_loosely.isdisjoint(map(stem, labels_of(line, with_context=True)))
            spelled_out = bool(self._named) and self._inputs(line.term) <= self._named
            return not (spoken or line.term in self._known_terms or spelled_out)
        if line.is_forecast and LOOKING_AHEAD.isdisjoint(self._question.words) and not self._question.periods.periods:
            return True
        if self._has_a_statement_twin(line) or (line.parent_only and PARENT_WORDS.isdisjoint(self._question.words)):
            return True
        spoken = not (self._said - {"total"}).isdisjoint(map(stem, labels_of(line, with_context=True)))
        related = line.term in self._known_terms or any(line.row == other.row for other in self._recent)
        return not (spoken or related or ("total" in line.row + line.column and not line.prose))
