"""The training loop."""

import random
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from pickle import UnpicklingError
from typing import TypeVar

import torch
from torch.nn.utils.rnn import pad_sequence
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from assistant.candidates.situation import Mode
from assistant.models.features import Features
from assistant.models.network import FROZEN, Network
from assistant.models.pointer import log_likelihoods
from assistant.models.relations import Marks
from assistant.training.examples import Example
from assistant.training.intents import Drill
from index.errors import TieoutError

T = TypeVar("T")
HEAD_RATE = 1.5e-3
RATES = {"encoder": 1.2e-4, "cues": 1e-2}  # the one is pretrained; each row of the other is seldom used
INTENT_WEIGHT, GLANCE_WEIGHT, LABEL_MASKING = 0.4, 0.7, 0.25
WARM_UP = 0.04  # of all steps
TURNS_PER_STEP = 40
TURNS_PER_PASS = 12  # turns of like size go through the decoder together, which keeps padding small
AVERAGE_EVERY, AVERAGE_DECAY = 20, 0.97


def drill(network: Network, drills: Sequence[Drill]) -> None:
    """One pass over questions labelled with their intent. It leaves the encoder alone, which triples its speed."""
    learning = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    network.train().encoder.eval().requires_grad_(False)
    optimizer = _optimizer(network)
    batches = _batches(drills, lambda turns: len(turns[-1][0].pieces))
    for at, batch in enumerate(batches):
        frames = [each for each, _ in batch]
        torch.autograd.backward(_intent_loss(network, network.encode(frames), batch) / len(batch))
        _step(optimizer, at / len(batches))
    for weight in learning:
        weight.requires_grad = True


class Run:
    """The state of training, which can be saved after any epoch and taken up again."""

    def __init__(self, network: Network, epochs: int, pace: float = 1, checking: bool = False) -> None:
        """With `checking` only the checker learns, and otherwise all but the checker."""
        self.done, self.epochs, self._network, self._checking = 0, epochs, network, checking
        for name, weight in network.named_parameters():
            weight.requires_grad = name.startswith("checker.") == checking and not name.startswith(FROZEN)
        self._optimizer = _optimizer(network, pace)
        self._averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY))
        self._parts: list[torch.nn.Module | torch.optim.Optimizer] = [network, self._averaged, self._optimizer]

    @property
    def average(self) -> Network:
        """The running average of the weights, which scores better than the latest."""
        assert isinstance(self._averaged.module, Network)
        return self._averaged.module.eval()

    def epoch(self, lessons: Sequence[Example], threads: int = 1) -> float:
        """Returns the mean loss.

        A step's tensors are too small to share out between cores. So each thread works out a whole batch's gradient
        on a copy of the network, which is at most a step or so behind.
        """
        batches = _batches(lessons, lambda rows: len(rows[-1][0].frames.pieces))
        waiting, stepping, losses = deque(batches), threading.Lock(), list[float]()

        def learn(copy: Network) -> None:
            ours, theirs = ([p for p in each.parameters() if p.requires_grad] for each in (copy, self._network))
            torch.set_flush_denormal(True)
            while batch := _next(waiting):
                loss = _loss(copy, batch, self._checking)
                gradients = torch.autograd.grad(loss, ours, allow_unused=True)
                with stepping, torch.no_grad():
                    for weight, gradient in zip(theirs, gradients, strict=True):
                        weight.grad = None if gradient is None else gradient.contiguous()
                    _step(self._optimizer, (self.done + len(losses) / len(batches)) / self.epochs)
                    for own, latest in zip(ours, theirs, strict=True):
                        own.copy_(latest)
                    losses.append(loss.item())
                    if len(losses) % AVERAGE_EVERY == 0 or len(losses) == len(batches):
                        self._averaged.update_parameters(self._network)

        with ThreadPoolExecutor(threads) as pool:
            try:
                list(pool.map(learn, [deepcopy(self._network).train() for _ in range(threads)]))
            finally:
                waiting.clear()  # so that an interrupt does not wait for the epoch's end
        self.done += 1
        return sum(losses) / len(losses)

    def save(self, path: Path, settings: str) -> None:
        states = [part.state_dict() for part in self._parts]
        partial = path.with_name(path.name + ".part")
        torch.save({"settings": settings, "done": self.done, "states": states}, partial)
        partial.replace(path)

    def restore(self, path: Path, settings: str) -> None:
        try:
            saved = torch.load(path, self._network.device, weights_only=True)
        except (OSError, RuntimeError, UnpicklingError):
            raise TieoutError(f"There is no usable checkpoint at {path}; train without resuming.") from None
        if saved["settings"] != settings:
            raise TieoutError(f"{path} was made with other options; resume with the same: {saved['settings']}.")
        for part, state in zip(self._parts, saved["states"], strict=True):
            part.load_state_dict(state)
        self.done = saved["done"]


def _optimizer(network: Network, pace: float = 1) -> torch.optim.AdamW:
    named = [(name.partition(".")[0], p) for name, p in network.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for _, p in each], "peak": pace * RATES.get(part, HEAD_RATE)}
        for part, each in groupby(named, itemgetter(0))
    ]
    return torch.optim.AdamW(groups, fused=True)


def _step(optimizer: torch.optim.AdamW, done: float) -> None:
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(0.02 + done / WARM_UP, 1.02 - done)
    torch.nn.utils.clip_grad_norm_([p for group in optimizer.param_groups for p in group["params"]], 1.0, foreach=True)
    optimizer.step()
    optimizer.zero_grad()


def _next(waiting: deque[T]) -> T | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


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
    wanted = torch.tensor([intent for _, intent in turns], device=network.device)
    return torch.nn.functional.cross_entropy(network.intents(said, ages), wanted, ignore_index=-1, reduction="sum")


def _hidden_words(turn: Features) -> Marks:
    """Hiding words that name a line keeps a conversation from being memorised by its subject."""
    labels = (turn.match[:, :2].max((0, 1)) > 0) & ~turn.tags[:, :4].any(1)
    marks: Marks = labels & (torch.rand(len(labels)).numpy() < LABEL_MASKING / (3 if turn.mode == Mode.FILINGS else 1))
    return marks


def _loss(network: Network, rows: Example, checking: bool) -> torch.Tensor:
    turns = [features for features, _ in rows]
    said = network.encode([turn.frames for turn in turns], [_hidden_words(turn) for turn in turns])
    intents = _intent_loss(network, said, [(turn.frames, turn.intent) for turn in turns])
    order = sorted(range(len(rows)), key=lambda at: (len(rows[at][1]), len(rows[at][0].wordings)))
    passes = [order[start : start + TURNS_PER_PASS] for start in range(0, len(order), TURNS_PER_PASS)]
    likelihoods = [
        log_likelihoods(network, [rows[at] for at in each], [said[at] for at in each], checking) for each in passes
    ]
    plans, glances = (torch.cat(each).sum() for each in zip(*likelihoods, strict=True))
    return (INTENT_WEIGHT * intents - plans - GLANCE_WEIGHT * glances) / TURNS_PER_STEP
