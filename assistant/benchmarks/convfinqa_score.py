"""ConvFinQA's two metrics, and its submission file."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from assistant.benchmarks.convfinqa import Answer, Record
from assistant.benchmarks.files import read_json
from assistant.dsl import CONVFINQA_OPERATORS, Program, ProgramError, equivalent, execute, parse, steps_from_tokens
from assistant.dsl.parser import END
from index.errors import TieoutError

Predictions = Mapping[str, Sequence[str]]  # each turn's tokens, by turn id
DECIMALS = 5  # to which the benchmark rounds its answers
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


class _Prediction(BaseModel, coerce_numbers_to_str=True):
    id: str
    predicted: list[str]


def mark(record: Record, turn: int, tokens: Sequence[str]) -> Mark:
    gold_program = record.programs[turn] if record.programs else ""
    gold_answer = record.answers[turn] if record.answers else None
    try:
        steps = _submitted_steps(tokens)
        value: Answer | None = [_as_answer(execute(step)) for step in steps][-1]  # one failing step fails them all
    except TieoutError:
        steps, value = [], None
    return Mark(
        value,
        gold_program,
        gold_answer,
        None if gold_answer is None else value == _as_answer(gold_answer),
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
        execution_accuracy=_percent([bool(each.execution_right) for each in graded]),
        program_accuracy=_percent(programs) if programs else None,
        unanswered=sum(each.value is None for each in graded),
    )


def score(records: Sequence[Record], predictions: Predictions) -> Scores:
    turns = {record.turn_id(turn): (record, turn) for record in records for turn in range(len(record.questions))}
    scores = scores_of([mark(*place, predictions.get(turn_id, ())) for turn_id, place in turns.items()])
    if scores is None:
        raise TieoutError("The gold file has no answers; score against one that has, such as dev.json.")
    if not turns.keys() & predictions.keys():
        raise TieoutError(f"No prediction is for a turn of the gold file; ids look like {next(iter(turns))!r}.")
    return scores


def read_predictions(path: Path) -> Predictions:
    rows = read_json(path, list[_Prediction], EXPECTED)
    for turn_id, count in Counter(row.id for row in rows).most_common(1):
        if count > 1:
            raise TieoutError(f"{path.name} has {count} predictions for {turn_id!r}; keep one.")
    return {row.id: row.predicted for row in rows}


def write_predictions(predictions: Predictions, path: Path) -> Path:
    rows = [json.dumps({"id": turn_id, "predicted": list(tokens)}) for turn_id, tokens in predictions.items()]
    try:
        path.write_text("[\n" + ",\n".join(rows) + "\n]\n", encoding="utf-8")
    except OSError as error:
        raise TieoutError(f"Cannot write {path}: {error.strerror}; choose another place.") from None
    return path


def _submitted_steps(tokens: Sequence[str]) -> list[Program]:
    """The benchmark allows less than the DSL: six operators, and no nesting."""
    tokens = [*(tokens if tokens and tokens[-1] == ")" else tokens[:-1]), END]  # it ignores the end mark's spelling
    names = [token.removesuffix("(") for token in tokens[:-1:STEP_TOKENS]]
    flat = all(token == ")" for token in tokens[STEP_TOKENS - 1 :: STEP_TOKENS])
    if len(tokens) != 2 and not (flat and set(names) <= set(CONVFINQA_OPERATORS)):
        raise ProgramError("The program is not in the benchmark's format; write each step as four tokens.")
    return steps_from_tokens(tokens)


def _as_answer(value: float | bool | str) -> Answer:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value.strip().lower() if isinstance(value, str) else round(value, DECIMALS)


def _same_program(predicted: Program, gold: str) -> bool:
    try:
        return equivalent(predicted, parse(gold))
    except ProgramError:  # FinQA's table operators, which no ConvFinQA prediction can match
        return False


def _percent(verdicts: Sequence[bool]) -> float:
    return round(100 * sum(verdicts) / len(verdicts), 2)
