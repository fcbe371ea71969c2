"""ConvFinQA's two metrics, and its submission file."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from assistant.benchmarks.convfinqa import Answer, Record, as_answer
from assistant.benchmarks.files import read_json, write_text
from assistant.benchmarks.step_scores import StepScores, percent
from assistant.dsl import CONVFINQA_OPERATORS, Program, ProgramError, equivalent, execute, parse, steps_from_tokens
from assistant.dsl.parser import END
from index.errors import TieoutError

Predictions = Mapping[str, Sequence[str]]  # each turn's tokens, by turn id
STEP_TOKENS = 4  # "subtract(", two operands, ")"
EXPECTED = 'a list like [{"id": "{conversation id}_0", "predicted": ["376", "EOF"]}]'


@dataclass(frozen=True, slots=True)
class Mark:
    """How one prediction fares. Each verdict is None where the file has no gold for it."""

    value: Answer | None  # executed and rounded as the benchmark does; None for an invalid program
    gold_program: str
    gold_answer: Answer | None
    execution_right: bool | None
    program_right: bool | None


@dataclass(frozen=True, slots=True)
class Scores:
    turns: int  # that have a gold answer
    execution_accuracy: float  # in percent
    program_accuracy: float | None  # None where the file has answers but no programs
    unanswered: int  # turns with no valid prediction, which count as wrong
    groups: dict[str, "Scores"] = field(default_factory=dict)  # by kind of question and of conversation
    by_turn: dict[int, "Scores"] = field(default_factory=dict)  # by place in the conversation, from 0
    recall_at_3: float | None = None  # of the product's search over the page's rows and sentences
    steps: StepScores | None = None


class _Prediction(BaseModel, coerce_numbers_to_str=True):
    id: str
    predicted: list[str]


def mark(record: Record, turn: int, tokens: Sequence[str]) -> Mark:
    gold_program = record.programs[turn] if record.programs else ""
    gold_answer = record.answers[turn] if record.answers else None
    try:
        steps = submitted(tokens)
        value: Answer | None = [as_answer(execute(step)) for step in steps][-1]  # one failing step fails them all
    except TieoutError:
        steps, value = [], None
    return Mark(
        value,
        gold_program,
        gold_answer,
        None if gold_answer is None else value == as_answer(gold_answer),
        (bool(steps) and _same_program(steps[-1], gold_program)) if gold_program else None,
    )


def scores_of(marks: Sequence[Mark]) -> Scores | None:
    """None if there is no gold."""
    graded = [each for each in marks if each.execution_right is not None]
    programs = [each.program_right for each in marks if each.program_right is not None]
    if not graded:
        return None
    return Scores(
        turns=len(graded),
        execution_accuracy=percent([bool(each.execution_right) for each in graded]),
        program_accuracy=percent(programs) if programs else None,
        unanswered=sum(each.value is None for each in graded),
    )


def read_predictions(path: Path) -> Predictions:
    rows = read_json(path, list[_Prediction], EXPECTED)
    for turn_id, count in Counter(row.id for row in rows).most_common(1):
        if count > 1:
            raise TieoutError(f"{path.name} has {count} predictions for {turn_id!r}; keep one.")
    return {row.id: row.predicted for row in rows}


def write_predictions(predictions: Predictions, path: Path) -> Path:
    rows = [json.dumps({"id": turn_id, "predicted": list(tokens)}) for turn_id, tokens in predictions.items()]
    return write_text(path, "[\n" + ",\n".join(rows) + "\n]\n")


def submitted(tokens: Sequence[str]) -> list[Program]:
    """The benchmark allows less than the DSL: six operators, and no nesting."""
    tokens = [*(tokens if tokens and tokens[-1] == ")" else tokens[:-1]), END]  # it ignores the end mark's spelling
    names = [token.removesuffix("(") for token in tokens[:-1:STEP_TOKENS]]
    flat = all(token == ")" for token in tokens[STEP_TOKENS - 1 :: STEP_TOKENS])
    if len(tokens) != 2 and not (flat and set(names) <= set(CONVFINQA_OPERATORS)):
        raise ProgramError("The program is not in the benchmark's format; write each step as four tokens.")
    return steps_from_tokens(tokens)


def _same_program(predicted: Program, gold: str) -> bool:
    try:
        return equivalent(predicted, parse(gold))
    except ProgramError:  # FinQA's table operators, which no ConvFinQA prediction can match
        return False
