"""Trains the program model on benchmark files and on conversations simulated from reports."""

import multiprocessing
import os
import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from assistant.benchmarks.convfinqa import Record, load_records
from assistant.models.network import Network
from assistant.models.pointer import load_weights, save_weights
from assistant.training import benchmark_data, filing_data
from assistant.training.examples import Example
from assistant.training.intents import drills
from assistant.training.loop import drill, fit
from assistant.training.simulator.conversations import has_statements, simulate
from index.errors import TieoutError
from index.report import Report
from index.search import Search
from index.store import Failure, Library

SCORE_ONLY = ("dev", "test")  # how the benchmarks' files for scoring are named
DRILLS_PER_CONVERSATION = 9  # questions, for each conversation of an epoch
FURTHER_RATE = 0.4  # of the usual learning rates, when going on from trained weights
VALIDATION_TALKS = 200
FEW_RECORDS = 100  # fewer are too few to spare any for validation
Say = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Trained:
    """Scores are in percent, on what was held out; None where there was nothing to hold out."""

    weights: Path
    execution_accuracy: float | None
    simulated: dict[str, float] | None


def train(
    data: Sequence[Path], out: Path, epochs: int, conversations: int, seed: int, start: Path | None, say: Say
) -> Trained:
    """`conversations` are simulated anew for each epoch. `start` holds weights to go on from."""
    if not out.absolute().parent.is_dir() or out.is_dir():
        raise TieoutError(f"Cannot write {out}; give a file name in a folder that exists.")
    files = [file for path in data for file in _files(path)]
    pdfs = [file for file in files if file.suffix.lower() == ".pdf"]
    records = _trainable([file for file in files if file not in pdfs], say)
    kept = [r for r in records if len(records) < FEW_RECORDS or not benchmark_data.is_held_out(r)]
    held_out = [r for r in records if len(kept) < len(records) and benchmark_data.is_held_out(r) and len(r.answers) > 1]
    _set_up(seed, sharing=bool(pdfs))
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as simulator:
        library = Library(Path(folder))
        reports = _read(library, pdfs, say)
        ids = [report.id for report in reports if not filing_data.is_held_out(report)] or [r.id for r in reports]
        if not records and not ids:
            raise TieoutError("There is nothing to train on; give ConvFinQA or FinQA files with programs, or reports.")
        drawn = (
            simulator.submit(filing_data.simulated_lessons, Path(folder), ids, conversations, 1000 * seed + epoch)
            for epoch in range(epochs * bool(ids))
        )
        coming = next(drawn, None)
        benchmarks = benchmark_data.BenchmarkLessons(kept)

        def lessons(epoch: int, network: Network) -> list[Example]:
            nonlocal coming
            ready, coming = coming, next(drawn, None)
            return benchmarks.lessons(1 if start else epoch / epochs, network) + (ready.result() if ready else [])

        network = load_weights(start) if start else Network()
        if ids and not start:
            drill(network, list(drills(DRILLS_PER_CONVERSATION * conversations, seed)))
        for epoch in fit(network, epochs, lessons, FURTHER_RATE if start else 1):
            save_weights(epoch.network, out)
            say(f"Epoch {epoch.number} of {epochs}: loss {epoch.loss:.3f}")
        unseen = [report for report in reports if report.id not in ids]
        talks = simulate(unseen, Search(library), VALIDATION_TALKS, seed, held_out=True) if unseen else None
        return Trained(
            out,
            benchmark_data.execution_accuracy(held_out, epoch.network) if held_out else None,
            filing_data.filing_accuracy(talks, epoch.network) if talks else None,
        )


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise TieoutError(f"There is no file or folder {path}; check the path.")
    inside = (file for file in sorted(path.glob("*")) if file.name.lower().endswith((".pdf", ".json", ".json.gz")))
    yield from inside if path.is_dir() else [path]


def _trainable(files: Sequence[Path], say: Say) -> list[Record]:
    """Files for scoring are never trained on, and keep their pages out of training as well."""
    scoring = [file for file in files if file.name.lower().startswith(SCORE_ONLY)]
    kept_out = {record.filename for file in scoring for record in load_records(file)} - {""}
    if scoring:
        say(f"Keeping the pages of {', '.join(file.name for file in scoring)} out of training.")
    records = {record.id: record for file in files if file not in scoring for record in load_records(file)}
    return [r for r in records.values() if r.filename not in kept_out and (r.programs or r.source_programs)]


def _read(library: Library, pdfs: Sequence[Path], say: Say) -> list[Report]:
    for result in library.add(pdfs) if pdfs else ():
        if isinstance(result, Failure):
            say(result.message)
    reports = (library.report(entry.id) for entry in library.entries())
    return sorted(filter(has_statements, reports), key=lambda report: report.id)


def _set_up(seed: int, sharing: bool) -> None:
    random.seed(seed)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    torch.set_num_threads(max(1, torch.get_num_threads() - sharing))  # the simulator has a core of its own
    # Every batch has another shape, and oneDNN would keep a kernel for each.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the simulator's process
