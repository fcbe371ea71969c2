"""What the model makes of one problem, as plain probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from assistant.compose import Senseless
from assistant.glossary.quantities import quantities
from assistant.language.words import is_content
from assistant.problems.arithmetic import CONSTANTS, MOST_STEPS, Step
from assistant.problems.decoder import FINISH, GO_ON
from assistant.problems.features import batch_of, facts_of
from assistant.problems.network import ANSWER_UNITS, KINDS, Network, Read
from assistant.problems.problem import Problem, words_of
from assistant.problems.worked import Worked, leaves

Chances = NDArray[np.float32]

BEAM_WIDTH, NEGLIGIBLE = 10, 0.002
NAME_SHARE = 0.3  # of the attention that a name's strongest word gets, for the word beside it to belong to the name
# What a calculation's belief is multiplied by for a number that it leaves out, at least and at most.
LEAST_IDLE, FIRM_IDLE, GIVEN_IDLE = 0.02, 0.7, 0.3


class Candidate(NamedTuple):
    answer: Worked
    belief: float


@dataclass(frozen=True, slots=True)
class Reading:
    problem: Problem
    network: Network
    read: Read

    def chances(self, logits: torch.Tensor) -> Chances:
        return logits[0].softmax(-1).numpy()

    @property
    def kinds(self) -> dict[str, float]:
        return dict(zip(KINDS, self.chances(self.read.kind).tolist(), strict=True))

    @property
    def units(self) -> dict[str, float]:
        return dict(zip(ANSWER_UNITS, self.chances(self.read.unit).tolist(), strict=True))

    @property
    def needed(self) -> list[float]:
        """For each number, the chance that the answer rests on it."""
        return list(self.read.used[0].sigmoid().tolist())

    @property
    def idle(self) -> list[float]:
        """For each number, what leaving it out costs. People seldom state an amount that does not matter."""
        givens, costs = len(self.problem.givens), []
        for at, (number, needed) in enumerate(zip(self.problem.numbers, self.needed, strict=False)):
            if at < givens or not number.is_firm or number.value == 1:
                costs.append(max(1 - needed, GIVEN_IDLE))
            else:
                costs.append(max((1 - needed) * FIRM_IDLE, LEAST_IDLE))
        return costs

    @property
    def reported(self) -> range:
        """The words that name a report's figure."""
        chances = self.read.reported[0, 1:].sigmoid().numpy()
        chances[: self.problem.opening] = 0
        return _run(chances, 0.5)

    def name(self, number: int | None = None) -> str:
        """The question's own words for one of its numbers, or for what it asks."""
        attention = self.chances(self.read.naming)[0 if number is None else number + 1, 1:]
        words = [self.problem.words[at] for at in _run(attention, NAME_SHARE * attention.max())]
        while words and words[-1].removesuffix("s") not in _nouns():
            words.pop()
        is_a_name = all(word.isalpha() or word == "-" for word in words)
        return " ".join(dropwhile(lambda word: not is_content(word), words)).replace(" - ", "-") * is_a_name


@cache
def _nouns() -> frozenset[str]:
    """The words that the glossary's names end in. The model also attends to verbs, which make poor labels."""
    return frozenset(words_of(name)[-1].removesuffix("s") for each in quantities().values() for name in each.said)


def _run(weights: Chances, least: float) -> range:
    """The stretch around the greatest weight in which none is below `least`."""
    start = stop = int(weights.argmax())
    while stop < len(weights) and weights[stop] >= least:
        stop += 1
    while 0 < start < stop and weights[start - 1] >= least:
        start -= 1
    return range(start, stop)


@torch.no_grad()
def read_with(network: Network, problem: Problem) -> Reading:
    return Reading(problem, network, network(batch_of([problem])))


@torch.no_grad()
def calculations(reading: Reading) -> Iterator[Candidate]:
    """The decoder's likeliest. A step whose units are nonsense is dropped, and its belief with it."""
    problem, read, decoder = reading.problem, reading.read, reading.network.decoder
    hidden, count = torch.zeros((*read.words.shape[:2], 1), dtype=torch.bool), torch.tensor([len(problem.numbers)])
    board = decoder.begin(read.words, hidden, read.figures, count, MOST_STEPS)
    beam = [(1.0, [*CONSTANTS, *leaves(problem.numbers)])]
    for done in range(MOST_STEPS + 1):
        facts = torch.tensor([[facts_of(each, problem) for each in figures] for _, figures in beam])
        status, steps = (each.exp() for each in decoder(board, facts))
        for (belief, figures), finish in zip(beam if done else (), status[:, FINISH].tolist(), strict=False):
            yield Candidate(figures[-1], belief * finish)
        ahead = steps * (torch.tensor([belief for belief, _ in beam]) * status[:, GO_ON])[:, None, None, None]
        best = ahead.flatten().topk(BEAM_WIDTH)
        grown, chosen = [], []
        for belief, (row, *step) in zip(
            best.values.tolist(),
            np.transpose(np.unravel_index(best.indices.numpy(), ahead.shape)).tolist(),
            strict=True,
        ):
            if belief >= NEGLIGIBLE and done < MOST_STEPS and (result := _result(Step(*step), beam[row][1])):
                grown.append((belief, [*beam[row][1], result]))
                chosen.append((row, *step))
        if not grown:
            return
        beam, taken = grown, torch.tensor(chosen)
        board = decoder.advance(board.rows(taken[:, 0]), taken[:, 1:])


def _result(step: Step, figures: list[Worked]) -> Worked | None:
    try:
        return step.result(figures)
    except Senseless:
        return None
