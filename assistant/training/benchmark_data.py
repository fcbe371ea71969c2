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
from assistant.training.examples import Example, aligned, labelled

HELD_OUT_ONE_IN = 12
ALIGN_AFTER = 0.3  # of the epochs: by then the model labels turns well enough to learn from them
SINGLE_SHARE = 0.5  # of FinQA's lone questions per epoch; they are harder than turns and would crowd them out


def is_held_out(record: Record) -> bool:
    return zlib.crc32((record.filename or record.id).encode()) % HELD_OUT_ONE_IN == 0


class BenchmarkLessons:
    def __init__(self, records: Sequence[Record]) -> None:
        self._talks = [labelled(record) for record in records if record.programs and len(record.questions) > 1]
        self._singles = [labelled(record) for record in records if record.programs and len(record.questions) == 1]
        self._unlabelled = [record for record in records if not record.programs and record.source_programs]

    def lessons(self, done: float, network: Network) -> list[Example]:
        if done >= ALIGN_AFTER and self._unlabelled:
            self._talks += [aligned(record, network) for record in self._unlabelled]
            self._unlabelled = []
        return self._talks + random.sample(self._singles, math.ceil(SINGLE_SHARE * len(self._singles)))


def execution_accuracy(records: Sequence[Record], network: Network) -> float:
    """In percent, with the model's own answers as history."""
    marks = [
        mark(record, at, to_tokens(to_program(turn.expression)) if turn.expression else ()).execution_right is True
        for record in records
        for at, turn in enumerate(replay(page_report(record), record.questions, network))
    ]
    return 100 * sum(marks) / max(1, len(marks))
