"""What the model is given for one turn."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from assistant.expression import Expression
from assistant.language.question import Question
from assistant.language.words import Words
from assistant.when import When
from index.encoder import DIMENSIONS

Traits = Mapping[str, float]
Gist = NDArray[np.float16]  # unit vectors for a figure's own words, its setting and its glossary term
NO_GIST: Gist = np.zeros((3, DIMENSIONS), np.float16)


class Mode(IntEnum):
    FILINGS = 0
    PAGE = 1  # replay: figures are not in base units, and only the benchmark's moves are open
    LONE_QUESTION = 2  # the same, but one question does all the steps that a conversation would spread over turns


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Wording:
    """How a candidate is labelled. All the periods of a line share one."""

    row: Words = ()  # in prose, the words before the number
    column: Words = ()  # in prose, the words after it
    section: Words = ()
    context: Words = ()  # the table's title and headings, or the sentence
    term: str = ""  # the glossary term that it is
    company: str = ""
    scope: str = ""  # the segment or other part of the company that it covers
    traits: Traits = field(default_factory=dict)
    nearby: Words = ()  # weaker clues: the sentence before, the table's corner cell, the label's initials
    neighbours: Words = ()  # in prose, the two words on either side, small ones included
    gist: Gist = field(default_factory=lambda: NO_GIST)


@dataclass(slots=True, eq=False)
class Candidate:
    expression: Expression | None  # None for a line that lacks this period: pointing at it declines the question
    value: float
    meaning: Hashable  # candidates that share it are the same figure
    wording: Wording
    traits: Traits
    when: When | None = None
    line: str = ""
    place: tuple[Hashable, int, int] = (None, -1, -1)  # table or passage, row, column
    turn: int | None = None  # whose result it is
    scale: float = 0  # of the printed figure, on a benchmark's page


@dataclass(frozen=True, slots=True)
class Situation:
    questions: tuple[Question, ...]  # the last is the one to answer
    candidates: tuple[Candidate, ...]
    moves: tuple[str, ...]  # the first move of each earlier turn
    subjects: tuple[tuple[Hashable, ...], ...]  # the meanings that each earlier turn used
    named: tuple[tuple[tuple[When, ...], ...], ...]  # for each question and period named, its readings
    mode: Mode

    @property
    def as_printed(self) -> bool:
        return self.mode != Mode.FILINGS
