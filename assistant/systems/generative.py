"""Baselines that write the program as text, from the retrieved facts and the history.

An encoder-decoder and a decoder-only model differ only in `Writer._logits` and in where a reply starts.
"""

import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_evidence import RECALL_AT, gold_program
from assistant.dsl import ProgramError, parse, to_text
from assistant.systems.system import Say, Talk, talk_of, unanswered
from assistant.turn import Turn
from index.base_model import model_folder
from index.errors import TieoutError

BASES = {"t5-small": "google-t5/t5-small", "distilgpt2": "distilbert/distilgpt2"}
PROMPT_TOKENS, PROGRAM_TOKENS = 256, 64  # a longer prompt loses its start, which is its least likely fact
TRAINING_BATCH, WRITING_BATCH = 4, 32  # on a CPU, small steps learn the most in a given time
TALKS_AT_ONCE = 256  # enough to fill batches with prompts of like length
RATES = {True: 7e-4, False: 1.5e-4}  # for an encoder-decoder or not: T5's weights are larger, and need larger steps
WARM_UP = 0.05  # of the training
MOST_EPOCHS = 8
IGNORED = -100
Ids = list[int]


@dataclass(frozen=True, slots=True)
class FineTuned:
    folder: Path
    parameters: int
    turns: int  # in the training data
    epochs: float


def prompt_for(talk: Talk, programs: Sequence[str]) -> str:
    """For the question after those that `programs` answer."""
    facts = " | ".join(reversed(talk.facts(len(programs), RECALL_AT)))
    history = "".join(
        f" question: {q} program: {program}" for q, program in zip(talk.questions, programs, strict=False)
    )
    return f"{facts}{history} question: {talk.questions[len(programs)]} program:"


