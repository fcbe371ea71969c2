"""FinChain's step metrics: DTWNormGate, final answer correctness (FAC), and their product, ChainEval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from assistant.benchmarks.solutions import SolutionStep
from index.errors import TieoutError

STEP_TOKENS = 128


@dataclass(frozen=True, slots=True)
class Tolerances:
    """As shares of the gold figure."""

    answer: float = 0.05
    step: float = 0.15

    def __post_init__(self) -> None:
        if not (0 <= self.answer < 1 and 0 <= self.step < 1):
            raise TieoutError("A tolerance is a share from 0 to below 1; write 5% as 0.05.")


USUAL_TOLERANCES = Tolerances()


@dataclass(frozen=True, slots=True)
class Pair:
    ours: int
    gold: int
    score: float  # from 0 to 1


@dataclass(frozen=True, slots=True)
class Alignment:
    ours: Sequence[SolutionStep]
    gold: Sequence[SolutionStep]
    path: Sequence[Pair]
    answer_right: bool

    @property
    def dtw_norm_gate(self) -> float:
        return fmean(pair.score for pair in self.path) if self.path else 0.0

    @property
    def chaineval(self) -> float:
        return self.dtw_norm_gate * self.answer_right


@dataclass(frozen=True, slots=True)
class StepScores:
    """Means over solutions, in percent."""

    solutions: int
    chaineval: float
    dtw_norm_gate: float
    fac: float


def align(
    ours: Sequence[SolutionStep],
    gold: Sequence[SolutionStep],
    answer_right: bool,
    tolerance: float,
    scales: Sequence[float] = (),
) -> Alignment:
    if not ours or not gold:
        return Alignment(ours, gold, (), answer_right)
    scores = _gated_similarities(ours, gold, tolerance, scales)
    path = _warping_path(scores)
    # A gold step pays once. Otherwise repeating one right step would drown out all the wrong ones.
    paid = {column: row for row, column in sorted(path, key=lambda cell: (scores[cell[0]][cell[1]], -cell[0]))}
    pairs = [Pair(row, column, scores[row][column] * (paid[column] == row)) for row, column in path]
    return Alignment(ours, gold, pairs, answer_right)


def step_scores(alignments: Sequence[Alignment]) -> StepScores:
    columns = zip(*((each.chaineval, each.dtw_norm_gate, each.answer_right) for each in alignments), strict=True)
    return StepScores(len(alignments), *map(percent, columns))


def percent(shares: Sequence[float]) -> float:
    return round(100 * fmean(shares), 2)


def _gated_similarities(
    ours: Sequence[SolutionStep], gold: Sequence[SolutionStep], tolerance: float, scales: Sequence[float]
) -> list[list[float]]:
    from index.encoder import encode

    def agree(one: SolutionStep, other: SolutionStep) -> bool:
        return bool(one.result and other.result and one.result.agrees(other.result, tolerance, scales))

    # Steps in words alone have no result to check. They count unless every figure that could be checked is wrong.
    words_count = not any(step.result for step in gold) or any(agree(one, other) for one in ours for other in gold)
    gates = [[agree(one, other) if one.result or other.result else words_count for other in gold] for one in ours]
    passed = [(ours[row].text, gold[at].text) for row, line in enumerate(gates) for at, gate in enumerate(line) if gate]
    # One at a time: the encoder's 8-bit arithmetic depends a little on the rest of a batch.
    texts = {text for one, other in passed if one != other for text in (one, other)}
    vectors = {text: encode([text], STEP_TOKENS)[0] for text in texts}

    def similarity(one: str, other: str) -> float:
        return 1.0 if one == other else min(1.0, max(0.0, float(vectors[one] @ vectors[other])))

    return [
        [similarity(one.text, other.text) if gate else 0.0 for other, gate in zip(gold, line, strict=True)]
        for one, line in zip(ours, gates, strict=True)
    ]


def _warping_path(scores: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    """From the first pair to the last, at the least cost, a pair costing 1 − its score; of equals, the shortest."""
    best, far = {(-1, -1): (0.0, 0)}, (math.inf, 0)

    def before(row: int, column: int) -> tuple[int, int]:
        return min(((row - 1, column - 1), (row - 1, column), (row, column - 1)), key=lambda cell: best.get(cell, far))

    for row, line in enumerate(scores):
        for column, score in enumerate(line):
            cost, length = best[before(row, column)]
            best[row, column] = cost + 1 - score, length + 1
    path = [(len(scores) - 1, len(scores[0]) - 1)]
    while path[-1] != (0, 0):
        path.append(before(*path[-1]))
    return path[::-1]
