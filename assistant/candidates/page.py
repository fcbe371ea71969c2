"""Candidates for a benchmark's single page: every number on it, as printed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.candidates.common import UNLABELLED, constant_candidate, meaning_of, value_traits
from assistant.candidates.situation import Candidate, Situation, Traits, Wording
from assistant.catalogue.sentences import prose_words
from assistant.compose import value_of
from assistant.expression import Earlier, Operand, fact_operand, operands
from assistant.glossary import load_glossary
from assistant.language.question import Question, read_question
from assistant.language.words import content_words, is_content
from assistant.turn import Turn
from assistant.when import When
from index.report import NUMBER, RATIO, Fact, Report

CONSTANTS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 100, 1e3, 1e6, 1e9, -1)
TITLE_WORDS = 25


class PageCandidates:
    def __init__(self, report: Report) -> None:
        self._report, self._glossary = report, load_glossary()
        cells = [fact for fact in report.facts if fact.kind == "cell"]
        self._years = [fact.period.year for fact in cells if fact.period]
        self._rows, self._columns = (sorted({fact.place[axis] for fact in cells}) for axis in (0, 1))
        self._fixed = [candidate for fact in report.facts for candidate in self._from_fact(fact)]
        self._fixed += map(constant_candidate, CONSTANTS)

    def situation(self, text: str, turns: Sequence[Turn]) -> Situation:
        questions = tuple(read_question(each, self._glossary) for each in (*(turn.question for turn in turns), text))
        results = [_result(at, turn, questions[at]) for at, turn in enumerate(turns) if turn.expression]
        used = [operands(turn.expression) if turn.expression else () for turn in turns]
        return Situation(
            questions,
            (*self._fixed, *(candidate for question in questions for candidate in _stated(question)), *results),
            tuple(turn.move for turn in turns),
            tuple(tuple(meaning_of(operand.value) for operand in each) for each in used),
            tuple(tuple((When(p.year),) if p.year else () for p in q.periods.periods) for q in questions),
            as_printed=True,
        )

    def _from_fact(self, fact: Fact) -> Iterator[Candidate]:
        """Programs also use a negative figure without its sign, and a percentage without dividing it by 100."""
        percent = "%" in fact.printed
        printed = fact.value / fact.scale
        values = {"": printed / 100 if percent else printed}
        if fact.unit == RATIO:
            values["twin"] = printed if percent else printed / 100
        if printed < 0:
            values["unsigned"] = -values[""]
        wording, when = self._wording(fact), When(fact.period.year) if fact.period else None
        row, column = fact.place if fact.kind == "cell" else (0, -1)
        for form, value in values.items():
            operand = replace(fact_operand(self._report, fact), value=value, unit=NUMBER, scale=1)
            traits = {form: 1, **value_traits(value), **self._traits(fact)}
            line = f"{fact.kind} {fact.block} {row}"
            place = (fact.kind, row if fact.kind == "cell" else -1, column)
            yield Candidate(operand, value, meaning_of(value), wording, traits, when, line, place)

    def _wording(self, fact: Fact) -> Wording:
        labels = fact.labels
        if fact.kind == "prose":
            before, after, sentence = prose_words(self._report, fact)
            return Wording(before, after, content_words(labels.row), sentence)
        term = self._glossary.recognise(labels.row, labels.section, fact.unit)
        title = content_words(self._report.tables[fact.block].title)[-TITLE_WORDS:]
        row, column, section = map(content_words, (labels.row, labels.column, labels.section))
        return Wording(row, column, section, title, term[0] if term else "")

    def _traits(self, fact: Fact) -> Traits:
        year = fact.period.year if fact.period else None
        traits: dict[str, float] = {
            fact.kind: 1,
            "money": fact.unit.isupper(),
            "ratio": fact.unit == RATIO,
            "currency sign": "$" in fact.printed,
            f"scale {fact.scale:g}": 1,
            "dated": year is not None,
            "latest": year == max(self._years, default=0),
            "earliest": year == min(self._years, default=0),
            "foots": fact.foots,
        }
        if fact.kind == "prose":
            others = [
                f.place for f in self._report.facts if (f.kind, f.block, f.unit) == ("prose", fact.block, fact.unit)
            ]
            return traits | {f"rank {others.index(fact.place)}": 1, "last column": fact.place == others[-1]}
        row, column = self._rows.index(fact.place[0]), self._columns.index(fact.place[1])
        return traits | {
            f"rank {column}": 1,
            "first row": row == 0,
            "last row": row == len(self._rows) - 1,
            "depth": row / len(self._rows),
            "last column": column == len(self._columns) - 1,
            "total row": "total" in fact.labels.row.lower(),
            "total column": "total" in fact.labels.column.lower(),
        }


def _stated(question: Question) -> Iterator[Candidate]:
    for number in question.amounts:
        traits = {"stated": 1, "ratio": number.unit == RATIO, **value_traits(number.typed)}
        yield Candidate(Operand(number.typed), number.typed, meaning_of(number.typed), UNLABELLED, traits)


def _result(at: int, turn: Turn, question: Question) -> Candidate:
    assert turn.expression
    value = value_of(turn.expression)
    years = [period.year for period in question.periods.periods if period.year]
    return Candidate(
        Earlier(at, turn.expression),
        value,
        ("result", at) if math.isnan(value) else meaning_of(value),
        Wording(tuple(filter(is_content, question.words))),
        {"result": 1, "unusable": math.isnan(value), **value_traits(value)},
        When(years[-1]) if years else None,
        turn=at,
    )
