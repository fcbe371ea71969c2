"""Conversations on whole reports, with each turn's right answer or its working, as lessons."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, islice, permutations
from operator import attrgetter
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, BaseModel, Field

from assistant.benchmarks.files import read_json_lines
from assistant.candidates.filing import FilingCandidates
from assistant.candidates.situation import Situation
from assistant.catalogue.companies import Companies
from assistant.catalogue.keys import is_term_key
from assistant.glossary import load_glossary
from assistant.implied import pointed_at
from assistant.models.features import features_of
from assistant.models.network import Network
from assistant.models.pointer import LONGEST_PLAN, likeliest_of, load_weights, program_model, propose
from assistant.moves import Plan
from assistant.outcomes import outcome
from assistant.training.examples import Example
from assistant.training.workings import RESULTS, Planner, Working, checked, comes_to
from assistant.turn import Turn
from index.errors import TieoutError
from index.report import Report
from index.search import Search
from index.store import Library

EXPECTED = 'a line for each conversation, like {"reports": ["a.pdf"], "turns": [{"question": "…", "value": 5e6}]}'
ROUNDING = 5e-4  # relative; people give an answer to four figures or so
MOST_PLANS = 40
Result = Callable[[Plan], Turn | None]
ON_PAIRS = ("subtract", "add", "divide", "growth")


class Asked(BaseModel):
    question: str
    value: bool | float | object = Field(None, validation_alias=AliasChoices("value", "answer"))
    kind: str = ""
    working: Annotated[Working, AfterValidator(checked)] | None = None
    pages: list[int] = []


class Talk(BaseModel):
    reports: list[str]
    turns: list[Asked]


def lessons_in(folder: Path, path: Path, weights: Path | None) -> list[Example]:
    """Takes the library's folder, so that it can run in another process."""
    return list(own_lessons(path, Library(folder), load_weights(weights) if weights else None))


def own_lessons(path: Path, library: Library, network: Network | None = None) -> Iterator[Example]:
    """A turn that no plan answers is passed over."""
    for reports, talks in talks_in(path, library):
        candidates = FilingCandidates(Companies(reports, load_glossary()), Search(library))
        for talk in talks:
            turns = played(talk, candidates, network)
            yield [(features_of(each), plan) for each, plan, _ in turns if each and _is_to_be_learnt(plan, each)]


def _is_to_be_learnt(plan: Plan, situation: Situation) -> bool:
    """Writers differ on whether a ratio is on average or closing balances; the glossary's default stands."""
    pointed = pointed_at(plan, situation)
    return bool(plan) and not any(each.traits.get("namesake") and is_term_key(each.line) for each in pointed)


def talks_in(path: Path, library: Library) -> Iterator[tuple[list[Report], Iterator[Talk]]]:
    """Each run of conversations on the same reports."""
    ids = {entry.name: entry.id for entry in library.entries()}
    for names, talks in groupby(read_json_lines(path, Talk, EXPECTED), attrgetter("reports")):
        if missing := [name for name in names if name not in ids]:
            raise TieoutError(f"{path.name} is about {missing[0]}; name that report, or its folder, as well.")
        yield [library.report(ids[name]) for name in names], talks


def played(
    talk: Talk, candidates: FilingCandidates, network: Network | None
) -> Iterator[tuple[Situation | None, Plan, list[Turn]]]:
    """Each turn's situation, its right plan if it has one, and the turns up to it."""
    turns: list[Turn] = []
    for asked in talk.turns:
        situation, found = None, None
        if names := candidates.in_question(asked.question, turns):
            situation = candidates.situation([*(turn.question for turn in turns), asked.question], turns, names)
            result = partial(outcome, asked.question, situation=situation, companies=candidates.companies, turns=turns)
            if asked.working is None:
                found = _by_value(asked, situation, result, network or program_model())
            else:
                found = _by_working(asked.working, Planner(situation, asked.pages), result)
        plan, turn = found or ((), Turn(asked.question, asked.question, "not_found", ""))
        turns = [*turns, replace(turn, confidence=1.0)]
        yield situation, plan, turns


def _by_working(working: Working, planner: Planner, result: Result) -> tuple[Plan, Turn] | None:
    for plan in islice(planner.plans(working), MOST_PLANS):
        if len(plan) <= LONGEST_PLAN and (turn := result(plan)) and comes_to(turn, working):
            return plan, turn
    declined = result(("nothing",))
    return (("nothing",), declined) if declined and planner.lacks(working) else None


def _by_value(asked: Asked, situation: Situation, result: Result, network: Network) -> tuple[Plan, Turn] | None:
    """The likeliest plan that gives the answer."""
    plans = list(dict.fromkeys(_plans(asked, situation, network)))[:MOST_PLANS]
    answers = {plan: turn for plan in plans if (turn := result(plan)) and _agrees(turn, asked)}
    if not answers:
        return None
    plan = likeliest_of(network, features_of(situation), dict.fromkeys(answers, 0.0))
    return plan, answers[plan]


def _plans(asked: Asked, situation: Situation, network: Network) -> Iterator[Plan]:
    yield from (("nothing",), ("quote",), *(each.plan for each in propose(situation, network)[: MOST_PLANS // 2]))
    if not isinstance(asked.value, float):
        return
    values = [(at, each.value) for at, each in enumerate(situation.candidates) if each.value and each.expression]
    yield from ((at,) for at, value in values if math.isclose(value, asked.value, rel_tol=ROUNDING))
    for (one, a), (other, b) in permutations(values, 2):
        for move in ON_PAIRS:
            if math.isclose(RESULTS[move](a, b), asked.value, rel_tol=ROUNDING):
                yield move, one, other


def _agrees(turn: Turn, asked: Asked) -> bool:
    if isinstance(turn.value, float) and isinstance(asked.value, float):
        return math.isclose(turn.value, asked.value, rel_tol=ROUNDING)
    if asked.value is None:
        return turn.kind == ("passage" if asked.kind == "passage" else "not_found") and not turn.expression
    return turn.value is asked.value or (turn.kind == "choice" and turn.value == asked.value)
