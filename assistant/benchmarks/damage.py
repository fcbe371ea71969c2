"""Undoes the marks that extraction from PDF left in the text of ConvFinQA and FinQA."""

import calendar
import re
from collections.abc import Callable

MONTH = r"(0?[1-9]|1[0-2])"
Repairs = tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...]
IN_ANY_TEXT: Repairs = (
    # Negative figures and percentages are printed twice: "-746 ( 746 )", "5% ( 5 % )".
    (re.compile(r"(-[\d.]+|[\d.]+%) \( [\d.]+(?: %)? \)"), r"\1"),
    # Apostrophes, quotation marks, bullets and dashes became their code points, which look like years.
    (re.compile(r" 2019s\b"), "'s"),
    (re.compile(r"(?<=[a-z]{2}(?:ers|ees|ors)) 2019(?= [a-z])"), "'"),
    (re.compile(r"\b201[cd]"), ""),
    (re.compile(r"(^|[:;.] |[;,] and |\$ \d+ )(?:2022|fffd) (?=[a-z$])"), r"\1• "),
    (re.compile(r"^(\d{4}) 2013 (\d{4})$"), r"\1 - \2"),
    (re.compile(r"(?<= )201[34](?=(?:19|20)\d\d\b|[a-z]{3})"), "— "),
    (re.compile(r"\b(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec) \. "), r"\1 "),
    (re.compile(r"(?<=[a-z] )([0-3]\d)(20[012]\d)\b"), r"\1 \2"),
    (re.compile(r"(?<=[a-z]{2})(?=20[012]\d\b)|(?<=\b20[012]\d)(?=[a-z]{3})"), " "),
)
ON_THE_PAGE: Repairs = (
    (re.compile(rf"\b{MONTH}/(\d\d?)/(?:20)?([012]\d)\b"), lambda m: f"{_month(m[1])} {m[2]} 20{m[3]}"),
    (re.compile(rf"^{MONTH}/([01]\d)$"), lambda m: f"{_month(m[1])} 20{m[2]}"),
    (re.compile(r"\b(?:20[01]\d){3,}\d*"), ""),  # a chart's axis
)


def repaired(text: str, repairs: Repairs = IN_ANY_TEXT) -> str:
    for damage, repair in repairs:
        text = damage.sub(repair, text)
    return text


def _month(number: str) -> str:
    return calendar.month_name[int(number)]
