"""The training loop."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from assistant.models.network import Network
from assistant.models.pointer import log_likelihoods
from assistant.training.examples import Example
from index.errors import TieoutError

ENCODER_RATE, HEAD_RATE = 1e-4, 1.5e-3
WARM_UP = 0.04  # of all steps
TURNS_PER_STEP = 48
TURNS_PER_PASS = 12  # turns of like size go through the decoder together, which keeps padding small
AVERAGE_EVERY, AVERAGE_DECAY = 10, 0.97


@dataclass(frozen=True, slots=True)
class Epoch:
    number: int
    loss: float
    network: Network  # the running average of the weights, which scores better than the latest


def fit(network: Network, epochs: int, lessons: Callable[[int, Network], Sequence[Example]]) -> Iterator[Epoch]:
    """`lessons` gives an epoch's conversations; it may use the model so far to label them."""
    named = [(name.startswith("encoder"), p) for name, p in network.named_parameters() if p.requires_grad]
    groups = [{"params": [p for inside, p in named if inside == encoder]} for encoder in (True, False)]
    optimizer = torch.optim.AdamW(groups, fused=True)
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY))
    average = averaged.module
    assert isinstance(average, Network)
    for epoch in range(epochs):
        batches, total = _batches(lessons(epoch, average.eval())), 0.0
        network.train()
        for at, batch in enumerate(batches):
            done = (epoch + at / len(batches)) / epochs
            for group, rate in zip(optimizer.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
                group["lr"] = rate * min(0.02 + done / WARM_UP, 1.02 - done)
            loss = _loss(network, batch)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
            if at % AVERAGE_EVERY == 0 or at == len(batches) - 1:
                averaged.update_parameters(network)
        yield Epoch(epoch + 1, total / len(batches), average.eval())


def _batches(examples: Sequence[Example]) -> list[Example]:
    """Conversations of like length share a batch."""
    batches: list[Example] = [[]]
    for example in sorted(filter(None, examples), key=lambda rows: len(rows[-1][0].pieces) + 10 * random.random()):
        if len(batches[-1]) >= TURNS_PER_STEP:
            batches.append([])
        batches[-1] += example
    if not batches[0]:
        raise TieoutError("No program uses numbers that are on its page; check that the files belong together.")
    random.shuffle(batches)
    return batches


def _loss(network: Network, rows: Example) -> torch.Tensor:
    said = network.encode([features for features, _ in rows])
    order = sorted(range(len(rows)), key=lambda at: (len(rows[at][1]), len(rows[at][0].wordings)))
    passes = [order[start : start + TURNS_PER_PASS] for start in range(0, len(order), TURNS_PER_PASS)]
    likelihoods = [log_likelihoods(network, [rows[at] for at in each], [said[at] for at in each]) for each in passes]
    return -torch.cat(likelihoods).sum() / TURNS_PER_STEP
