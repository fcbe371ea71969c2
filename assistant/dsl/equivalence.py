"""Symbolic equivalence, with each distinct operand a symbol.

Two formulas are the same rational function exactly when they agree everywhere, so both are evaluated at one
pseudo-random point modulo a large prime (the Schwartz-Zippel test). Unlike simplifying, that takes linear time
on any input. The other operators are opaque: their results are equal when their arguments are.
"""

import hashlib
from dataclasses import dataclass

from assistant.dsl.operators import operator_for
from assistant.dsl.program import Number, Program, check_size

PRIME = 2**127 - 1  # unequal formulas agree by chance less than once in 10^34


@dataclass(frozen=True, slots=True)
class _Residue:
    value: int

    def __add__(self, other: "_Residue") -> "_Residue":
        return _Residue((self.value + other.value) % PRIME)

    def __sub__(self, other: "_Residue") -> "_Residue":
        return _Residue((self.value - other.value) % PRIME)

    def __mul__(self, other: "_Residue") -> "_Residue":
        return _Residue(self.value * other.value % PRIME)

    def __truediv__(self, other: "_Residue") -> "_Residue":
        if not other.value:
            raise ZeroDivisionError
        return self * _Residue(pow(other.value, -1, PRIME))


def equivalent(a: Program, b: Program) -> bool:
    check_size(a)
    check_size(b)
    try:
        return _fingerprint(a) == _fingerprint(b)
    except ZeroDivisionError:
        return a == b


def _symbol(*name: object) -> _Residue:
    return _Residue(int.from_bytes(hashlib.sha256(repr(name).encode()).digest()) % PRIME)


def _fingerprint(program: Program) -> _Residue:
    if isinstance(program, Number):
        # As in the benchmark, const_100 is not a 100 printed on the page. Rounding makes 5.3% and 0.053 one symbol.
        return _symbol(f"{program.value + 0.0:.14g}", program.is_constant)
    operator = operator_for(program.operator, len(program.arguments))
    arguments = [_fingerprint(argument) for argument in program.arguments]
    if operator.rational:
        result: _Residue = operator.apply(*arguments)
        return result
    values = [argument.value for argument in arguments]
    return _symbol(operator.name, sorted(values) if operator.variadic and not operator.ordered else values)
