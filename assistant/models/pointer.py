"""The program model: its weights, the likelihood of a plan, and the search for the likeliest."""

import math
import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from assistant.candidates.situation import Mode, Situation
from assistant.models.batch import MOVE_NUMBERS, POINT, Row, batch_of
from assistant.models.decoder import NEVER
from assistant.models.features import TRAIT_COLUMNS, Features, features_of
from assistant.models.network import FROZEN, Network
from assistant.moves import MOVES, Action, Plan, Proposal, open_slots
from index.errors import TieoutError

SHIPPED_WEIGHTS = Path(__file__).with_name("pointer.safetensors")
BEAM_WIDTH, LONGEST_PLAN = 5, 15  # fifteen actions are seven steps on eight figures
STATEMENT_PREFERENCE = 20  # of several printings of a figure, analysts expect to be shown the statement's
SHARE_OF_SAY = 0.4  # of each decoder; less than half, since both are too sure on a new company
NEGLIGIBLE = math.log(0.002)  # beside the best plan


def propose(situation: Situation, network: Network | None = None) -> list[Proposal]:
    """The likeliest plans, best first."""
    return search(network or program_model(), features_of(situation))


@torch.inference_mode()
def search(network: Network, features: Features) -> list[Proposal]:
    said, asked = network.encode([features.frames]), (False, True) if features.mode == Mode.FILINGS else (False,)
    beam: list[tuple[float, Plan]] = [(0.0, ())]
    done: list[tuple[float, Plan]] = []
    while beam:
        batch = batch_of([(features, plan) for _, plan in beam])
        opinions = [network(batch, said * len(beam), checking).steps[:, -1].exp().cpu().numpy() for checking in asked]
        grown = [
            (score + math.log(chance), (*plan, action))
            for (score, plan), row in zip(beam, np.stack(opinions, 1), strict=True)
            for chance, action in _likeliest(features, row)
        ]
        done += [each for each in grown if not open_slots(each[1])]
        floor = max((score for score, _ in done), default=-math.inf) + NEGLIGIBLE
        unfinished = [(s, p) for s, p in grown if s > floor and 0 < open_slots(p) <= LONGEST_PLAN - len(p)]
        beam = sorted(unfinished, key=lambda each: -each[0])[:BEAM_WIDTH]
    return [Proposal(plan, math.exp(score)) for score, plan in sorted(done, key=lambda each: -each[0])]


def _likeliest(features: Features, opinions: np.ndarray) -> list[tuple[float, Action]]:
    """Candidates that are the same figure pool their chances, and the likeliest of them stands for all.

    The decoders' chances are then multiplied, so that either can veto the other.
    """
    meanings, pointing = features.relations.meanings, opinions[:, POINT:]
    standing = pointing.mean(0) * (1 + STATEMENT_PREFERENCE * features.traits[:, TRAIT_COLUMNS["consolidated"]])
    each = np.hstack([opinions[:, :POINT], [np.bincount(meanings, own) for own in pointing]])
    chances = each.prod(0) ** (SHARE_OF_SAY if len(each) > 1 else 1)
    moves, pooled = np.split(chances / chances.sum(), [POINT])
    options: list[tuple[float, Action]] = [
        (float(pooled[meaning]), int(np.where(meanings == meaning, standing, -1).argmax()))
        for meaning in np.argsort(-pooled, kind="stable")[:BEAM_WIDTH]
    ]
    options += zip(moves.tolist(), MOVES, strict=True)
    return sorted((option for option in options if option[0] > 0), key=lambda option: -option[0])[: BEAM_WIDTH + 2]


def log_likelihoods(
    network: Network, rows: Sequence[Row], said: Sequence[Tensor], checking: bool = False
) -> tuple[Tensor, Tensor]:
    """Of each whole plan, and of its mean figure at a glance. Candidates that are the same figure are summed over."""
    chances = network(batch_of([(features, plan[:-1]) for features, plan in rows]), said, checking)
    right = np.zeros(chances.steps.shape, np.bool_)
    for row, (features, plan) in enumerate(rows):
        for step, action in enumerate(plan):
            if isinstance(action, str):
                right[row, step, MOVE_NUMBERS[action]] = True
            else:
                right[row, step, POINT : POINT + len(features.wordings)] = features.relations.like(action)
    marks = torch.from_numpy(right).to(network.device)
    figures = marks[..., POINT:]
    glanced = _summed(chances.needed[:, None].expand_as(figures), figures) / figures.any(2).sum(1).clamp(min=1)
    return _summed(chances.steps, marks), glanced


@torch.inference_mode()
def likeliest_of(network: Network, features: Features, odds: Mapping[Plan, float]) -> Plan:
    """`odds` are what is known of each plan beforehand, as logarithms."""
    said = network.encode([features.frames]) * len(odds)
    likelihoods = log_likelihoods(network, [(features, plan) for plan in odds], said)[0].cpu()
    return list(odds)[int((likelihoods + torch.tensor(list(odds.values()))).argmax())]


def _summed(chances: Tensor, marks: Tensor) -> Tensor:
    return (chances.masked_fill(~marks, NEVER).logsumexp(2) * marks.any(2)).sum(1)


def save_weights(network: Network, path: Path) -> None:
    save_file(
        {name: weight.half() for name, weight in network.state_dict().items() if not name.startswith(FROZEN)}, path
    )


def load_weights(path: Path) -> Network:
    network = Network()
    try:
        pretrained = {name: weight for name, weight in network.state_dict().items() if name.startswith(FROZEN)}
        network.load_state_dict(load_file(path) | pretrained)
    except (OSError, RuntimeError, SafetensorError) as error:
        raise TieoutError(f"{path} does not hold weights for this version; make them with `tieout train`.") from error
    return network.eval()


@cache
def program_model() -> Network:
    """The shipped model, or the one in $TIEOUT_WEIGHTS."""
    return load_weights(Path(os.environ.get("TIEOUT_WEIGHTS", SHIPPED_WEIGHTS)))
