"""Fits the two linear models beside the network: the one that ranks lines, and the one that weighs answers.

python -m assistant.training.fitting lines|answers LIBRARY CONVERSATIONS.jsonl ...
"""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from assistant.calibration import options_for
from assistant.candidates.filing import FilingCandidates
from assistant.candidates.lines import Found
from assistant.candidates.ranking import Ask, ranker_of
from assistant.catalogue.calculator import Calculator
from assistant.catalogue.companies import Companies
from assistant.catalogue.line import Line
from assistant.glossary import load_glossary
from assistant.implied import pointed_at
from assistant.models.fitted import FITTED
from assistant.models.lexicon import Floats
from assistant.models.pointer import propose
from assistant.replies import with_likeliest_readings
from assistant.training.own_data import Talk, played, talks_in
from assistant.training.workings import comes_to, figures_of, is_telling
from assistant.turn import Turn
from assistant.verdict import decide
from index.search import Search
from index.store import Library

RIVALS = 200  # the likeliest wrong lines; the rest hold next to no probability
MOST_FIGURES = 3  # a longer working is a metric's, which the glossary finds
SHRINKAGE = {"lines": 1e-3, "answers": 3e-4}


class Choice(NamedTuple):
    """Among options, each described by the same signs."""

    signs: dict[str, Floats]
    right: np.ndarray


def fit_choices(choices: Sequence[Choice], shrinkage: float) -> dict[str, float]:
    """A conditional logit: the weights under which a right option is likeliest."""
    names = list(dict.fromkeys(name for choice in choices for name in choice.signs))
    size = max(len(choice.right) for choice in choices)
    table = np.zeros((len(choices), len(names), size), np.float32)
    offered, right = np.zeros((2, len(choices), size), np.bool_)
    for at, choice in enumerate(choices):
        count = len(choice.right)
        offered[at, :count], right[at, :count] = True, choice.right
        table[at, [names.index(name) for name in choice.signs], :count] = list(choice.signs.values())
    weights = torch.zeros(len(names), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=150, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = weights @ torch.from_numpy(table)
        ours, all_of_them = (scores.where(torch.from_numpy(marks), -1e4).logsumexp(1) for marks in (right, offered))
        value = (all_of_them - ours).mean() + shrinkage * weights.square().sum()
        torch.autograd.backward(value)
        return value

    optimizer.step(loss)
    return {name: round(weight, 3) for name, weight in sorted(zip(names, weights.tolist(), strict=True))}


class Watched(FilingCandidates):
    """Keeps what the search was last asked."""

    asked: dict[Calculator, Ask]

    def lines_for(self, ask: Ask, calculator: Calculator) -> dict[Line, Found]:
        self.asked = {calculator: ask}
        return super().lines_for(ask, calculator)


def line_choices(talk: Talk, candidates: Watched, search: Search) -> Iterator[Choice]:
    """One for each figure of a working that the conversation had not yet brought up."""
    for asked, (situation, plan, _) in zip(talk.turns, played(talk, candidates, None), strict=True):
        wanted = figures_of(asked.working) if asked.working else []
        pointed = pointed_at(plan, situation) if situation else []
        if not situation or len(wanted) > MOST_FIGURES or any(each.traits.get("derived") for each in pointed):
            continue
        ((calculator, ask),) = candidates.asked.items()
        if not (ranker := ranker_of(calculator.catalogue, search)):
            continue
        signs, known = ranker.signs(ask), [abs(c.value) for c in situation.candidates if c.turn is not None]
        likeliest = np.argsort(-ranker.chances(signs))[:RIVALS]
        for value in {abs(each) for each in wanted} - {*known}:
            right = [
                at
                for line, at in ranker.places.items()
                for (_, fact), *_ in line.cells.values()
                if math.isclose(abs(fact.value), value) and (is_telling(value) or fact.location.page in asked.pages)
            ]
            if right and not any(ranker.places.get(line) in right for line in ask.focus):
                kept = np.union1d(right, likeliest)
                yield Choice(
                    {name: each[kept].astype(np.float32) for name, each in signs.items()}, np.isin(kept, right)
                )


def answer_choices(talk: Talk, candidates: Watched, _: Search) -> Iterator[Choice]:
    """One for each turn, asked after the product's own answers, so that its failures are among the histories."""
    turns: list[Turn] = []
    for asked in talk.turns:
        turn, history = Turn(asked.question, asked.question, "not_found", ""), with_likeliest_readings(turns)
        if asked.working is not None and (names := candidates.in_question(asked.question, turns)):
            situation = candidates.situation([*(each.question for each in turns), asked.question], history, names)
            given = asked.question, propose(situation), situation, candidates.companies, history
            options, turn = options_for(*given), decide(*given)
            right = np.array([bool(each.turn and comes_to(each.turn, asked.working)) for each in options])
            right[-1] = not right.any()
            signs = {name: [each.signs.get(name, 0) for each in options] for one in options for name in one.signs}
            yield Choice({name: np.array(values, np.float32) for name, values in signs.items()}, right)
        turns.append(turn)


def choices_in(model: str, library: Library, files: Sequence[Path]) -> Iterator[Choice]:
    search, choices = Search(library), {"lines": line_choices, "answers": answer_choices}[model]
    for reports, talks in (each for file in files for each in talks_in(file, library)):
        candidates = Watched(Companies(reports, load_glossary()), search)
        if model == "answers" or len(candidates.companies.reports) == 1:
            yield from (choice for talk in talks for choice in choices(talk, candidates, search))


def save(model: str, weights: dict[str, float]) -> None:
    saved = json.loads(FITTED.read_text("utf-8")) | {model: weights}
    FITTED.write_text(json.dumps(saved, indent=1, sort_keys=True) + "\n", "utf-8")


if __name__ == "__main__":
    wanted_model, folder, *paths = sys.argv[1:]
    found = list(choices_in(wanted_model, Library(Path(folder)), list(map(Path, paths))))
    save(wanted_model, fit_choices(found, SHRINKAGE[wanted_model]))
