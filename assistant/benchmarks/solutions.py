"""Reads a worked solution as people and models write it: its steps, their results and its final answer."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.language.words import content_words, stem
from index.meaning.figures import CURRENCY, PERCENT_MARKS, SCALE_WORDS

MARKS = SCALE_WORDS | PERCENT_MARKS
SHARED_WORDS = 0.8  # of a gold category's words, which the answer must have: all of a short one

_STEP = re.compile(r"\bstep[^\S\n]*[-#]?[^\S\n]*(\d{1,4})(?!\d|[.,]\d)[*:.)]*", re.IGNORECASE)
_LIST_ITEM = re.compile(r"^[ \t*#(]*(\d{1,4})[.)]\**\s", re.MULTILINE)
_REFERRING = re.compile(r"\b(?:in|of|from|see|to|at|per|for|using)\s+\Z", re.IGNORECASE)
_TYPESETTING = re.compile(
    r"\\(?:text|textbf|mathbf|mathrm|boxed)|\\[,!()\[\]]|\\(?=[$%])|[{}`]|(?<![\d)])\*\*|\*\*(?!\d)"
)
_WORDS = "|".join(sorted((mark for mark in MARKS if len(mark) > 2), key=len, reverse=True))
_FIGURE = re.compile(
    rf"(?<![\w.])(?P<open>\()?(?P<sign>-)?(?:(?:{CURRENCY}) ?)?(?P<inner>-)?"
    r"(?P<digits>(?:\d{1,3}(?:,\d{2,3})+(?!\d)|\d+)(?:\.(?P<decimals>\d+))?|\.\d+)(?P<power>e[-+]?\d{1,3})?"
    rf"(?: ?(?P<mark>%|(?:{_WORDS}|bp|pp|[mbt]n|[kmb])(?=s?\b)))?(?P<close>\))?",
    re.IGNORECASE,
)
_EQUALS = re.compile(r"(?<![<>!])[=≈]>?[ ~]*(?:approximately |about )?")
_GOES_ON = re.compile(r"[ )\]]*(?:[+×*/÷^]|- |x |of \W?\d)(?! ?(?:share|year|month|unit|day)\b)")
_ANSWER = re.compile(r"\b(?:final answer(?: is)?:?|answer(?::| is\b:?))\s*(.*)", re.IGNORECASE)
_CONCLUSION = re.compile(
    r"(?:^|\. )[ \t]*(?:(?:conclusion|result):\s*|(?:therefore|thus|hence|so)\b,? )(.*)", re.IGNORECASE | re.MULTILINE
)
_AFTER_ARROW = re.compile(r"(?:→|->) *([^\d\n→]+)\Z")
_YES_OR_NO = re.compile(r"(yes|no) *(?:[,.;:!—–(-]|$)", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|no|non|never|cannot)\b|n['’]t\b", re.IGNORECASE)
_CLOSED_QUESTION = re.compile(
    r"(?:^|[.?,] )(?:is|are|was|do|does|did|should|can|will|must|has|would)\b[^?]*\?\s*$|\bwhether\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Amount:
    value: float  # signed, in base units
    rounding: float = 0  # how far its printed decimals may be from the true value
    scale: float = 1  # that was written beside it

    def agrees(self, gold: "Amount", tolerance: float, scales: Sequence[float] = ()) -> bool:
        """A gold figure written with no scale may be in one of `scales`, those that its question uses."""
        allowed = max(tolerance * abs(gold.value), gold.rounding) * (1 + 1e-9)
        readings = (1, *scales) if gold.scale == 1 else (1,)
        same_sign = self.value * gold.value >= 0
        return same_sign and any(abs(self.value / scale - gold.value) <= allowed for scale in readings)


@dataclass(frozen=True, slots=True)
class SolutionStep:
    text: str
    result: Amount | None


@dataclass(frozen=True, slots=True)
class Solution:
    steps: tuple[SolutionStep, ...]
    amount: Amount | None  # its final figure
    verdict: str  # its conclusion in words
    is_category: bool  # the verdict is the answer, and any figure only leads to it


def split_steps(text: str) -> list[str]:
    """At "Step 1:", "Step 1" or "step1"; failing those, at a numbered list. Text before the first is no step."""
    marks = list(_step_marks(text)) or list(_LIST_ITEM.finditer(text))
    if not marks:
        return [text.strip()] if text.strip() else []
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    steps = (
        text[mark.end() : end].lstrip(" :*").rstrip(" \t\n#*>-").strip() for mark, end in zip(marks, ends, strict=True)
    )
    return [step for step in steps if step]


def read_solution(text: str, question: str = "") -> Solution:
    """A figure that is only repeated from the question is not taken for the answer."""
    texts = split_steps(_plain(text))
    steps = tuple(SolutionStep(step, _result(step)) for step in texts)
    last, stated = texts[-1] if texts else "", {abs(each.value) for each in amounts_in(question)}

    def new_amount(sentence: str) -> Amount | None:
        return _computed(sentence) or next((a for a in amounts_in(sentence) if abs(a.value) not in stated), None)

    declared = _ANSWER.findall(last)[-1:]
    concluded = declared or _AFTER_ARROW.findall(last) or _CONCLUSION.findall(last)[-1:]
    verdict = (concluded[0] if concluded else last.rpartition("\n")[2]).strip()
    if declared and not _YES_OR_NO.match(verdict):
        amount = new_amount(verdict) or next(amounts_in(verdict), None)
    else:
        computed = next(filter(None, map(_computed, reversed(texts))), None)
        amount = (new_amount(verdict) if concluded else None) or new_amount(last) or computed
    is_category = amount is None or bool(_YES_OR_NO.match(verdict) or _AFTER_ARROW.search(last))
    return Solution(steps, amount, verdict, is_category)


def same_answer(ours: Solution, gold: Solution, question: str, tolerance: float) -> bool:
    if not gold.is_category and gold.amount:
        return ours.amount is not None and ours.amount.agrees(gold.amount, tolerance, scales_in(question))
    if _is_negative(ours.verdict) != _is_negative(gold.verdict):
        return False
    if _YES_OR_NO.match(ours.verdict) and (_YES_OR_NO.match(gold.verdict) or _CLOSED_QUESTION.search(question)):
        return True
    wanted, said = ({stem(word) for word in content_words(each.verdict)} for each in (gold, ours))
    return bool(wanted) and len(wanted & said) >= SHARED_WORDS * len(wanted)


def amounts_in(text: str) -> Iterator[Amount]:
    return filter(None, map(_amount, _FIGURE.finditer(_plain(text))))


def scales_in(question: str) -> list[float]:
    return sorted({amount.scale for amount in amounts_in(question) if amount.scale > 1})


def _step_marks(text: str) -> Iterator[re.Match[str]]:
    """Within a line, only the next number starts a step: "the result of step 1" does not."""
    last = 0
    for mark in _STEP.finditer(text):
        before = text[max(0, mark.start() - 40) : mark.start()]
        starts_line = not before.rpartition("\n")[2].strip(" \t#*>-•")
        if starts_line or (int(mark[1]) == last + 1 and not _REFERRING.search(before)):
            last = int(mark[1])
            yield mark


def _result(step: str) -> Amount | None:
    """What follows its last equals sign; in prose, its last figure. A formula alone has none."""
    if _EQUALS.search(step):
        return _computed(step)
    return next(reversed(list(amounts_in(_STEP.sub("", step)))), None)


def _computed(text: str) -> Amount | None:
    for sign in reversed(list(_EQUALS.finditer(text))):
        found = _FIGURE.match(text, sign.end())
        if found and not _GOES_ON.match(text, found.end()) and bool(found["open"]) <= bool(found["close"]):
            return _amount(found, bracketed=bool(found["open"]))
    return None


def _amount(found: re.Match[str], bracketed: bool = False) -> Amount | None:
    scale = MARKS.get((found["mark"] or "").lower(), 1)
    value = float(found["digits"].replace(",", "") + (found["power"] or "")) * scale
    rounding = 0.5 * 10 ** -len(found["decimals"]) * scale if found["decimals"] and not found["power"] else 0
    negative = bracketed or found["sign"] or found["inner"]
    return Amount(-value if negative else value, rounding, scale) if math.isfinite(value) else None


def _is_negative(verdict: str) -> bool:
    plain = _YES_OR_NO.match(verdict)
    return plain[1].lower() == "no" if plain else bool(_NEGATION.search(verdict))


def _plain(text: str) -> str:
    """Without the Markdown and LaTeX that language models write."""
    text = _TYPESETTING.sub("", text.replace(r"\approx", "≈").replace(r"\times", "×"))
    return re.sub(r"[^\S\n]+", " ", re.sub(r"[−–]", "-", text))
