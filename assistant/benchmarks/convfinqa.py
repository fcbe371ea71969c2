"""Loads ConvFinQA's files (Chen et al., 2022), and FinQA's as conversations of one question."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from assistant.benchmarks.damage import repaired
from assistant.benchmarks.files import read_json
from assistant.dsl import execute, parse
from index.errors import TieoutError
from index.meaning.figures import parse_figure


def _as_number(typed: object) -> object:
    """People type answers as the page prints them: "$1,200", "(310)", "14.1%"."""
    if isinstance(typed, bool):
        return as_answer(typed)
    figure = parse_figure(typed.strip()) if isinstance(typed, str) else None
    if figure and figure.mark in ("", "%"):
        return figure.number / 100 if figure.mark else figure.number
    return typed


Answer = Annotated[float | str, Field(union_mode="left_to_right"), BeforeValidator(_as_number)]  # or "yes" or "no"
_Cell = Annotated[str, BeforeValidator(lambda cell: "" if cell is None else cell)]
DECIMALS = 5  # to which the benchmark rounds its answers
EXPECTED = "a list of ConvFinQA records, like the benchmark's dev.json"


@dataclass(frozen=True, slots=True)
class SourceQuestion:
    """A FinQA question from which a conversation was made."""

    question: str = ""
    program: str = ""
    exe_ans: Answer | None = None


@dataclass(frozen=True, slots=True)
class Record:
    """A page and a conversation about it."""

    id: str
    filename: str
    pre_text: tuple[str, ...]
    table: tuple[tuple[str, ...], ...]
    post_text: tuple[str, ...]
    questions: tuple[str, ...]
    # The gold, one for each question, or empty. Turns that a turn-level file leaves out have "" and None.
    programs: tuple[str, ...] = ()
    answers: tuple[Answer | None, ...] = ()
    source_questions: tuple[SourceQuestion, ...] = ()  # `qa`, or `qa_0` and `qa_1`
    qa_split: tuple[int, ...] = ()  # which of those each turn belongs to
    gold_places: tuple[tuple[str, ...], ...] = ()  # each turn's `gold_ind`, such as ("table_2", "text_7")

    @property
    def is_hybrid(self) -> bool:
        """Made from two FinQA questions, where a simple conversation is made from one."""
        return self.id.startswith("Double_") or len(self.source_questions) > 1 or any(self.qa_split)

    def part(self, turn: int) -> int | None:
        """Of a hybrid conversation: 0 or 1, if the file says."""
        return self.qa_split[turn] if self.is_hybrid and turn < len(self.qa_split) else None

    @property
    def source_programs(self) -> tuple[str, ...]:
        return tuple(source.program for source in self.source_questions if source.program)

    def turn_id(self, turn: int) -> str:
        return f"{self.id}_{turn}"


class _Annotation(BaseModel, coerce_numbers_to_str=True):
    dialogue_break: tuple[str, ...] = ()
    turn_program: tuple[str, ...] = ()
    exe_ans_list: tuple[Answer | None, ...] = ()
    qa_split: tuple[int, ...] = ()
    cur_dial: tuple[str, ...] = ()
    cur_program: str = ""
    exe_ans: Answer | None = None
    gold_ind: dict[str, str] | tuple[str, ...] = ()


class _Item(BaseModel, coerce_numbers_to_str=True):
    id: str
    filename: str = ""
    pre_text: tuple[str, ...]
    table: tuple[tuple[_Cell, ...], ...]
    post_text: tuple[str, ...]
    annotation: _Annotation = _Annotation()
    qa: SourceQuestion | None = None
    qa_0: SourceQuestion | None = None
    qa_1: SourceQuestion | None = None


def load_records(path: Path | str) -> list[Record]:
    """From .json or .json.gz, with or without answers. The turns of a turn-level file are joined up again."""
    path = Path(path)
    conversations: dict[str, list[_Item]] = defaultdict(list)
    seen: set[str] = set()
    for item in read_json(path, list[_Item], EXPECTED):
        if item.id in seen:
            raise TieoutError(f"{path.name} has the id {item.id!r} twice; give each record its own.")
        seen.add(item.id)
        conversations[item.id.removesuffix(f"_{len(item.annotation.cur_dial) - 1}")].append(item)
    if not conversations:
        raise TieoutError(f"{path.name} has no records; it should hold {EXPECTED}.")
    return [_record(name, items, path) for name, items in conversations.items()]


def _record(name: str, items: Sequence[_Item], path: Path) -> Record:
    first = items[0]
    questions, programs, answers = _turns(items)
    if not questions:
        raise TieoutError(f"Record {name!r} of {path.name} has no questions; list them in annotation.dialogue_break.")
    if any(gold and len(gold) != len(questions) for gold in (programs, answers)):
        raise TieoutError(f"Record {name!r} of {path.name} needs one gold program and answer per question, or none.")
    if not all(question.strip() for question in questions):
        raise TieoutError(f"Record {name!r} of {path.name} has an empty question; fill it in or remove it.")
    for answer in answers:
        is_figure = isinstance(answer, float) and math.isfinite(answer)
        if answer is not None and not is_figure and as_answer(answer) not in ("yes", "no"):
            remedy = "write a plain number, yes or no, or null to leave the turn unscored"
            raise TieoutError(f"Record {name!r} of {path.name} has the gold answer {str(answer)[:40]!r}; {remedy}.")
    places = {len(item.annotation.cur_dial) - 1: tuple(item.annotation.gold_ind) for item in items}
    record = Record(
        name,
        first.filename,
        first.pre_text,
        first.table,
        first.post_text,
        tuple(map(repaired, questions)),
        programs if any(programs) else (),
        answers if any(answer is not None for answer in answers) else (),
        tuple(source for source in (first.qa, first.qa_0, first.qa_1) if source),
        max((item.annotation.qa_split for item in items), key=len),
        tuple(places.get(turn, ()) for turn in range(len(questions))) if any(places.values()) else (),
    )
    return _with_answers(record, path) if record.programs and not record.answers else record


def _with_answers(record: Record, path: Path) -> Record:
    """Someone who writes their own conversations need not work out what the programs come to."""
    try:
        values = [execute(parse(program)) if program else None for program in record.programs]
    except TieoutError as error:
        raise TieoutError(f"Record {record.id!r} of {path.name} has a gold program with no answer. {error}") from None
    return replace(record, answers=tuple(None if value is None else as_answer(value) for value in values))


def as_answer(value: float | bool | str) -> Answer:
    """As the benchmark writes it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value.strip().lower() if isinstance(value, str) else round(value, DECIMALS)


def _turns(items: Sequence[_Item]) -> tuple[tuple[str, ...], tuple[str, ...], tuple[Answer | None, ...]]:
    annotation, source = items[0].annotation, items[0].qa
    if annotation.cur_dial:
        by_turn = {len(item.annotation.cur_dial) - 1: item.annotation for item in items}
        questions = by_turn[max(by_turn)].cur_dial
        turns = [by_turn.get(turn, _Annotation()) for turn in range(len(questions))]
        return questions, tuple(turn.cur_program for turn in turns), tuple(turn.exe_ans for turn in turns)
    if not annotation.dialogue_break and source and source.question:
        return (source.question,), (source.program,), (source.exe_ans,)
    return annotation.dialogue_break, annotation.turn_program, annotation.exe_ans_list
