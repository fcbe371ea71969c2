"""Benchmark conversations as training examples."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_pages import page_report
from assistant.candidates.page import PageCandidates
from assistant.candidates.situation import Mode, Situation
from assistant.dsl import Call, Number, Program, ProgramError, parse
from assistant.models.batch import Row
from assistant.models.features import features_of
from assistant.models.network import Network
from assistant.models.pointer import LONGEST_PLAN, likeliest_of
from assistant.moves import BENCHMARK_MOVES, Action, Plan
from assistant.replay import mode_for, turn_for
from assistant.training.alignment import Options, giving, is_plain, next_options
from assistant.turn import Turn

Example = list[Row]  # the turns of one conversation, each with its right plan
Offer = Callable[[Situation, Sequence[Program]], Options]  # for a turn, given the programs of those before it


def needs_a_model(record: Record) -> bool:
    return not record.programs and not is_plain(_programs(record.source_programs), len(record.questions))


def example_of(record: Record, network: Network | None = None) -> Example:
    """A turn with no program of its own gets the likeliest of those that the record leaves open."""
    sources = _programs(record.source_programs)

    def offer(situation: Situation, chosen: Sequence[Program]) -> Options:
        at = len(situation.moves)
        if record.programs:
            return dict.fromkeys(_programs([record.programs[at]]), 0.0)
        if sources:
            return next_options(sources, chosen, len(record.questions) - at)
        answer = record.answers[at] if record.answers else None
        values = [each.value for each in situation.candidates if "constant" not in each.traits]
        return giving(answer, [*filter(math.isfinite, values), 100]) if isinstance(answer, float) else {}

    return _walk(record, offer, network)


@lru_cache(maxsize=2)  # records come page by page
def _page(page: Record, mode: Mode) -> PageCandidates:
    return PageCandidates(page_report(page), mode)


def _walk(record: Record, offer: Offer, network: Network | None) -> Example:
    bare = Record("", record.filename, record.pre_text, record.table, record.post_text, ())
    page = _page(bare, mode_for(record.questions))
    rows: Example = []
    turns: list[Turn] = []
    chosen: list[Program] = []
    results: dict[Program, int] = {}
    for at, question in enumerate(record.questions):
        situation = page.situation(question, turns)
        options = offer(situation, chosen)
        plans = {program: plan for program in options if (plan := _plan(program, situation, results))}
        if not plans:
            turns.append(Turn(question, question, "not_found", ""))
            continue
        features, odds = features_of(situation), {plan: options[program] for program, plan in plans.items()}
        plan = likeliest_of(network, features, odds) if network and len(odds) > 1 else max(odds, key=odds.__getitem__)
        best = next(program for program in plans if plans[program] == plan)
        rows.append((features, plan))
        turns.append(turn_for(question, plan, situation))
        chosen.append(best)
        results[best] = at
    return rows


def _programs(texts: Sequence[str]) -> list[Program]:
    """None at all if one is outside the DSL, as FinQA's table operators are."""
    try:
        return [parse(text) for text in texts]
    except ProgramError:
        return []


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