class Writer:
    """A `System`, from a folder that `fine_tune` wrote."""

    def __init__(self, folder: Path) -> None:
        from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()
        for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(cache, "64")  # every batch has another shape, and oneDNN would keep a kernel for each
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        try:
            self.has_encoder: bool = AutoConfig.from_pretrained(folder).is_encoder_decoder
            kind: Any = AutoModelForSeq2SeqLM if self.has_encoder else AutoModelForCausalLM
            self.model = kind.from_pretrained(folder, use_safetensors=True, dtype=torch.float32).to(self.device)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder)
        except Exception as error:  # transformers, safetensors and tokenizers each raise their own
            raise TieoutError(f"{folder} holds no language model; make one with `tieout train --baseline`.") from error
        self._end: int = self.tokenizer.eos_token_id

    def __call__(self, talks: Sequence[Talk]) -> Iterator[list[Turn]]:
        for start in range(0, len(talks), TALKS_AT_ONCE):
            yield from self._answer(talks[start : start + TALKS_AT_ONCE])

    def prompt_ids(self, prompt: str) -> Ids:
        ids: Ids = self.tokenizer(prompt, verbose=False).input_ids
        return ids[-PROMPT_TOKENS:]

    def program_ids(self, program: str) -> Ids:
        return [*self.tokenizer(f" {program}", add_special_tokens=False).input_ids[: PROGRAM_TOKENS - 1], self._end]

    def loss(self, lessons: Sequence[tuple[Ids, Ids]]) -> Tensor:
        targets = self._padded([program for _, program in lessons], IGNORED, "right")
        with self._fast_arithmetic():
            logits = self._logits(*self._prompts([prompt for prompt, _ in lessons]), targets)
        return torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), ignore_index=IGNORED)

    def _logits(self, ids: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        if self.has_encoder:
            said = self.model.prepare_decoder_input_ids_from_labels(targets)
            inputs = {"input_ids": ids, "attention_mask": mask, "decoder_input_ids": said}
        else:
            said = targets[:, :-1].clamp(min=0)
            mask = torch.cat([mask, torch.ones_like(said)], 1)
            inputs = {"input_ids": torch.cat([ids, said], 1), "attention_mask": mask}
            inputs |= {"position_ids": (mask.cumsum(1) - 1).clamp(min=0), "logits_to_keep": targets.shape[1]}
        logits: Tensor = self.model(**inputs, use_cache=False).logits
        return logits

    def _answer(self, talks: Sequence[Talk]) -> list[list[Turn]]:
        """All the first turns, then all the second, so that a batch spans conversations."""
        held: list[tuple[Talk, list[Turn]]] = [(talk, []) for talk in talks]
        while waiting := [(talk, turns) for talk, turns in held if len(turns) < len(talk.questions)]:
            start = time.perf_counter()
            replies = self._write([prompt_for(talk, [turn.program for turn in turns]) for talk, turns in waiting])
            seconds = (time.perf_counter() - start) / len(waiting)
            for (talk, turns), reply in zip(waiting, replies, strict=True):
                question = talk.questions[len(turns)]
                try:
                    turn = talk.page.worked(question, parse(reply))
                except ProgramError:
                    turn = unanswered(question, reply)
                turns.append(replace(turn, seconds=seconds))
        return [turns for _, turns in held]

    @torch.no_grad()
    def _write(self, prompts: Sequence[str]) -> list[str]:
        encoded, replies = list(map(self.prompt_ids, prompts)), dict[int, str]()
        order = sorted(range(len(prompts)), key=lambda at: len(encoded[at]))
        for start in range(0, len(order), WRITING_BATCH):
            batch = order[start : start + WRITING_BATCH]
            ids, mask = self._prompts([encoded[at] for at in batch])
            with self._fast_arithmetic():
                written = self.model.generate(
                    ids, attention_mask=mask, max_new_tokens=PROGRAM_TOKENS, do_sample=False, pad_token_id=self._end
                )
            written = written if self.has_encoder else written[:, ids.shape[1] :]
            replies.update(zip(batch, self.tokenizer.batch_decode(written, skip_special_tokens=True), strict=True))
        return [replies[at] for at in range(len(prompts))]

    def _prompts(self, prompts: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        return self._padded(prompts, self._end, "left"), self._padded([[1] * len(ids) for ids in prompts], 0, "left")

    def _padded(self, rows: Sequence[Ids], filler: int, side: str) -> Tensor:
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, filler, side).to(self.device)

    def _fast_arithmetic(self) -> torch.autocast:
        """bfloat16, where the processor has it; elsewhere it is emulated, and far slower."""
        on_gpu = self.device == "cuda"
        native = torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu.get_capabilities().get("avx512_bf16")
        return torch.autocast(self.device, torch.bfloat16, enabled=bool(native))


def fine_tune(
    records: Sequence[Record],
    base: str,
    out: Path,
    minutes: float,
    say: Say,
    seed: int = 0,
    clock: Callable[[], float] = time.monotonic,
) -> FineTuned:
    """Trains for `minutes` by `clock`, or MOST_EPOCHS. `base` is one of BASES, a hub name or a folder."""
    taught = [lesson for record in records for lesson in _lessons(record)]
    if not taught:
        raise TieoutError("A baseline needs conversations with a program for each turn, such as train.json.")
    if not minutes > 0:
        raise TieoutError("A baseline needs some time to train; give it more than 0 minutes.")
    if not out.absolute().parent.is_dir() or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
        raise TieoutError(f"Cannot write a baseline to {out}; name a new or empty folder, in one that exists.")
    torch.manual_seed(seed)
    writer = Writer(model_folder(BASES.get(base, base)))
    lessons = [(writer.prompt_ids(prompt), writer.program_ids(program)) for prompt, program in taught]
    model, rate = writer.model, RATES[writer.has_encoder]
    model.get_input_embeddings().requires_grad_(False)  # up to half the weights, and little to learn
    optimiser = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], rate, fused=True)
    start, seen, losses, told = clock(), 0, list[float](), 0
    for batch in _batches(lessons, random.Random(seed)):
        done = max((clock() - start) / 60 / minutes, seen / (MOST_EPOCHS * len(lessons)))
        if done >= 1:
            break
        optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        model.train(seen >= len(lessons))  # dropout is slow, and nothing is learned by heart in the first epoch
        loss = writer.loss(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        seen, losses = seen + len(batch), [*losses, loss.item()]
        if int(10 * done) > told:
            say(f"{done:.0%} done, {seen:,} turns: loss {sum(losses) / len(losses):.3f}")
            told, losses = int(10 * done), []
    model.save_pretrained(out)
    writer.tokenizer.save_pretrained(out)
    return FineTuned(out, model.num_parameters(), len(lessons), seen / len(lessons))


def _lessons(record: Record) -> Iterator[tuple[str, str]]:
    talk, programs = talk_of(record), list[str]()
    for turn in range(len(record.questions)):
        program = gold_program(record, turn)
        if program:
            yield prompt_for(talk, programs), to_text(program)
        programs.append(to_text(program) if program else "")


def _batches(lessons: Sequence[tuple[Ids, Ids]], chance: random.Random) -> Iterator[list[tuple[Ids, Ids]]]:
    """Epoch after epoch, with prompts of like length together so that little is padding."""
    while True:
        order = sorted(lessons, key=lambda lesson: len(lesson[0]) + chance.random())
        batches = [order[at : at + TRAINING_BATCH] for at in range(0, len(order), TRAINING_BATCH)]
        yield from chance.sample(batches, len(batches))
