"""Builds a calculation from the bottom up: each step points at two figures and chooses how to join them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from assistant.models.decoder import NEVER, rows_of
from assistant.problems.arithmetic import CONSTANTS, MOVE_NAMES, SYMMETRIC
from assistant.problems.features import UNITS

WIDTH, PAIR_WIDTH = 160, 112
GO_ON, FINISH, GIVE_UP = range(3)
RELATIONS, TRAITS = 9, 4 + len(UNITS)


class Board(NamedTuple):
    """A batch of calculations in progress."""

    words: Tensor
    hidden_words: Tensor
    asked: Tensor
    state: Tensor
    figures: Tensor  # the constants, the problem's numbers, the results so far, and room for more
    taken: Tensor  # whether a step has used each
    stated: Tensor  # how many figures there were at first
    filled: Tensor  # and how many there are now

    def rows(self, chosen: Tensor) -> "Board":
        return Board(*(part[chosen] for part in self))


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.constants, self.move = nn.Embedding(len(CONSTANTS), WIDTH), nn.Embedding(len(MOVE_NAMES), WIDTH)
        self.traits, self.look = nn.Linear(TRAITS, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.join = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
        self.norm, self.remember = nn.LayerNorm(WIDTH), nn.GRUCell(WIDTH, WIDTH)
        self.survey = nn.Sequential(nn.Linear(5 * WIDTH + 1, WIDTH), nn.GELU())
        self.status, self.steer = nn.Linear(WIDTH, 3), nn.Linear(WIDTH, 2 * WIDTH)
        self.weigh, self.sides = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 4 * PAIR_WIDTH)
        self.relations = nn.Linear(RELATIONS, PAIR_WIDTH)
        self.choose = nn.Sequential(nn.ReLU(), nn.Linear(PAIR_WIDTH, 64), nn.ReLU(), nn.Linear(64, len(MOVE_NAMES)))

    def begin(self, words: Tensor, hidden_words: Tensor, figures: Tensor, counts: Tensor, room: int) -> Board:
        """`figures` opens with what is asked for, and `counts` are those of each problem's numbers."""
        constants = self.constants.weight.expand(len(figures), -1, -1)
        placed = nn.functional.pad(torch.cat([constants, figures[:, 1:]], 1), (0, 0, 0, room))
        asked, filled = figures[:, 0], counts + len(CONSTANTS)
        return Board(words, hidden_words, asked, asked.tanh(), placed, torch.zeros(placed.shape[:2]), filled, filled)

    def forward(self, board: Board, facts: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities: of whether to go on, and of each step by its left figure, right figure and move."""
        size = int(board.filled.max())
        at, facts, taken = torch.arange(size), facts[:, :size], board.taken[:, :size]
        there, is_result = at < board.filled[:, None], at >= board.stated[:, None]
        latest = is_result & (at == board.filled[:, None] - 1)
        units = nn.functional.one_hot(facts[..., 1].long(), len(UNITS))
        traits = torch.stack([taken, is_result.float(), latest.float(), (facts[..., 0] < 0).float()], 2)
        figures = board.figures[:, :size] + self.traits(torch.cat([traits, units], 2))
        waiting = (there & (at >= len(CONSTANTS))) * (1 - taken)
        count = waiting.sum(1, keepdim=True)
        look = (board.words @ self.look(board.state)[..., None] / WIDTH**0.5).masked_fill(board.hidden_words, NEVER)
        seen = [(look.softmax(1) * board.words).sum(1), (waiting[..., None] * figures).sum(1) / (count + 1)]
        newest = (latest[..., None] * figures).sum(1)
        survey = self.survey(torch.cat([board.state, board.asked, *seen, newest, count.clamp(max=4) / 2], 1))
        shift, scale = self.steer(survey)[:, None].chunk(2, 2)
        figures = figures + nn.functional.gelu(self.weigh(figures) * (1 + scale) + shift)
        left, right, left_key, right_key = self.sides(figures).chunk(4, 2)
        pairs = left[:, :, None] + right[:, None] + left_key[:, :, None] * right_key[:, None]
        steps = self.choose(pairs + self.relations(_relations(facts)))
        symmetric = torch.tensor([name in SYMMETRIC for name in MOVE_NAMES])
        closed = (at[:, None] == at) | (torch.maximum(at[:, None], at) < len(CONSTANTS))
        closed = closed[..., None] | (symmetric & (at[:, None] > at)[..., None])
        steps = steps.masked_fill(closed | ~(there[:, :, None] & there[:, None])[..., None], NEVER)
        return self.status(survey).log_softmax(1), steps.flatten(1).log_softmax(1).view_as(steps)

    def advance(self, board: Board, steps: Tensor) -> Board:
        """`steps` has each row's left figure, right figure and move."""
        pair = rows_of(board.figures, steps[:, :2])
        result = self.norm(self.join(pair.flatten(1) + self.move(steps[:, 2]).repeat(1, 2)) + pair.mean(1))
        place = torch.arange(board.figures.shape[1]) == board.filled[:, None]
        return board._replace(
            state=self.remember(result, board.state),
            figures=torch.where(place[..., None], result[:, None], board.figures),
            taken=board.taken.scatter(1, steps[:, :2], 1),
            filled=board.filled + 1,
        )


def _relations(facts: Tensor) -> Tensor:
    size, unit, currency, first, last, sentence, uses = facts[:, :, None].unbind(3)
    stated = (first >= 0) & (first.mT >= 0)
    related = [
        size > size.mT,
        size == size.mT,
        unit == unit.mT,
        currency == currency.mT,
        stated & (last < first.mT),
        stated & (last + 1 == first.mT),
        stated & (first == last.mT + 1),
        stated & (sentence == sentence.mT),
        (uses.long() & uses.long().mT) > 0,
    ]
    return torch.stack(related, 3).float()
