"""FinChain's files (Xie et al., 2025): problems with worked solutions, and predictions for them."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from assistant.benchmarks.files import read_json_lines, write_text
from index.errors import TieoutError

ENDINGS = (".jsonl", ".jsonl.gz")
LONGEST_SOLUTION, LONGEST_OUTPUT = 20_000, 100_000  # characters: aligning and ROUGE-L take their product in time
EXPECTED = 'one object per line, like {"question": "…", "solution": "Step 1: …"}'
EXPECTED_PREDICTIONS = 'one object per line, like {"question": "…", "output": "Step 1: …"}'


@dataclass(frozen=True, slots=True)
class Problem:
    question: str
    solution: str = ""
    domain: str = ""
    level: str = ""


class _Item(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    question: str = Field(min_length=1, max_length=LONGEST_SOLUTION)
    solution: str | None = Field(None, max_length=LONGEST_SOLUTION)
    domain: str | None = None
    level: str | None = None


class _Prediction(BaseModel, coerce_numbers_to_str=True):
    question: str
    output: str | None = Field(max_length=LONGEST_OUTPUT)


def load_problems(path: Path | str) -> list[Problem]:
    """From a file, or from all those under a folder. There, a file's own folder names its domain."""
    path = Path(path)
    inside = (file for file in sorted(path.rglob("[!.]*")) if file.name.lower().endswith(ENDINGS))
    problems = [
        Problem(
            item.question, item.solution or "", _plain(item.domain or folder), _plain(item.level or "").capitalize()
        )
        for file, folder in (
            ((file, file.absolute().parent.name) for file in inside) if path.is_dir() else [(path, "")]
        )
        for item in read_json_lines(file, _Item, EXPECTED)
    ]
    if not problems:
        raise TieoutError(f"{path.name} has no FinChain problems; give .jsonl files with {EXPECTED}.")
    return problems


def read_outputs(path: Path, problems: Sequence[Problem]) -> list[str]:
    """One for each problem, empty where there is none. A repeated question takes its outputs in order."""
    given: dict[str, list[str]] = defaultdict(list)
    for row in read_json_lines(path, _Prediction, EXPECTED_PREDICTIONS):
        given[_plain(row.question)].append(row.output or "")
    matches = [given.get(_plain(problem.question), []) for problem in problems]
    if not any(matches):
        raise TieoutError(f"No prediction of {path.name} is for a gold problem; copy each question as it is.")
    return [outputs.pop(0) if len(outputs) > 1 else "".join(outputs) for outputs in matches]


def write_outputs(problems: Sequence[Problem], outputs: Sequence[str], path: Path) -> Path:
    rows = ({"question": each.question, "output": output} for each, output in zip(problems, outputs, strict=True))
    return write_text(path, "".join(f"{json.dumps(row)}\n" for row in rows))


def _plain(text: str) -> str:
    """One spelling for texts that look the same."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).rstrip(".")
