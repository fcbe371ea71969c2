"""Trains the program model on benchmark files, on conversations simulated from reports, and on a user's own."""

import multiprocessing
import os
import random
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from assistant.models.network import Network
from assistant.models.pointer import load_weights, save_weights
from assistant.training import benchmark_data, filing_data, own_data
from assistant.training.examples import Example
from assistant.training.intents import drills
from assistant.training.loop import Run, drill
from assistant.training.simulator.conversations import has_statements, simulate
from assistant.training.sources import Say, Sources
from index.errors import TieoutError
from index.pdf.pool import usable_cores
from index.report import Report
from index.search import Search
from index.store import Failure, Library

DRILLS_PER_CONVERSATION = 45  # questions, for each conversation of an epoch
FURTHER_RATE = 0.4  # of the usual learning rates, when going on from trained weights
SIMULATED_EPOCHS = 2  # that a simulated conversation is learnt in: it costs more to make than to learn
CHECKER_EPOCHS = 5
OWN_REPEATS, FEW_TURNS = 3, 3000
MOST_THREADS = 4  # each makes the others' gradients a step staler
VALIDATION_TALKS = 200
FEW_RECORDS = 100  # fewer are too few to spare any for validation


@dataclass(frozen=True, slots=True)
class Settings:
    epochs: int
    conversations: int  # simulated anew for each epoch
    seed: int
    start: Path | None  # weights to go on from
    validate: bool  # hold some pages, companies and wordings out, and score on them


@dataclass(frozen=True, slots=True)
class Trained:
    """Scores are in percent, on what was held out; None where there was nothing to hold out."""

    weights: Path
    execution_accuracy: float | None = None
    simulated: dict[str, float] | None = None


def train(sources: Sources, out: Path, settings: Settings, resume: bool, say: Say) -> Trained:
    validate, checkpoint = settings.validate, out.with_name(out.name + ".checkpoint")
    spared = validate and len(sources.records) >= FEW_RECORDS
    kept = [record for record in sources.records if not (spared and benchmark_data.is_held_out(record))]
    written = [record for record in sources.written if not (spared and benchmark_data.is_held_out(record))]
    held_out = [r for r in sources.records if spared and benchmark_data.is_held_out(r) and len(r.answers) > 1]
    _set_up(settings.seed)
    threads = 1 if torch.cuda.is_available() else min(MOST_THREADS, usable_cores())
    network = load_weights(settings.start) if settings.start else Network()
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    pace = FURTHER_RATE if settings.start else 1
    run = Run(network, settings.epochs, pace)
    if resume:
        run.restore(checkpoint, repr(settings))
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as simulator:
        library = Library(Path(folder))
        usable = sorted(filter(has_statements, _read(library, sources.pdfs, say)), key=lambda report: report.id)
        ids = [r.id for r in usable if not (validate and filing_data.is_held_out(r))] or [r.id for r in usable]
        if not kept and not ids and not sources.conversations:
            raise TieoutError("There is nothing to train on; give ConvFinQA or FinQA files with programs, or reports.")
        asked = (Path(folder), ids, settings.conversations, validate)
        seeds = (1000 * settings.seed + epoch for epoch in range(run.done, settings.epochs + SIMULATED_EPOCHS) if ids)
        drawn = (simulator.submit(filing_data.simulated_lessons, *asked, seed) for seed in seeds)
        given = [
            simulator.submit(own_data.lessons_in, Path(folder), file, settings.start) for file in sources.conversations
        ]
        coming, benchmarks = next(drawn, None), benchmark_data.BenchmarkLessons(kept, written)
        if ids and not settings.start and not resume:
            drill(network, list(drills(DRILLS_PER_CONVERSATION * settings.conversations, settings.seed, validate)))
        own = _repeated([lesson for lessons in given for lesson in lessons.result()], say) if given else []
        simulated: deque[list[Example]] = deque(maxlen=SIMULATED_EPOCHS)
        while run.done < settings.epochs:
            ready, coming = coming, next(drawn, None)
            lessons = benchmarks.lessons(max(run.done / settings.epochs, bool(settings.start) / 2), run.average)
            simulated.append(ready.result() if ready else [])
            loss = run.epoch(lessons + own + [each for drawing in simulated for each in drawing], threads)
            save_weights(run.average, out)
            run.save(checkpoint, repr(settings))
            say(f"Epoch {run.done} of {settings.epochs}: loss {loss:.3f}")
        network = run.average
        if on_reports := own + [each for ready in (coming, *drawn) if ready for each in ready.result()]:
            checking = Run(network, min(CHECKER_EPOCHS, settings.epochs), pace, checking=True)
            network = _checked(checking, on_reports, threads, say)
            save_weights(network, out)
        checkpoint.unlink(missing_ok=True)
        unseen = [report for report in usable if report.id not in ids]
        talks = simulate(unseen, Search(library), VALIDATION_TALKS, settings.seed, held_out=True) if unseen else None
        return Trained(
            out,
            benchmark_data.execution_accuracy(held_out, network) if held_out else None,
            filing_data.filing_accuracy(talks, network) if talks else None,
        )


def _checked(run: Run, lessons: list[Example], threads: int, say: Say) -> Network:
    while run.done < run.epochs:
        loss = run.epoch(lessons, threads)
        say(f"Checker, epoch {run.done} of {run.epochs}: loss {loss:.3f}")
    return run.average


def _repeated(lessons: list[Example], say: Say) -> list[Example]:
    """A few conversations would be lost among the rest."""
    turns = sum(map(len, lessons))
    say(f"Found a program for {turns:,} turns of the conversations on reports.")
    return lessons * (OWN_REPEATS if turns < FEW_TURNS else 1)


def _read(library: Library, pdfs: Sequence[Path], say: Say) -> list[Report]:
    for result in library.add(pdfs) if pdfs else ():
        if isinstance(result, Failure):
            say(result.message)
    return [library.report(entry.id) for entry in library.entries()]


def _set_up(seed: int) -> None:
    random.seed(seed)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    torch.set_num_threads(1)
    # Every batch has another shape, and oneDNN would keep a kernel for each.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the simulator's process
