"""A record's page as rows and sentences: which hold a program's operands, and which the search finds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_pages import page_report
from assistant.catalogue.line import Line
from assistant.catalogue.retrieval import Clue, WordIndex
from assistant.dsl import Call, Number, Program, ProgramError, parse, steps_of
from assistant.explain import answer
from assistant.expression import Expression, Operand, Operation, Source, fact_operand
from assistant.language.words import content_words
from assistant.turn import Turn
from index.report import NUMBER, RATIO, Fact, Report

Place = str  # as the benchmark names it: "table_2" is the table's third row, "text_0" the first sentence
Evidence = tuple[frozenset[Place], ...]  # one place from each set is needed: a figure may be printed twice
RECALL_AT = 3


def place_of(fact: Fact) -> Place:
    return f"table_{fact.place[0]}" if fact.kind == "cell" else f"text_{fact.block}"


def numbers_in(program: Program) -> list[Number]:
    arguments = [program, *(argument for step in steps_of(program) for argument in step.arguments)]
    return list(dict.fromkeys(each for each in arguments if isinstance(each, Number)))


class Page:
    """It holds none of the record's gold, so it can be handed to the system under test."""

    def __init__(self, record: Record) -> None:
        self._record = Record(record.id, record.filename, record.pre_text, record.table, record.post_text, ())

    @cached_property
    def report(self) -> Report:
        return page_report(self._record)

    @cached_property
    def places(self) -> dict[Place, list[Fact]]:
        """The rows and sentences that hold a number."""
        places: dict[Place, list[Fact]] = {}
        for fact in self.report.facts:
            places.setdefault(place_of(fact), []).append(fact)
        return places

    def text(self, place: Place) -> str:
        first = self.places[place][0]
        if first.kind == "prose":
            return self.report.passages[first.block].text
        cells = (f"{fact.labels.column} is {fact.printed}".removeprefix(" is ") for fact in self.places[place])
        return f"{first.labels.row}: {'; '.join(cells)}"

    def search(self, questions: Sequence[str], count: int) -> list[Place]:
        """The best places for the questions so far, by the word index that finds a filing's lines."""
        words = (word for question in questions for word in content_words(question))
        found = self._index.best([Clue(word) for word in words], (count,))
        return list(dict.fromkeys([*(line.key for line, _ in found), *self.places]))[:count]

    def facts_for(self, number: Number) -> list[Fact]:
        return [] if number.is_constant else [fact for fact in self.report.facts if _prints(fact, number.value)]

    def worked(self, question: str, program: Program, meant: Sequence[Source] = ()) -> Turn:
        """A program as an answer with steps. A figure that is printed twice is the one `meant`, or else the first."""

        def expression(node: Program) -> Expression:
            if isinstance(node, Call):
                return Operation(node.operator, tuple(map(expression, node.arguments)))
            if found := [fact_operand(self.report, fact) for fact in self.facts_for(node)]:
                return replace(
                    max(found, key=lambda each: each.source in meant), value=node.value, unit=NUMBER, scale=1
                )
            return Operand(node.value, constant=node.is_constant)

        return answer(question, expression(program))

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(list(self._lines()))

    def _lines(self) -> Iterator[Line]:
        for place, facts in self.places.items():
            if facts[0].kind == "prose":
                yield Line(place, NUMBER, (), context=content_words(self.text(place)), key=place)
            else:
                labels, title = facts[0].labels, self.report.tables[0].title
                columns = " ".join(fact.labels.column for fact in facts)
                row, column, section, context = map(content_words, (labels.row, columns, labels.section, title))
                yield Line(place, NUMBER, row, column, section, context, key=place)


def gold_program(record: Record, turn: int) -> Program | None:
    """None where the file has none, or one with FinQA's table operators."""
    try:
        return parse(record.programs[turn]) if record.programs else None
    except ProgramError:
        return None


def gold_evidence(record: Record, turn: int, page: Page) -> Evidence:
    """The file's `gold_ind`; without it, the places that hold the gold operands."""
    if record.gold_places and record.gold_places[turn]:
        return tuple(frozenset([place]) for place in record.gold_places[turn])
    program = gold_program(record, turn)
    holders = (frozenset(map(place_of, page.facts_for(number))) for number in (numbers_in(program) if program else ()))
    return tuple(dict.fromkeys(filter(None, holders)))


def recall(evidence: Evidence, found: Sequence[Place]) -> float | None:
    return sum(not places.isdisjoint(found) for places in evidence) / len(evidence) if evidence else None


def _prints(fact: Fact, value: float) -> bool:
    """Programs also use a negative figure without its sign, and a percentage with or without its division by 100."""
    printed = abs(fact.value / fact.scale)
    return math.isclose(printed, abs(value)) or (fact.unit == RATIO and math.isclose(printed / 100, abs(value)))
