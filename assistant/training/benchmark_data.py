"""The benchmark files as lessons for each epoch, and the pages held out to judge the result."""

import math
import random
import zlib
from collections.abc import Sequence

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_pages import page_report
from assistant.benchmarks.convfinqa_score import mark
from assistant.dsl import to_tokens
from assistant.explain import to_program
from assistant.models.network import Network
from assistant.replay import replay
from assistant.training.examples import Example, example_of, needs_a_model

HELD_OUT_ONE_IN = 12
ALIGN_AFTER = 0.2  # of the epochs: by then the model labels turns well enough to learn from them
WRITTEN_UNTIL = 0.8  # the last epochs keep to the benchmark's own writers, whose habits differ
LONE_SHARE = 0.7  # of the lone questions per epoch: they take longer to read than turns, and many repeat them


def is_held_out(record: Record) -> bool:
    return zlib.crc32((record.filename or record.id).encode()) % HELD_OUT_ONE_IN == 0


class BenchmarkLessons:
    def __init__(self, records: Sequence[Record], written: Sequence[Record]) -> None:
        self._written = [example_of(record) for record in written]
        self._talks: list[Example] = []
        self._lone: list[Example] = []
        self._unlabelled = [record for record in records if needs_a_model(record)]
        self._learn([record for record in records if not needs_a_model(record)], None)

    def lessons(self, done: float, network: Network) -> list[Example]:
        if done >= ALIGN_AFTER:
            self._learn(self._unlabelled, network)
            self._unlabelled = []
        written = self._written if done < WRITTEN_UNTIL else []
        return self._talks + written + random.sample(self._lone, math.ceil(LONE_SHARE * len(self._lone)))

    def _learn(self, records: Sequence[Record], network: Network | None) -> None:
        for record in sorted(records, key=lambda record: record.filename):
            (self._talks if len(record.questions) > 1 else self._lone).append(example_of(record, network))


def execution_accuracy(records: Sequence[Record], network: Network) -> float:
    """In percent, with the model's own answers as history."""
    marks = [
        mark(record, at, to_tokens(to_program(turn.expression)) if turn.expression else ()).execution_right is True
        for record in records
        for at, turn in enumerate(replay(page_report(record), record.questions, network))
    ]
    return 100 * sum(marks) / max(1, len(marks))
