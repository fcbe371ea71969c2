"""The one grammar of formulas. The glossary's files are written in it, and a user's definition is spelled into it."""

from functools import cache, lru_cache

from lark import Lark, LarkError, Token, Transformer, v_args

from assistant.glossary.formula import CALLS, Apply, Const, Formula, Ref
from index.errors import TieoutError

GRAMMAR = r"""
?sum: product | sum PLUS product -> infix | sum MINUS product -> infix
?product: signed | product TIMES signed -> infix | product OVER signed -> infix
?signed: power | MINUS signed -> negated
?power: applied | applied POWER signed -> infix
?applied: atom | FUNCTION applied -> function
?atom: KEY -> reference | NUMBER -> constant | DAYS -> days | "(" sum ")"
    | CALL "(" sum ("," sum)* ")" -> call

FUNCTION.2: /(abs|average|prior|change|optional|total)\b/
DAYS.2: /days\b/
CALL.1: /[a-z_]+(?=\()/
KEY: /[a-z_][a-z0-9_]*/
NUMBER: /[0-9]+(\.[0-9]+)?(e-?[0-9]+)?/
PLUS: "+"
MINUS: "-"
TIMES: "*"
OVER: "/"
POWER: "^"
%ignore " "
"""
OPERATOR_OF_SIGN = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "exp"}
MAX_NESTING = 32  # half of what a program may have, which leaves room for the formulas of the terms used


class NestingError(TieoutError):
    """The formula is complete, but too deep."""


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    def infix(self, left: Formula, sign: Token, right: Formula) -> Formula:
        return Apply(OPERATOR_OF_SIGN[sign], (left, right))

    def negated(self, _: Token, argument: Formula) -> Formula:
        return Const(-argument.value) if isinstance(argument, Const) else Apply("multiply", (Const(-1), argument))

    def function(self, name: Token, argument: Formula) -> Formula:
        return Apply(str(name), (argument,))

    def call(self, name: Token, *arguments: Formula) -> Formula:
        if name not in CALLS:
            raise LarkError(name)
        return Apply(str(name), arguments)

    def reference(self, key: Token) -> Formula:
        return Ref(str(key))

    def constant(self, digits: Token) -> Formula:
        return Const(float(digits))

    def days(self, _: Token) -> Formula:
        return Apply("days")


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_Builder())


@lru_cache(maxsize=4096)
def parse_formula(text: str) -> Formula:
    try:
        formula: Formula = _parser().parse(text)  # type: ignore[assignment]  # the builder replaces lark's tree
    except LarkError:
        raise TieoutError(f'"{text}" is not a complete formula. Check its operators and brackets.') from None
    if _depth(formula) > MAX_NESTING:
        raise NestingError(f"The formula nests more than {MAX_NESTING} operations deep. Define its parts first.")
    return formula


def _depth(formula: Formula) -> int:
    """Level by level, since recursion would fail on the very formulas that this is to refuse."""
    depth, level = 0, [formula]
    while level := [argument for each in level if isinstance(each, Apply) for argument in each.arguments]:
        depth += 1
    return depth
