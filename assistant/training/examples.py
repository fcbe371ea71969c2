"""Benchmark conversations as training examples."""

import math
from collections.abc import Iterator, Sequence

import torch

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_pages import page_report
from assistant.candidates.page import PageCandidates
from assistant.candidates.situation import Situation
from assistant.dsl import Call, Number, Program, ProgramError, parse
from assistant.models.batch import Row
from assistant.models.features import features_of
from assistant.models.network import Network
from assistant.models.pointer import LONGEST_PLAN, log_likelihoods
from assistant.moves import BENCHMARK_MOVES, Action, Plan
from assistant.replay import turn_for
from assistant.turn import Turn

Example = list[Row]  # the turns of one conversation, each with its right plan


def labelled(record: Record) -> Example:
    return _walk(record, [_programs([text]) for text in record.programs], None)


def aligned(record: Record, network: Network) -> Example:
    """Labels each turn with the part of the source programs that the model finds likeliest."""
    sources = _programs(record.source_programs)
    parts = list(dict.fromkeys(part for source in sources for part in _parts(source)))
    return _walk(record, [*[parts] * (len(record.questions) - 1), sources[-1:]], network)


def _walk(record: Record, options: Sequence[Sequence[Program]], network: Network | None) -> Example:
    page = PageCandidates(page_report(record))
    rows: Example = []
    turns: list[Turn] = []
    results: dict[Program, int] = {}
    for at, (question, programs) in enumerate(zip(record.questions, options, strict=True)):
        situation = page.situation(question, turns)
        plans = {program: plan for program in programs if (plan := _plan(program, situation, results))}
        if not plans:
            turns.append(Turn(question, question, "not_found", ""))
            continue
        features, best = features_of(situation), next(iter(plans))
        if network and len(plans) > 1:
            with torch.inference_mode():
                choices = [(features, plan) for plan in plans.values()]
                best = list(plans)[
                    int(log_likelihoods(network, choices, network.encode([features.frames]) * len(plans)).argmax())
                ]
        rows.append((features, plans[best]))
        turns.append(turn_for(question, plans[best], situation))
        results[best] = at
    return rows


def _programs(texts: Sequence[str]) -> list[Program]:
    """None at all if one is outside the DSL, as FinQA's table operators are."""
    try:
        return [parse(text) for text in texts]
    except ProgramError:
        return []


def _parts(program: Program) -> Iterator[Program]:
    if isinstance(program, Call):
        for argument in program.arguments:
            yield from _parts(argument)
    yield program


def _plan(program: Program, situation: Situation, results: dict[Program, int]) -> Plan:
    """Empty where an operand is not on offer."""
    candidates = list(enumerate(situation.candidates))

    def actions(node: Program) -> Iterator[Action | None]:
        if isinstance(node, Number):
            yield next((at for at, candidate in candidates if math.isclose(candidate.value, node.value)), None)
        elif node in results:
            yield next(at for at, candidate in candidates if candidate.turn == results[node])
        else:
            move, arguments = _move(node, results)
            yield move if move in BENCHMARK_MOVES else None
            for argument in arguments:
                yield from actions(argument)

    plan = list(actions(program))
    return () if None in plan or len(plan) > LONGEST_PLAN else tuple(action for action in plan if action is not None)


def _move(call: Call, results: dict[Program, int]) -> tuple[str, Sequence[Program]]:
    match call:
        case Call("divide", (Call("subtract", (new, old)) as change, base)) if old == base and change not in results:
            return "growth", (new, old)
    return call.operator, call.arguments
