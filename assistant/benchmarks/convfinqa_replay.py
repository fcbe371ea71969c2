"""Puts ConvFinQA's conversations to the model, which sees the page, the questions and its own answers only."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_score import Mark, Predictions, Scores, mark, scores_of, write_predictions
from assistant.dsl import parse, to_tokens
from assistant.dsl.parser import END
from assistant.turn import Turn


@dataclass(frozen=True, slots=True)
class TurnResult:
    id: str
    turn: Turn
    tokens: tuple[str, ...]
    mark: Mark


@dataclass(frozen=True, slots=True)
class Replay:
    results: tuple[TurnResult, ...]

    @property
    def scores(self) -> Scores | None:
        """None for a file without answers."""
        return scores_of([result.mark for result in self.results])

    @property
    def predictions(self) -> Predictions:
        return {result.id: result.tokens for result in self.results}

    def write_predictions(self, path: Path) -> Path:
        return write_predictions(self.predictions, path)


def replay_record(record: Record) -> list[TurnResult]:
    from assistant.benchmarks.convfinqa_pages import page_report
    from assistant.replay import replay

    results = []
    for number, turn in enumerate(replay(page_report(record), record.questions)):
        tokens = tuple(to_tokens(parse(turn.program))) if turn.program else (END,)
        results.append(TurnResult(record.turn_id(number), turn, tokens, mark(record, number, tokens)))
    return results


def replay_records(records: Sequence[Record], progress: Callable[[int, int], None] | None = None) -> Replay:
    """`progress` is told the conversations done, and how many there are."""
    results: list[TurnResult] = []
    for done, record in enumerate(records, 1):
        results += replay_record(record)
        if progress:
            progress(done, len(records))
    return Replay(tuple(results))
