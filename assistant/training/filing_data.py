"""Simulated conversations as lessons, and as a test on reports and wordings kept out of training."""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from assistant.catalogue.companies import company_name
from assistant.models.features import features_of
from assistant.models.network import Network
from assistant.models.pointer import propose
from assistant.training.examples import Example
from assistant.training.intents import intent_numbers
from assistant.training.simulator.conversations import Talk, simulate
from assistant.turn import Turn
from assistant.verdict import decide
from index.report import Report
from index.search import Search
from index.store import Library

HELD_OUT_ONE_IN = 8  # companies
SAME_FIGURE = 0.005  # relative; a sentence gives a table's figure rounded


def is_held_out(report: Report) -> bool:
    return zlib.crc32(company_name(report).casefold().encode()) % HELD_OUT_ONE_IN == 0


def simulated_lessons(folder: Path, report_ids: Sequence[str], count: int, validate: bool, seed: int) -> list[Example]:
    """Takes the library's folder, so that it can run in another process."""
    library = Library(folder)
    talks = simulate(
        [library.report(each) for each in report_ids], Search(library), count, seed, False if validate else None
    )
    return [
        [
            (replace(features_of(situation), intent=intent_numbers().get(intent, -1)), plan)
            for (situation, plan), intent in zip(talk.lessons, talk.intents, strict=True)
        ]
        for talk in talks
    ]


def filing_accuracy(talks: Iterable[Talk], network: Network) -> dict[str, float]:
    """In percent of turns, each asked after the right history. The rest are declined or asked about."""
    marks: Counter[str] = Counter()
    for talk in talks:
        for at, (gold, (situation, _)) in enumerate(zip(talk.turns, talk.lessons, strict=True)):
            turn = decide(gold.question, propose(situation, network), situation, talk.companies, talk.turns[:at])
            marks["right" if _agrees(turn, gold) else "declined" if turn.value is None else "wrong"] += 1
    return {mark: 100 * marks[mark] / max(1, marks.total()) for mark in ("right", "wrong")}


def _agrees(turn: Turn, gold: Turn) -> bool:
    if isinstance(turn.value, float) and isinstance(gold.value, float):
        return math.isclose(turn.value, gold.value, rel_tol=SAME_FIGURE)
    return (turn.kind, turn.value) == (gold.kind, gold.value)
