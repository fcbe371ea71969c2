"""One question with its answer."""

from dataclasses import dataclass
from typing import Literal

from assistant.expression import Expression, Operand, Source
from index.report import Period

Kind = Literal["number", "boolean", "series", "choice", "passage", "clarify", "not_found"]


@dataclass(frozen=True, slots=True)
class Point:
    label: str
    value: float


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    value: float | bool


@dataclass(frozen=True, slots=True)
class Presentation:
    """How the question asked for the figure to be written. It never changes the value."""

    scale: float | None = None  # 1e6 for "in millions", 0.01 for "in percent", 0.0001 for basis points
    decimals: int | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """One of the meanings that a clarification offers. Asking its label chooses it."""

    label: str
    expression: Expression
    move: str = ""


@dataclass(frozen=True, slots=True)
class Subject:
    """A line of the catalogue in a period, whether or not the reports give it."""

    line: str
    period: Period | None


@dataclass(frozen=True, slots=True)
class Turn:
    question: str
    resolved: str
    kind: Kind
    text: str
    value: float | bool | str | tuple[Point, ...] | None = None
    unit: str = ""
    program: str = ""
    steps: tuple[Step, ...] = ()
    sources: tuple[Source, ...] = ()
    confidence: float = 0.0
    seconds: float = 0.0
    expression: Expression | None = None
    presentation: Presentation = Presentation()
    notices: tuple[str, ...] = ()  # a recast figure, year ends that differ
    definitions: tuple[str, ...] = ()  # of the glossary metrics used
    readings: tuple[Reading, ...] = ()
    runners_up: tuple[Operand, ...] = ()  # the next likeliest facts, for correcting an operand
    move: str = ""  # the kind of calculation that the model chose, which later turns may repeat
    sought: tuple[Subject, ...] = ()  # what a turn with no expression was about, so that follow-ups can lean on it
