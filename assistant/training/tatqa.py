"""TAT-QA's questions (Zhu et al., 2021) as records of one question, where a program gives their answer."""

import ast
import math
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.files import read_json
from assistant.dsl import Call, Number, Program, execute, to_text
from index.errors import TieoutError

OPERATORS = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide"}
DECORATION = re.compile(r"[$£€,%]|million|billion|thousand")
SENTENCE_END = re.compile(r"(?<=[a-z)%]\.) (?=[A-Z])")
ROUNDING = 0.011  # answers are given to two decimals


class _Table(BaseModel):
    uid: str
    table: tuple[tuple[str, ...], ...]


class _Paragraph(BaseModel):
    text: str


class _Question(BaseModel):
    uid: str
    question: str
    answer: float | str | list[str]
    derivation: str = ""


class _Page(BaseModel):
    table: _Table
    paragraphs: list[_Paragraph]
    questions: list[_Question]


def is_tatqa(path: Path) -> bool:
    items = read_json(path, list[dict[str, object]], "a list of ConvFinQA, FinQA or TAT-QA records")
    return bool(items) and "paragraphs" in items[0]


def tatqa_records(path: Path) -> Iterator[Record]:
    for page in read_json(path, list[_Page], "a list of TAT-QA records"):
        text = tuple(sentence for each in page.paragraphs for sentence in SENTENCE_END.split(each.text))
        for asked in page.questions:
            if program := _program(asked):
                yield Record(asked.uid, page.table.uid, text, page.table.table, (), (asked.question,), (program,))


def _program(asked: _Question) -> str:
    answer = asked.answer[0] if isinstance(asked.answer, list) and len(asked.answer) == 1 else asked.answer
    written = DECORATION.sub("", asked.derivation or str(answer)).replace("[", "(").replace("]", ")").strip()
    try:
        program, wanted = _read(ast.parse(written, mode="eval").body), float(DECORATION.sub("", str(answer)))
        gives = any(math.isclose(execute(program) * each, wanted, abs_tol=ROUNDING) for each in (1, 100))
    except (SyntaxError, ValueError, TieoutError):
        return ""
    return to_text(program) if gives else ""


def _read(node: ast.expr) -> Program:
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return Call(OPERATORS[type(node.op)], (_read(node.left), _read(node.right)))
    return Number(float(ast.unparse(node)))
