"""Works a route of formulas through on a problem's numbers."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from assistant.compose import Senseless
from assistant.glossary.formula import Apply, Const, Formula, Ref, references
from assistant.glossary.quantities import Quantity, quantities
from assistant.problems.rules import POSITION, E, Rule
from assistant.problems.stated import IN_A_YEAR
from assistant.problems.worked import ONE, Worked, fold, work
from assistant.units import is_money
from index.report import NUMBER, RATIO

LEVEL, NEW, UP, DOWN = MODES = ("level", "new", "up", "down")  # what a number says of its quantity
OVER_A_SERIES = ("sum", "mean", "product", "count", "last", "irr")
WEIGHTS_SLACK = 0.02  # three thirds may be typed as 33% each


class Role(NamedTuple):
    key: str
    mode: str = LEVEL


class Missing(Senseless):
    """A formula needs something that the problem does not give."""


def changed(figure: Worked, mode: str, by: Worked) -> Worked:
    """A percentage moves an amount in proportion, but a rate by points."""
    if mode == NEW:
        return by
    operator = "add" if mode == UP else "subtract"
    by = work("abs", by) if mode == DOWN and by.value < 0 else by
    if by.unit == RATIO and figure.unit != RATIO:
        return work("multiply", figure, work(operator, ONE, by))._replace(unit=figure.unit)
    return work(operator, figure, by)


def converted(figure: Worked, unit: str) -> Worked:
    """A length of time in another unit; anything else as it is."""
    if figure.unit == unit or not {figure.unit, unit} <= IN_A_YEAR.keys():
        return figure
    have, want = IN_A_YEAR[figure.unit], IN_A_YEAR[unit]
    figure = work("multiply", figure, Worked(want)) if want > 1 else figure
    return (work("divide", figure, Worked(have)) if have > 1 else figure)._replace(unit=unit)


class Working:
    def __init__(self, rules: Mapping[str, Rule], stated: Sequence[tuple[Role, Worked]]) -> None:
        self._rules = rules
        self._levels: dict[str, list[Worked]] = {}
        self._changes: dict[str, list[tuple[str, Worked]]] = {}
        self._changing = 0
        self._done: dict[str, Worked | None] = {}  # None while it is being worked out
        for (key, mode), figure in stated:
            figure = _as_quantity(figure, quantities().get(key), mode)
            if mode == LEVEL:
                self._levels.setdefault(key, []).append(figure)
            else:
                self._changes.setdefault(key, []).append((mode, figure))
                self._changing |= figure.uses

    def value_of(self, formula: Formula, at: int | None = None) -> Worked:
        """`at` is the place in the series that the formula is ranging over."""
        if found := self._if_any(formula, at):
            return found
        raise Missing("None of the formula's terms is given.")

    def _if_any(self, formula: Formula, at: int | None) -> Worked | None:
        if isinstance(formula, Const):
            return Worked(formula.value)
        if isinstance(formula, Ref):
            return self._reference(formula, at)
        operator, arguments = formula.operator, formula.arguments
        if operator == "optional":
            try:
                return self._if_any(arguments[0], at)
            except Missing:
                return None
        if operator in ("prior", "earlier"):
            if not at:
                return None
            places = range(at - 1 if operator == "prior" else 0, at)
            return fold("add", [self.value_of(arguments[0], place) for place in places])
        if operator in OVER_A_SERIES:
            return self._over_a_series(formula)
        figures = [self._if_any(argument, at) for argument in arguments]
        present = [each for each in figures if each and not (operator == "multiply" and each == ONE)]
        if len(present) == len(figures):
            return work(operator, *present)
        if not figures[0] and operator in ("subtract", "divide", "exp") and present:
            raise Missing("The formula's first term is not given.")
        return present[0] if present else None

    def _reference(self, reference: Ref, at: int | None) -> Worked:
        key = reference.key
        if reference in (E, POSITION):
            return Worked(math.e, name="e") if reference == E else Worked((at or 0) + 1)
        if at is not None and (items := self._series(key)):
            if at == len(items) and quantities()[key].many == "weights":
                return work("subtract", ONE, fold("add", items))._replace(unit=RATIO, name="Remaining weight")
            if at >= len(items):
                raise Missing("The series differ in length.")
            return self._with_changes(key, items[at])
        if key not in self._done:
            self._done[key] = None
            try:
                self._done[key] = self._with_changes(key, self._stated(key) or self._derived(key))
            except Missing:
                del self._done[key]
                raise
        if found := self._done[key]:
            return found
        raise Missing("The quantity depends on itself.")

    def _stated(self, key: str) -> Worked | None:
        figures, quantity = self._levels.get(key, []), quantities().get(key)
        if len(figures) > 1 and quantity and quantity.many == "parts":
            parts = [each._replace(name=f"{each.name} {number}") for number, each in enumerate(figures, 1)]
            return fold("add", parts)._replace(name=quantity.name)
        if len({figure.value for figure in figures}) > 1 or (len(figures) > 1 and self._series(key)):
            raise Senseless("One quantity has two values.")
        if not figures and key not in self._rules:
            figures = [figure for mode, figure in self._changes.get(key, []) if mode == NEW]
        return figures[0] if figures else None

    def _derived(self, key: str) -> Worked:
        if key not in self._rules:
            raise Missing("The quantity is not given.")
        rule, quantity = self._rules[key], quantities().get(key)
        figure = self.value_of(rule.formula)
        if quantity is None or rule.is_alias:
            return figure
        if any(figure is self._done.get(need) for need in rule.needs):
            if isinstance(rule.formula, Apply) and rule.formula.operator in ("add", "subtract"):
                raise Missing("A sum needs two terms.")
            return figure
        unit: str = quantity.unit
        if unit in ("money", "price"):
            unit = figure.unit if is_money(figure.unit) else NUMBER
        name = f"{quantity.name} after the change" if figure.uses & self._changing else quantity.name
        return figure._replace(unit=unit, name=name, rule=rule)

    def _with_changes(self, key: str, figure: Worked) -> Worked:
        for mode, by in self._changes.get(key, []):
            name, figure = figure.name.removesuffix(" after the change"), changed(figure, mode, by)
            figure = figure if mode == NEW else figure._replace(name=f"{name} after the change")
        return figure

    def _series(self, key: str) -> list[Worked]:
        quantity = quantities().get(key)
        items = self._levels.get(key, []) if quantity and quantity.many in ("series", "weights") else []
        return [each._replace(name=f"{each.name} {number}") for number, each in enumerate(items, 1)]

    def _over_a_series(self, formula: Apply) -> Worked:
        *fixed, item = formula.arguments
        series = {key: items for key in references(item) if (items := self._series(key))}
        length = max(map(len, series.values()), default=0)
        if length < 2:
            raise Missing("A series needs two items.")
        if formula.operator == "count":
            return Worked(length)
        for key, items in series.items():
            left = 1 - sum(each.value for each in items)
            if quantities()[key].many == "weights" and (abs(left) if len(items) == length else -left) > WEIGHTS_SLACK:
                raise Senseless("The weights do not add up to one.")
        figures = [self.value_of(item, at) for at in range(length)]
        match formula.operator:
            case "irr":
                return work("irr", *map(self.value_of, fixed), *figures)
            case "last":
                return figures[-1]
            case "mean":
                return work("divide", fold("add", figures), Worked(length))
        return fold("multiply" if formula.operator == "product" else "add", figures)


def _as_quantity(figure: Worked, quantity: Quantity | None, mode: str) -> Worked:
    if quantity is None:
        return figure
    prefix = {LEVEL: "", NEW: "New ", UP: "Rise in ", DOWN: "Fall in "}[mode]
    name = prefix + (
        quantity.name[0].lower() + quantity.name[1:] if prefix and quantity.name[1].islower() else quantity.name
    )
    figure = figure._replace(name=name, unit=RATIO if quantity.unit == RATIO else figure.unit)
    if quantity.outflow and figure.value < 0 and mode == LEVEL:
        return work("abs", figure)._replace(name=name)
    in_its_unit = converted(figure, quantity.unit)
    return in_its_unit if in_its_unit is figure else in_its_unit._replace(name=f"{name} in {quantity.unit}")
