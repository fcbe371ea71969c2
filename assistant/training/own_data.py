"""A user's own conversations on their reports, with the right answers, as lessons."""

import math
from collections.abc import Iterator, Mapping
from itertools import permutations
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field

from assistant.benchmarks.files import read_json_lines
from assistant.candidates.filing import FilingCandidates
from assistant.candidates.situation import Situation
from assistant.catalogue.companies import Companies
from assistant.glossary import load_glossary
from assistant.models.features import features_of
from assistant.models.network import Network
from assistant.models.pointer import likeliest_of, propose
from assistant.moves import Plan
from assistant.outcomes import outcome
from assistant.training.examples import Example
from assistant.turn import Turn
from index.errors import TieoutError
from index.report import Report
from index.search import Search

EXPECTED = 'a line for each conversation, like {"reports": ["a.pdf"], "turns": [{"question": "…", "value": 5e6}]}'
ROUNDING = 5e-4  # relative; people give an answer to four figures or so
MOST_PLANS = 40
ON_PAIRS = {
    "subtract": lambda a, b: a - b,
    "add": lambda a, b: a + b,
    "divide": lambda a, b: a / b,
    "growth": lambda a, b: a / b - 1,
}


class _Turn(BaseModel):
    question: str
    value: bool | float | object = Field(None, validation_alias=AliasChoices("value", "answer"))
    kind: str = ""


class _Talk(BaseModel):
    reports: list[str]
    turns: list[_Turn]


def own_lessons(path: Path, reports: Mapping[str, Report], search: Search, network: Network) -> Iterator[Example]:
    """Each turn gets the likeliest plan that gives its answer. A turn that no plan answers is passed over."""
    for talk in read_json_lines(path, _Talk, EXPECTED):
        if missing := [name for name in talk.reports if name not in reports]:
            raise TieoutError(f"{path.name} is about {missing[0]}; name that report, or its folder, as well.")
        candidates = FilingCandidates(Companies([reports[name] for name in talk.reports], load_glossary()), search)
        turns: list[Turn] = []
        lessons: Example = []
        for asked in talk.turns:
            answers: dict[Plan, Turn] = {}
            if names := candidates.in_question(asked.question, turns):
                situation = candidates.situation([*(turn.question for turn in turns), asked.question], turns, names)
                for plan in list(dict.fromkeys(_plans(asked, situation, network)))[:MOST_PLANS]:
                    turn = outcome(asked.question, plan, situation, candidates.companies, turns)
                    answers |= {plan: turn} if turn and _agrees(turn, asked) else {}
            if answers:
                features = features_of(situation)
                lessons.append((features, likeliest_of(network, features, dict.fromkeys(answers, 0.0))))
            turns.append(answers[lessons[-1][1]] if answers else Turn(asked.question, asked.question, "not_found", ""))
        yield lessons


def _plans(asked: _Turn, situation: Situation, network: Network) -> Iterator[Plan]:
    yield from (("nothing",), ("quote",), *(each.plan for each in propose(situation, network)[: MOST_PLANS // 2]))
    if not isinstance(asked.value, float):
        return
    values = [(at, each.value) for at, each in enumerate(situation.candidates) if each.value and each.expression]
    yield from ((at,) for at, value in values if math.isclose(value, asked.value, rel_tol=ROUNDING))
    for (one, a), (other, b) in permutations(values, 2):
        for move, result in ON_PAIRS.items():
            if math.isclose(result(a, b), asked.value, rel_tol=ROUNDING):
                yield move, one, other


def _agrees(turn: Turn, asked: _Turn) -> bool:
    if isinstance(turn.value, float) and isinstance(asked.value, float):
        return math.isclose(turn.value, asked.value, rel_tol=ROUNDING)
    if asked.value is None:
        return turn.kind == ("passage" if asked.kind == "passage" else "not_found") and not turn.expression
    return turn.value is asked.value or (turn.kind == "choice" and turn.value == asked.value)
