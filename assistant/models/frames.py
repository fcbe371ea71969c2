"""The dialogue as the encoder reads it.

Outside replay, each name that code has recognised is replaced by one ordinary word of its kind. The encoder then
learns the frame of a question apart from its subject, and "R&D as a % of sales" is seen to be one thing, not two.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from assistant.language.question import Question
from assistant.language.words import Words
from assistant.models.lexicon import START, shared_lexicon

Integers = NDArray[np.int64]
MOST_WORDS, MOST_PIECES = 120, 500  # of one question, and of all: the encoder has 512 positions
CUE_BUCKETS = 1 << 15
TERM, RATE, SEGMENT, PERIOD, COMPANY, STATEMENT = "sales", "margin", "europe", "2020", "acme", "report"
RATE_UNITS = ("ratio", "times")


@dataclass(frozen=True, slots=True)
class Frames:
    pieces: tuple[int, ...]
    piece_turns: Integers
    # For START and each word of each question:
    first_pieces: Integers
    cues: Integers  # a hash of the word as read. Jargon falls into pieces that mean nothing, so it needs its own vector
    ages: Integers  # 0 in the last question, 1 in the one before


def frames_of(questions: Sequence[Question], as_printed: bool) -> Frames:
    frames = [_frame(question, as_printed) for question in questions]
    read = [word for words, _ in frames for word in words]
    pieces, lengths = [shared_lexicon().pieces(word) for word in read], [len(words) for words, _ in frames]
    counts, turns = [len(each) for each in pieces], np.repeat(np.arange(len(frames)), lengths)
    starts = np.cumsum([0, *lengths[:-1]])
    read_as = np.concatenate([start + np.array(at) for start, (_, at) in zip(starts, frames, strict=True)])
    return Frames(
        tuple(piece for each in pieces for piece in each)[:MOST_PIECES],
        np.repeat(turns, counts)[:MOST_PIECES],
        np.minimum(np.cumsum([0, *counts[:-1]])[read_as], MOST_PIECES - 1),
        np.array([zlib.crc32(word.encode(errors="replace")) % CUE_BUCKETS for word in read])[read_as],
        len(frames) - 1 - turns[read_as],
    )


def _frame(question: Question, as_printed: bool) -> tuple[Words, list[int]]:
    """The words to read, and for START and each of the question's words, which of them stands for it."""
    periods = {at: number for number, period in enumerate(question.periods.periods, 1) for at in period.positions}
    read, standing_for, previous = [START], [0], None
    for at, word in enumerate(question.words[:MOST_WORDS]):
        kinds = [
            (COMPANY, question.companies[at]),
            (STATEMENT, question.statements[at]),
            (SEGMENT, question.segments[at]),
            (RATE if question.term_units[at] in RATE_UNITS else TERM, question.terms[at]),
            (PERIOD, periods.get(at)),
        ]
        name = next((kind for kind in kinds if kind[1] and not as_printed), None)
        if name is None or name != previous:
            read.append(name[0] if name else word)
        standing_for.append(len(read) - 1)
        previous = name
    return tuple(read), standing_for
