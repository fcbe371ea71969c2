"""Pads situations, each with the start of a plan, into tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from assistant.candidates.situation import Mode
from assistant.models.features import MATCH_STEPS, Features
from assistant.models.relations import RELATIONS
from assistant.moves import BENCHMARK_MOVES, MOVES, Plan

MOVE_NUMBERS = {move: number for number, move in enumerate(MOVES)}
POINT, BEGIN = len(MOVES), len(MOVES) + 1
PICKS, PAST_GROUPS = 2, 4  # figures that a candidate is related to: this plan's last two, and earlier turns'
Row = tuple[Features, Plan]


@dataclass(frozen=True, slots=True)
class Batch:
    """Sizes: R rows, S steps, W words, L wordings, P periods, C candidates."""

    ages: Tensor  # R W; -1 is padding
    tags: Tensor  # R W TAGS
    match: Tensor  # R L CHANNELS W
    cover: Tensor  # R L COVERS
    pieces: Tensor  # R L LABEL_PARTS MOST_PIECES
    gists: Tensor  # R L 3 DIMENSIONS
    period_match: Tensor  # R P PERIOD_MATCHES W
    wordings: Tensor  # R C; -1 is padding
    periods: Tensor  # R C
    traits: Tensor  # R C TRAITS
    standing: Tensor  # R C STANDINGS
    meanings: Tensor  # R C
    results: Tensor  # R C 3
    in_play: Tensor  # R C PAST_GROUPS*RELATIONS
    moves: Tensor  # R RECENT_TURNS
    summary: Tensor  # R SUMMARY
    mode: Tensor  # R
    closed: Tensor  # R MOVES+1: what may not be chosen
    previous: Tensor  # R S: the action before each step
    picks: Tensor  # R S C: the figure that it pointed at
    related: Tensor  # R S C PICKS*RELATIONS

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(getattr(self, field.name).to(device) for field in fields(self)))


def _padded(arrays: Sequence[NDArray[Any]], fill: int = 0) -> Tensor:
    shape = np.max([array.shape for array in arrays], 0)
    table = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for row, array in zip(table, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(table)


def batch_of(rows: Sequence[Row]) -> Batch:
    def stacked(name: str, fill: int = 0) -> Tensor:
        return _padded([getattr(features, name) for features, _ in rows], fill)

    steps, count = max(len(plan) for _, plan in rows) + 1, max(len(features.wordings) for features, _ in rows)
    previous = np.full((len(rows), steps), BEGIN)
    picks = np.zeros((len(rows), steps, count), np.float32)
    related = np.zeros((len(rows), steps, count, PICKS, RELATIONS), np.bool_)
    for row, (features, plan) in enumerate(rows):
        for step, action in enumerate(plan, 1):
            previous[row, step] = MOVE_NUMBERS[action] if isinstance(action, str) else POINT
            if isinstance(action, int):
                marks = features.relations.like(action)
                picks[row, step, : len(marks)] = marks / marks.sum()
                related[row, step:, :, 1] = related[row, step - 1, :, 0]
                related[row, step:, : len(marks), 0] = features.relations.to(marks)
    in_play = [np.unpackbits(features.in_play, 1, PAST_GROUPS * RELATIONS) for features, _ in rows]
    mode = torch.tensor([features.mode.value for features, _ in rows])
    return Batch(
        _padded([features.frames.ages for features, _ in rows], -1),
        stacked("tags"),
        stacked("match").float().mul_(1 / MATCH_STEPS),
        stacked("cover"),
        stacked("pieces").long(),
        _padded([np.array(features.gists) for features, _ in rows]).float(),
        stacked("period_match"),
        stacked("wordings", -1),
        stacked("periods"),
        stacked("traits").float(),
        _padded([features.relations.standing for features, _ in rows]),
        _padded([features.relations.meanings for features, _ in rows]),
        stacked("results"),
        _padded(in_play).float(),
        stacked("moves"),
        stacked("summary"),
        mode,
        (mode != Mode.FILINGS)[:, None] & torch.tensor([*(move not in BENCHMARK_MOVES for move in MOVES), False]),
        torch.from_numpy(previous),
        torch.from_numpy(picks),
        torch.from_numpy(related).flatten(3).float(),
    )
