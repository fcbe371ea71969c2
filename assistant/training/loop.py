"""The training loop."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import TypeVar

import torch
from torch.nn.utils.rnn import pad_sequence
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from assistant.models.features import Features
from assistant.models.network import Network
from assistant.models.pointer import log_likelihoods
from assistant.models.relations import Marks
from assistant.training.examples import Example
from assistant.training.intents import Drill
from index.errors import TieoutError

T = TypeVar("T")
HEAD_RATE = 1.5e-3
RATES = {"encoder": 1.2e-4, "cues": 1e-2}  # the one is pretrained; each row of the other is seldom used
INTENT_WEIGHT, LABEL_MASKING = 0.4, 0.25
WARM_UP = 0.04  # of all steps
TURNS_PER_STEP = 48
TURNS_PER_PASS = 12  # turns of like size go through the decoder together, which keeps padding small
AVERAGE_EVERY, AVERAGE_DECAY = 10, 0.97


@dataclass(frozen=True, slots=True)
class Epoch:
    number: int
    loss: float
    network: Network  # the running average of the weights, which scores better than the latest


def drill(network: Network, drills: Sequence[Drill]) -> None:
    """One pass over questions labelled with their intent. It leaves the encoder alone, which triples its speed."""
    learning = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    network.train().encoder.eval().requires_grad_(False)
    optimizer = _optimizer(network)
    batches = _batches(drills, lambda turns: len(turns[-1][0].pieces))
    for at, batch in enumerate(batches):
        frames = [each for each, _ in batch]
        _step(optimizer, _intent_loss(network, network.encode(frames), batch) / len(batch), at / len(batches))
    for weight in learning:
        weight.requires_grad = True


def fit(
    network: Network, epochs: int, lessons: Callable[[int, Network], Sequence[Example]], pace: float = 1
) -> Iterator[Epoch]:
    """`lessons` gives an epoch's conversations; it may use the model so far to label them."""
    optimizer = _optimizer(network, pace)
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY))
    average = averaged.module
    assert isinstance(average, Network)
    for epoch in range(epochs):
        batches = _batches(lessons(epoch, average.eval()), lambda rows: len(rows[-1][0].frames.pieces))
        network.train()
        total = 0.0
        for at, batch in enumerate(batches):
            total += _step(optimizer, _loss(network, batch), (epoch + at / len(batches)) / epochs)
            if at % AVERAGE_EVERY == 0 or at == len(batches) - 1:
                averaged.update_parameters(network)
        yield Epoch(epoch + 1, total / len(batches), average.eval())


def _optimizer(network: Network, pace: float = 1) -> torch.optim.AdamW:
    named = [(name.partition(".")[0], p) for name, p in network.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for _, p in each], "peak": pace * RATES.get(part, HEAD_RATE)}
        for part, each in groupby(named, itemgetter(0))
    ]
    return torch.optim.AdamW(groups, fused=True)


def _step(optimizer: torch.optim.AdamW, loss: torch.Tensor, done: float) -> float:
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(0.02 + done / WARM_UP, 1.02 - done)
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_([p for group in optimizer.param_groups for p in group["params"]], 1.0, foreach=True)
    optimizer.step()
    optimizer.zero_grad()
    return loss.item()


def _batches(conversations: Sequence[list[T]], length: Callable[[list[T]], int]) -> list[list[T]]:
    """Conversations of like length share a batch."""
    batches: list[list[T]] = [[]]
    for turns in sorted(filter(None, conversations), key=lambda turns: length(turns) + 10 * random.random()):
        if len(batches[-1]) >= TURNS_PER_STEP:
            batches.append([])
        batches[-1] += turns
    if not batches[0]:
        raise TieoutError("No program uses numbers that are on its page; check that the files belong together.")
    random.shuffle(batches)
    return batches


def _intent_loss(network: Network, said: Sequence[torch.Tensor], turns: Drill) -> torch.Tensor:
    ages = pad_sequence([torch.from_numpy(frames.ages) for frames, _ in turns], True, -1)
    wanted = torch.tensor([intent for _, intent in turns])
    return torch.nn.functional.cross_entropy(network.intents(said, ages), wanted, ignore_index=-1, reduction="sum")


def _hidden_words(turn: Features) -> Marks:
    """Hiding words that name a line keeps a conversation from being memorised by its subject."""
    labels = (turn.match[:, :2].max((0, 1)) > 0) & ~turn.tags[:, :4].any(1)
    marks: Marks = labels & (torch.rand(len(labels)).numpy() < LABEL_MASKING / (1 if turn.as_printed else 3))
    return marks


def _loss(network: Network, rows: Example) -> torch.Tensor:
    turns = [features for features, _ in rows]
    said = network.encode([turn.frames for turn in turns], [_hidden_words(turn) for turn in turns])
    intents = _intent_loss(network, said, [(turn.frames, turn.intent) for turn in turns])
    order = sorted(range(len(rows)), key=lambda at: (len(rows[at][1]), len(rows[at][0].wordings)))
    passes = [order[start : start + TURNS_PER_PASS] for start in range(0, len(order), TURNS_PER_PASS)]
    likelihoods = [log_likelihoods(network, [rows[at] for at in each], [said[at] for at in each]) for each in passes]
    return (INTENT_WEIGHT * intents - torch.cat(likelihoods).sum()) / TURNS_PER_STEP
