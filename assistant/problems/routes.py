"""Finds the chains of formulas that lead from the quantities that a problem states to the one that it asks for."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

from assistant.glossary.grammar import parse_formula
from assistant.glossary.quantities import quantities
from assistant.problems.rules import Rule, rule_for, rules_of

Keys = frozenset[str]

MOST_RULES, MOST_ROUTES = 10, 3  # a longer route, or a later one, is likelier to fit by chance than by design
MOST_TRIED = 250  # partial routes in one search, which keeps it to a few milliseconds


class Route(NamedTuple):
    rules: Mapping[str, Rule]  # for each quantity that is worked out
    cost: float
    reached: Keys  # every quantity on the way, stated ones included

    @property
    def rearranged(self) -> int:
        return sum(rule.origin[0] != key for key, rule in self.rules.items())


class _Need(NamedTuple):
    key: str
    above: Keys  # the quantities that are waiting for it, and so cannot help to find it
    optional: bool = False


@cache
def rules_by_result() -> Mapping[str, list[Rule]]:
    found = defaultdict(list)
    for key, quantity in quantities().items():
        for rank, text in enumerate(quantity.written):
            for rule in rules_of(key, parse_formula(text), rank):
                found[rule.key].append(replace(rule, if_asked=not quantities()[rule.key].assumed))
        for rank, text in enumerate(quantity.if_asked, len(quantity.written)):
            found[key].append(replace(rule_for(key, parse_formula(text), (key, rank)), if_asked=True))
    return {key: found[key] for key in quantities()}


@cache
def _rules_by_need() -> Mapping[str, list[Rule]]:
    found: dict[str, list[Rule]] = {key: [] for key in quantities()}
    for rules in rules_by_result().values():
        for rule in rules:
            for key in rule.needs:
                found[key].append(rule)
    return found


@lru_cache(maxsize=20_000)
def routes(target: str, known: Keys, wanted: Keys) -> list[Route]:
    """Those that pass through most of `wanted` come first, and of these the cheapest."""
    if target in known:
        return [Route({}, 0, frozenset((target,)))]
    found: list[Route] = []
    for route in _search(target, known, _least_costs(known, target)):
        # With enough rearranging, some route takes in any number at all.
        if not found or route.rearranged <= found[0].rearranged:
            found.append(route)
        if sum(wanted <= each.reached for each in found) == MOST_ROUTES:
            break
    return sorted(found, key=lambda route: (len(wanted - route.reached), route.cost))[:MOST_ROUTES]


def _least_costs(known: Keys, target: str) -> dict[str, float]:
    """A lower bound for each quantity that can be worked out at all."""
    costs: dict[str, float] = {}
    waiting = [(0.0, key) for key in sorted(known)]
    while waiting:
        cost, key = heapq.heappop(waiting)
        if key in costs:
            continue
        costs[key] = cost
        for rule in () if key == target else _rules_by_need().get(key, ()):
            if rule.key not in costs and all(need in costs for need in rule.needs):
                heapq.heappush(waiting, (cost + rule.cost, rule.key))
    return costs


def _search(target: str, known: Keys, least: Mapping[str, float]) -> Iterator[Route]:
    """Best first, backwards from the target. It uses one formula at most of any quantity: two would be equated,
    and alternatives seldom hold together."""
    order = count()
    waiting: list[tuple[float, int, float, dict[str, Rule], tuple[_Need, ...]]] = []

    def offer(cost: float, chosen: dict[str, Rule], needs: tuple[_Need, ...]) -> None:
        needs = tuple(need for need in needs if need.key not in known and need.key not in chosen)
        ahead = sum({need.key: least[need.key] for need in needs if not need.optional}.values())
        heapq.heappush(waiting, (cost + ahead, next(order), cost, chosen, needs))

    if target in least:
        offer(0, {}, (_Need(target, frozenset()),))
    for _ in range(MOST_TRIED):
        if not waiting:
            return
        *_, cost, chosen, needs = heapq.heappop(waiting)
        if not needs:
            yield from _finished(chosen, cost, known)
            continue
        key, above = needs[0].key, needs[0].above | {needs[0].key}
        if needs[0].optional:
            offer(cost, chosen, needs[1:])
        defined = {rule.origin[0] for rule in chosen.values() if not rule.is_alias}
        for rule in rules_by_result()[key] if len(chosen) < MOST_RULES else ():
            is_open = (rule.is_alias or rule.origin[0] not in defined) and not (rule.if_asked and chosen)
            if is_open and all(need in least and need not in above for need in rule.needs):
                inputs = [_Need(need, above) for need in rule.needs]
                inputs += [_Need(each, above, True) for each in rule.may_use if each in least and each not in above]
                offer(cost + rule.cost, chosen | {key: rule}, (*inputs, *needs[1:]))


def _finished(chosen: Mapping[str, Rule], cost: float, known: Keys) -> Iterator[Route]:
    """A quantity that stands in for another cannot also be itself, or one rate would be both costs of a WACC."""
    inputs = [key for rule in chosen.values() for key in (*rule.needs, *rule.may_use) if key in known or key in chosen]
    if all(inputs.count(rule.needs[0]) == 1 for rule in chosen.values() if rule.is_alias):
        yield Route(chosen, cost, frozenset((*inputs, *chosen)))
