"""Trains the problem model on generated lessons, each of which it sees once."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from assistant.glossary.quantities import quantities
from assistant.models.lexicon import MASK, shared_lexicon
from assistant.problems.arithmetic import MOST_STEPS
from assistant.problems.by_formulas import ASPECTS
from assistant.problems.decoder import FINISH, GIVE_UP, GO_ON
from assistant.problems.features import FACTS, MARK_ROWS, Batch, batch_of, facts_of, piece_count, quantity_numbers
from assistant.problems.network import ANSWER_UNITS, KINDS, Network, Read
from assistant.problems.training.generator import lessons
from assistant.problems.training.lesson import Lesson
from assistant.problems.training.wording import COMMON_WORDS
from assistant.problems.weights import load_weights, save_weights
from assistant.problems.working import MODES
from index.errors import TieoutError

LESSONS = 140_000
BATCH, BATCHES_SORTED = 24, 40  # lessons of like length share a batch
LONGEST = 150  # pieces; a longer lesson costs more than it teaches
ENCODER_RATE, HEAD_RATE, WARM_UP = 2e-4, 1.2e-3, 0.03
AVERAGE_EVERY, AVERAGE_DECAY = 10, 0.96
MASKED, SWAPPED, UNNAMED = 0.025, 0.02, 0.15  # shares of words and of lessons; real problems are full of unseen words
UNTAUGHT = -100  # the target that cross_entropy ignores
PROGRESS_LINES = 20


def train_problems(
    out: Path,
    count: int = LESSONS,
    seed: int = 0,
    start: Path | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> None:
    """Writes the weights to `out`. With `start`, training goes on from those weights."""
    if count < 1 or not out.parent.is_dir():
        raise TieoutError(f"Training needs at least one problem, and a folder for {out} that exists.")
    torch.manual_seed(seed)
    network = (load_weights(start) if start else Network()).train()
    learning = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for name, weight in learning if name.startswith("encoder.") == pretrained], "peak": peak}
        for pretrained, peak in ((True, ENCODER_RATE), (False, HEAD_RATE))
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY))
    steps, losses = -(-count // BATCH), []
    for at, batch in enumerate(islice(_batches(seed, min(steps, BATCHES_SORTED)), steps), 1):
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(at / steps / WARM_UP, 1, 1.5 * (1.02 - at / steps))
        loss = loss_of(network, batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_([weight for _, weight in learning], 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if at == steps or (at % AVERAGE_EVERY == 0 and at > 0.8 * steps):
            averaged.update_parameters(network)
        if at % max(1, steps // PROGRESS_LINES) == 0:
            say(f"{at * BATCH:,} problems: loss {sum(losses) / len(losses):.3f}")
            losses.clear()
            save_weights(network, out)  # so that an interrupted run can go on
    assert isinstance(averaged.module, Network)
    save_weights(averaged.module, out)


def _batches(seed: int, sorted_together: int) -> Iterator[list[Lesson]]:
    supply, dice = (each for each in lessons(seed) if piece_count(each.problem) <= LONGEST), random.Random(seed)
    while True:
        drawn = sorted(islice(supply, BATCH * sorted_together), key=lambda lesson: piece_count(lesson.problem))
        yield from dice.sample([drawn[at : at + BATCH] for at in range(0, len(drawn), BATCH)], sorted_together)


def loss_of(network: Network, taught: Sequence[Lesson]) -> Tensor:
    batch = batch_of([each.problem for each in taught], (torch.rand(len(taught)) < UNNAMED).tolist())
    read: Read = network(_blurred(batch))
    return (
        _number_loss(read, taught) + _question_loss(read, taught) + _step_loss(network, read, batch, taught)
    ) / BATCH


def _blurred(batch: Batch) -> Batch:
    chance = torch.rand(batch.pieces.shape).masked_fill(batch.marks[..., 0] > MARK_ROWS[0], 1)
    chance = chance.masked_fill(batch.pieces < COMMON_WORDS.start // 2, 1)  # padding, signs and punctuation
    others = torch.randint_like(batch.pieces, COMMON_WORDS.start, COMMON_WORDS.stop)
    others = others.masked_fill(chance < MASKED, shared_lexicon().pieces(MASK)[0])
    return batch._replace(pieces=torch.where(chance < MASKED + SWAPPED, others, batch.pieces))


def _chosen(logits: Tensor, wanted: Sequence[Sequence[int]]) -> Tensor:
    """`logits` has a row for each lesson, and in it a choice for each of that lesson's `wanted`."""
    padded = torch.tensor([[*row, *[UNTAUGHT] * (logits.shape[1] - len(row))] for row in wanted])
    return cross_entropy(logits.flatten(0, 1), padded.flatten(), reduction="sum")


