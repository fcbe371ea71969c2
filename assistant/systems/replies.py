"""Reads the program in a language model's reply. Python's parser gives it a shape; nothing is ever run."""

import ast
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from assistant.dsl import ProgramError

T = TypeVar("T")
SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "exp": "^", "greater": ">"}
LONGEST = 1000  # characters; the longest benchmark program has about 200
_OPERATORS = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide", ast.Pow: "exp"}
_AS_PYTHON = str.maketrans({"−": "-", "×": "*", "÷": "/", "^": "**", "$": ""})
_OPERAND = re.compile(r"#\d+|\b[a-z_]\w*\b(?!\s*\()|(?<![\w.])(?:\d+\.?\d*|\.\d+)%?", re.IGNORECASE | re.ASCII)
_CALL = re.compile(r"[a-z]\s*\(", re.IGNORECASE)
_LABELLED = re.compile(r"\b(?:program|answer)\**:\**\s*(.+)", re.IGNORECASE)
NO_FORMULA = "The reply is not a formula."


def conclusion(reply: str) -> str:
    """What follows "Program:" or, failing that, "Answer:"; with neither, the last line."""
    text = re.sub(r"```(?:[a-z]*\n)?|`", "", reply).strip()
    labelled = sorted(_LABELLED.finditer(text), key=lambda found: found[0].lower().startswith("program"))
    return (labelled[-1][1] if labelled else text.rpartition("\n")[2]).strip(" *.\r")


def read_formula(text: str, operand: Callable[[str], T], call: Callable[[str, Sequence[T]], T]) -> T:
    """Takes ordinary arithmetic, calls, and steps between commas with `#n` for an earlier one."""
    text = text.partition("=")[0].translate(_AS_PYTHON).strip()
    if not _CALL.search(text):
        text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    written: dict[str, str] = {}
    steps: list[T] = []

    def named(found: re.Match[str]) -> str:
        written[name := f"_{len(written)}"] = found[0]
        return name

    def read(node: ast.expr) -> T:
        match node:
            case ast.Name(name) if name in written:
                token = written[name]
                return steps[int(token[1:])] if token[0] == "#" and int(token[1:]) < len(steps) else operand(token)
            case ast.UnaryOp(ast.USub(), ast.Name(name)) if name in written and written[name][0] in ".0123456789":
                return operand(f"-{written[name]}")
            case ast.UnaryOp(ast.USub(), inner):
                return call("multiply", [read(inner), operand("const_m1")])
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return call(_OPERATORS[type(sign)], [read(left), read(right)])
            case ast.Compare(left, [ast.Gt()], [right]) | ast.Compare(right, [ast.Lt()], [left]):
                return call("greater", [read(left), read(right)])
            case ast.Call(ast.Name(name), arguments, []):
                return call(name.lower(), [read(argument) for argument in arguments])
        raise ProgramError(NO_FORMULA)

    if len(text) > LONGEST or "'" in text or '"' in text:
        raise ProgramError(NO_FORMULA)
    try:
        tree = ast.parse(_OPERAND.sub(named, text), mode="eval").body
        for step in tree.elts if isinstance(tree, ast.Tuple) else [tree]:
            steps.append(read(step))
        return steps[-1]
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        raise ProgramError(NO_FORMULA) from None
