"""The one grammar of formulas. The glossary's files are written in it, and a user's definition is spelled into it."""

from functools import cache, lru_cache

from lark import Lark, LarkError, Token, Transformer, v_args

from assistant.glossary.formula import Apply, Const, Formula, Ref
from index.errors import TieoutError

GRAMMAR = r"""
?sum: product | sum PLUS product -> infix | sum MINUS product -> infix
?product: signed | product TIMES signed -> infix | product OVER signed -> infix
?signed: power | MINUS signed -> negated
?power: applied | applied POWER signed -> infix
?applied: atom | FUNCTION applied -> function
?atom: KEY -> reference | NUMBER -> constant | DAYS -> days | "(" sum ")"

FUNCTION.2: /(abs|average|prior|change|optional|total)\b/
DAYS.2: /days\b/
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


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    def infix(self, left: Formula, sign: Token, right: Formula) -> Formula:
        return Apply(OPERATOR_OF_SIGN[sign], (left, right))

    def negated(self, _: Token, argument: Formula) -> Formula:
        return Const(-argument.value) if isinstance(argument, Const) else Apply("multiply", (Const(-1), argument))

    def function(self, name: Token, argument: Formula) -> Formula:
        return Apply(str(name), (argument,))

    def reference(self, key: Token) -> Formula:
        return Ref(str(key))

    def constant(self, digits: Token) -> Formula:
        return Const(float(digits))

    def days(self, _: Token) -> Formula:
        return Apply("days")


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_Builder())


@lru_cache(maxsize=1024)
def parse_formula(text: str) -> Formula:
    try:
        return _parser().parse(text)  # type: ignore[return-value]  # the builder replaces lark's tree
    except LarkError:
        raise TieoutError(f'"{text}" is not a complete formula. Check its operators and brackets.') from None