def _number_loss(read: Read, taught: Sequence[Lesson]) -> Tensor:
    keys, modes, used, replaces = [], [], [], []
    naming = torch.zeros(read.naming.shape)
    for row, lesson in enumerate(taught):
        roles = [role if role and (role.key in quantities() or lesson.replaces) else None for role in lesson.roles]
        keys.append([quantity_numbers().get(role.key, UNTAUGHT) if role else UNTAUGHT for role in roles])
        modes.append([MODES.index(role.mode) if role else UNTAUGHT for role in roles])
        replaces.append([lesson.replaces.get(at, UNTAUGHT) for at in range(len(roles))])
        if lesson.answer:
            used.append([lesson.answer.uses >> at & 1 for at in range(len(roles))])
        else:
            used.append([int(bool(role)) for role in lesson.roles] if lesson.reported is not None else [])
        for at, name in enumerate(lesson.names):
            if name:
                naming[row, at, name.start + 1 : name.stop + 1] = 1 / len(name)
    is_used = torch.stack([torch.zeros_like(read.used), read.used], 2)
    roles_loss = 0.6 * _chosen(read.quantity[:, 1:], keys) + 0.5 * _chosen(read.mode, modes)
    naming_loss = (torch.xlogy(naming, naming) - naming * read.naming.log_softmax(2)).sum()
    return roles_loss + 0.5 * _chosen(is_used, used) + _chosen(read.replaces, replaces) + 0.15 * naming_loss


def _question_loss(read: Read, taught: Sequence[Lesson]) -> Tensor:
    def each_lesson(logits: Tensor, wanted: Callable[[Lesson], int | None]) -> Tensor:
        return _chosen(logits[:, None], [[] if (one := wanted(each)) is None else [one] for each in taught])

    numbers, other = quantity_numbers(), len(quantities())
    loss = each_lesson(read.kind, lambda each: KINDS.index(each.kind))
    loss += each_lesson(read.quantity[:, 0], lambda each: numbers.get(each.goal.key) if each.goal else None)
    # Many a story's question has a textbook name too, so that it has none is the weaker lesson.
    loss += 0.1 * each_lesson(read.quantity[:, 0], lambda each: other if each.goal and not each.goal.key else None)
    loss += each_lesson(
        read.aspect, lambda each: ASPECTS.index(each.goal.aspect) if each.goal and each.goal.key else None
    )
    loss += 0.3 * each_lesson(read.unit, lambda each: ANSWER_UNITS.index(each.unit) if each.unit else None)
    several = torch.tensor([float(each.several) for each in taught])
    loss += 0.3 * binary_cross_entropy_with_logits(read.several, several, reduction="sum")
    for logits, lesson in zip(read.reported, taught, strict=True):
        if lesson.reported is not None:
            wanted = torch.tensor([float(at in lesson.reported) for at in range(len(lesson.problem.words))])
            loss += 0.5 * binary_cross_entropy_with_logits(logits[1 : len(wanted) + 1], wanted, reduction="sum")
    return loss


def _step_loss(network: Network, read: Read, batch: Batch, taught: Sequence[Lesson]) -> Tensor:
    counts = (batch.numbers >= 0).sum(1)
    board = network.decoder.begin(read.words, batch.words[..., None] < 0, read.figures, counts, MOST_STEPS)
    rows = [
        torch.tensor([facts_of(each, lesson.problem) for each in lesson.figures] or [[0.0] * len(FACTS)])
        for lesson in taught
    ]
    facts = pad_sequence([each.float() for each in rows], batch_first=True)
    facts = torch.nn.functional.pad(facts, (0, 0, 0, board.figures.shape[1] - facts.shape[1]))
    going = torch.tensor([lesson.steps is not None for lesson in taught])
    plans, loss = [lesson.steps for lesson in taught if lesson.steps is not None], torch.zeros(())
    board, facts = board.rows(going), facts[going]
    for at in range(MOST_STEPS + 1):
        if not plans:
            break
        status, chances = network.decoder(board, facts)
        wanted = torch.tensor([GO_ON if at < len(plan) else FINISH if plan else GIVE_UP for plan in plans])
        going, plans = wanted == GO_ON, [plan for plan in plans if at < len(plan)]
        steps = torch.tensor([plan[at] for plan in plans], dtype=torch.long).view(-1, 3)
        loss = loss - status.gather(1, wanted[:, None]).sum() - chances[going.nonzero()[:, 0], *steps.T].sum()
        board, facts = network.decoder.advance(board.rows(going), steps), facts[going]
    return loss
