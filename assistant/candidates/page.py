"""Candidates for a benchmark's single page: every number on it, as printed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.candidates.common import UNLABELLED, constant_candidate, meaning_of, value_traits
from assistant.candidates.page_figures import PageFigures
from assistant.candidates.periods import periods_in_reach
from assistant.candidates.situation import Candidate, Mode, Situation, Traits, Wording
from assistant.compose import value_of
from assistant.explain.programs import behind
from assistant.explain.shapes import summed
from assistant.expression import Earlier, Operand, Operation, operands
from assistant.glossary import load_glossary
from assistant.language.question import Question, read_question
from assistant.language.words import is_content
from assistant.moves import LOOKUP
from assistant.turn import Turn
from assistant.when import When
from index.meaning.periods import read_when
from index.report import RATIO, Fact, Report

CONSTANTS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 100, 1e3, 1e6, 1e9, -1)
LONGEST_SUM = 5  # terms that are told apart, for an average to divide by


class PageCandidates:
    def __init__(self, report: Report, mode: Mode = Mode.PAGE) -> None:
        self._glossary, self._mode = load_glossary(), mode
        self._figures = PageFigures(report, self._glossary).candidates()
        self._behind = {candidate.expression: (fact, candidate) for fact, candidate in self._figures}
        self._latest = When(max((f.period.year for f in report.facts if f.kind == "cell" and f.period), default=0))

    def situation(self, text: str, turns: Sequence[Turn]) -> Situation:
        questions = tuple(read_question(each, self._glossary) for each in (*(turn.question for turn in turns), text))
        named = tuple(tuple((When(p.year),) if p.year else () for p in q.periods.periods) for q in questions)
        focus = [readings[0] for each in reversed(named[:-1]) for readings in each if readings][:1]
        reach = periods_in_reach([each for each in named[-1] if each], questions[-1], focus, self._latest)
        figures = (
            replace(each, traits={**reach.get(each.when or When(0), {}), **each.traits, **_fit(fact, questions[-1])})
            for fact, each in self._figures
        )
        stated = (candidate for question in questions for candidate in _stated(question))
        results = [self._result(at, turn, questions) for at, turn in enumerate(turns) if turn.expression]
        used = [operands(turn.expression) if turn.expression else () for turn in turns]
        return Situation(
            questions,
            (*figures, *map(constant_candidate, CONSTANTS), *stated, *results),
            tuple(turn.move for turn in turns),
            tuple(tuple(meaning_of(operand.value) for operand in each) for each in used),
            named,
            self._mode,
        )

    def _result(self, at: int, turn: Turn, questions: Sequence[Question]) -> Candidate:
        """It goes by the words that asked for it, and by the labels of the figures behind it."""
        assert turn.expression
        value, question = value_of(turn.expression), questions[at]
        used = [self._behind[each] for each in operands(turn.expression) if each in self._behind]
        rows, columns = (
            tuple(dict.fromkeys(word for _, each in used for word in getattr(each.wording, name)))
            for name in ("row", "column")
        )
        years = [period.year for period in question.periods.periods if period.year]
        traits = {"result": 1, "unusable": math.isnan(value), **value_traits(value)}
        if isinstance(root := behind(turn.expression), Operation) and root.operator == "add":
            traits[f"sum of {min(len(summed(root)), LONGEST_SUM)}"] = 1
        scale = used[0][0].scale if used and turn.move in (LOOKUP, "add", "subtract") else 0
        if scale:
            traits |= {f"scale {scale:g}": 1, **_fit(used[0][0], questions[-1])}
        return Candidate(
            Earlier(at, turn.expression),
            value,
            ("result", at) if math.isnan(value) else meaning_of(value),
            Wording(tuple(filter(is_content, question.words)), rows, columns),
            traits,
            When(years[-1]) if years else max((each.when for _, each in used if each.when), default=None),
            turn=at,
            scale=scale,
        )


def _fit(fact: Fact, question: Question) -> Traits:
    """Whether it is in the scale, and of the quarter, that the question asks for."""
    wanted, traits = question.presentation.scale, {}
    if wanted and wanted > 1 and fact.unit != RATIO:
        traits = {"finer scale asked": wanted < fact.scale, "coarser scale asked": wanted > fact.scale}
    asked = {_quarter(period.quarter, period.month) for period in question.periods.periods} - {0}
    if not asked:
        return traits
    labelled = read_when(f"{fact.labels.row} {fact.labels.column}" if fact.kind == "cell" else "")
    end = fact.period.end if fact.period else None
    own = _quarter(labelled.quarter, labelled.month or (end.month if end else None))
    return traits | {"quarter named": own in asked, "quarter clashes": own not in {0, *asked}}


def _quarter(quarter: int | None, month: int | None) -> int:
    """Of the calendar year; 0 if neither is known."""
    return quarter or ((month or 0) + 2) // 3


def _stated(question: Question) -> Iterator[Candidate]:
    for number in question.amounts:
        traits = {"stated": 1, "ratio": number.unit == RATIO, **value_traits(number.typed)}
        yield Candidate(Operand(number.typed), number.typed, meaning_of(number.typed), UNLABELLED, traits)
