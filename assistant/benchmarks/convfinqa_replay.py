"""Puts ConvFinQA's conversations to a system, which sees the page, the questions and its own answers only."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_evidence import RECALL_AT, Page, gold_evidence, gold_program, recall
from assistant.benchmarks.convfinqa_score import (
    Mark,
    Predictions,
    Scores,
    mark,
    scores_of,
    submitted,
    write_predictions,
)
from assistant.benchmarks.solutions import Amount, SolutionStep, split_steps
from assistant.benchmarks.step_scores import USUAL_TOLERANCES, Alignment, align, percent, step_scores
from assistant.dsl import Number, parse, to_tokens
from assistant.dsl.parser import END
from assistant.expression import Source
from assistant.systems.shipped import shipped
from assistant.systems.system import System, talk_of
from assistant.turn import Turn
from index.errors import TieoutError


@dataclass(frozen=True)
class TurnResult:
    id: str
    turn: Turn
    tokens: tuple[str, ...]
    mark: Mark
    record: Record
    number: int  # in its conversation, from 0
    page: Page

    @cached_property
    def gold(self) -> Turn | None:
        program = gold_program(self.record, self.number)
        return self.page.worked(self.turn.question, program, self.turn.sources) if program else None

    @cached_property
    def alignment(self) -> Alignment | None:
        """Both sides' steps are rendered from their programs, with earlier answers written out as the gold's are."""
        if not self.gold:
            return None
        ours, gold = _steps(_worked(self.page, self.turn.question, self.tokens, self.turn.sources)), _steps(self.gold)
        value, wanted = self.mark.value, self.mark.gold_answer
        if isinstance(value, float) and isinstance(wanted, float):
            right = Amount(value).agrees(Amount(wanted), USUAL_TOLERANCES.answer)
        else:
            right = bool(self.mark.execution_right)
        return align(ours, gold, right, USUAL_TOLERANCES.step)

    @cached_property
    def recall(self) -> float | None:
        found = self.page.search(self.record.questions[: self.number + 1], RECALL_AT)
        return recall(gold_evidence(self.record, self.number, self.page), found)

    @property
    def selects_a_number(self) -> bool | None:
        """None where there is no gold program to tell by."""
        return isinstance(gold_program(self.record, self.number), Number) if self.mark.gold_program else None


GROUPS: dict[str, Callable[[TurnResult], bool]] = {
    "number_selection": lambda result: result.selects_a_number is True,
    "calculation": lambda result: result.selects_a_number is False,
    "simple": lambda result: not result.record.is_hybrid,
    "hybrid": lambda result: result.record.is_hybrid,
    "hybrid_first_part": lambda result: result.record.part(result.number) == 0,
    "hybrid_second_part": lambda result: result.record.part(result.number) == 1,
}


@dataclass(frozen=True)
class Replay:
    results: tuple[TurnResult, ...]
    searched: bool = True  # False for a submission, whose system did not use our search

    @cached_property
    def scores(self) -> Scores | None:
        """None for a file without answers."""
        graded = [result for result in self.results if result.mark.execution_right is not None]
        overall = _accuracy(graded)
        if overall is None:
            return None
        groups = {name: _accuracy(filter(belongs, graded)) for name, belongs in GROUPS.items()}
        turns = {number: _accuracy(r for r in graded if r.number == number) for number in {r.number for r in graded}}
        recalls = [result.recall for result in graded if self.searched and result.recall is not None]
        alignments = [
            result.alignment for result in graded if result.mark.program_right is not None and result.alignment
        ]
        return replace(
            overall,
            groups={name: scores for name, scores in groups.items() if scores},
            by_turn={number: scores for number, scores in sorted(turns.items()) if scores},
            recall_at_3=percent(recalls) if recalls else None,
            steps=step_scores(alignments) if alignments else None,
        )

    @property
    def predictions(self) -> Predictions:
        return {result.id: result.tokens for result in self.results}

    def write_predictions(self, path: Path) -> Path:
        return write_predictions(self.predictions, path)

    def without_programs(self) -> "Replay":
        """For a system that gives bare answers, of which program accuracy and steps say nothing."""
        results = [replace(result, mark=replace(result.mark, program_right=None)) for result in self.results]
        return replace(self, results=tuple(results))


def replay_records(
    records: Sequence[Record],
    progress: Callable[[int, int], None] | None = None,
    system: System | None = None,
    gold_facts: bool = False,
) -> Replay:
    """`progress` is told the conversations done, and how many there are."""
    if gold_facts and not any(record.programs or record.gold_places for record in records):
        raise TieoutError("Gold facts come from gold programs or gold_ind, and the file has neither; leave them out.")
    talks = [talk_of(record, gold_facts) for record in records]
    results: list[TurnResult] = []
    for done, (record, talk, turns) in enumerate(zip(records, talks, (system or shipped)(talks), strict=True), 1):
        for number, turn in enumerate(turns):
            tokens = to_tokens(parse(turn.program)) if turn.program else [END]
            results.append(_result(record, number, talk.page, turn, tokens))
        if progress:
            progress(done, len(records))
    return Replay(tuple(results))


def marked(records: Sequence[Record], predictions: Predictions) -> Replay:
    """Any system's submission, as if it had been replayed. A missing prediction is wrong."""
    if not any(record.answers for record in records):
        raise TieoutError("The gold file has no answers; score against one that has, such as dev.json.")
    results = []
    for record, page in zip(records, map(Page, records), strict=True):
        for number, question in enumerate(record.questions):
            tokens = predictions.get(record.turn_id(number), ())
            results.append(_result(record, number, page, _worked(page, question, tokens), tokens))
    if not any(result.id in predictions for result in results):
        raise TieoutError(f"No prediction is for a turn of the gold file; ids look like {results[0].id!r}.")
    return Replay(tuple(results), searched=False)


def _result(record: Record, number: int, page: Page, turn: Turn, tokens: Sequence[str]) -> TurnResult:
    return TurnResult(record.turn_id(number), turn, tuple(tokens), mark(record, number, tokens), record, number, page)


def _worked(page: Page, question: str, tokens: Sequence[str], meant: Sequence[Source] = ()) -> Turn:
    try:
        return page.worked(question, submitted(tokens)[-1], meant)
    except TieoutError:
        return Turn(question, question, "not_found", "No valid program was given.")


def _steps(turn: Turn) -> list[SolutionStep]:
    return [SolutionStep(" ".join(split_steps(step.text)), Amount(float(step.value))) for step in turn.steps]


def _accuracy(results: Iterable[TurnResult]) -> Scores | None:
    return scores_of([result.mark for result in results])
