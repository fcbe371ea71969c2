"""Writes questions from the templates in wordings.toml, and periods and amounts as people type them."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from random import Random
from typing import TYPE_CHECKING, TypeVar

from assistant.when import When

if TYPE_CHECKING:
    from _typeshed import SupportsLenAndGetItem

T = TypeVar("T")
INNERMOST = re.compile(r"<([^<>\[\]]*)>|\[([^<>\[\]]*)\]")
SLOT = re.compile(r"\{(\w+)\}")
TRIES = 30
DROPPED = frozenset("the a an is was did in for".split())  # by people in a hurry
NUMBER_WORDS = ("", "one", "two", "three", "four", "five")
ORDINALS = ("", "first", "second", "third", "fourth")
YEARS = (
    "<{Y}|{Y}|{Y}|FY{Y}|FY{Y}|FY{y}|FY{y}|FY {Y}|fiscal {Y}|fiscal year {Y}|'{y}|{y}|the {Y} fiscal year|full year {Y}>"
)
YEAR_ENDS = "<year-end {Y}|YE{y}|the end of {Y}|end of FY{y}|the end of fiscal {Y}|FY{Y} year end>"
QUARTERS = (
    "<Q{q} {Y}|Q{q} FY{y}|Q{q} FY{Y}|Q{q} {y}|{q}Q{y}|Q{q}'{y}|the {o} quarter of {Y}|the {o} quarter of fiscal {Y}"
    "|FY{y} Q{q}>"
)
TO_DATE = {
    6: "<H1|1H|the first half|the first six months|the six months>",
    9: "<9M|the first nine months|the nine months>",
}


@cache
def wordings() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files("assistant.training").joinpath("wordings.toml").read_text("utf-8"))


class Unsayable(Exception):
    """This report or this conversation offers no such question; the simulator draws another."""


class Dice(Random):
    def choice(self, seq: "SupportsLenAndGetItem[T]") -> T:
        if not len(seq):
            raise Unsayable
        return super().choice(seq)


class Phrasing:
    def __init__(self, random: Random, held_out: bool | None = None) -> None:
        """One template in twenty is held out. `held_out` uses only those, or none of them; None uses all."""
        self.random, self._held_out = random, held_out

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def expand(self, template: str) -> str:
        def choose(found: re.Match[str]) -> str:
            return self.random.choice(found[1].split("|")) if found[1] is not None else found[2] * self.chance(0.5)

        while (expanded := INNERMOST.sub(choose, template)) != template:
            template = expanded
        return template

    def templates(self, table: str, intent: str) -> list[str]:
        listed = wordings()[table][intent]
        return [each for at, each in enumerate(listed) if self._held_out in (None, at % 20 == 7)] or listed

    def template(self, table: str, intent: str, slots: Mapping[str, str], optional: str = "") -> str:
        """One that uses every slot given, those in `optional` aside, and no other."""
        choices = self.templates(table, intent)
        for _ in range(TRIES):
            template = self.expand(self.random.choice(choices))
            if set(slots) - set(optional) <= set(SLOT.findall(template)) <= set(slots):
                return template
        raise Unsayable

    def say(self, table: str, intent: str, **slots: str) -> str:
        return self.template(table, intent, slots, "".join(slots) if table == "padding" else "").format(**slots)

    def period(self, when: When, known: When | None = None, end: date | None = None, balance: bool = False) -> str:
        """Leaves out, at times, what is `known` from the conversation."""
        year, quarter, months = when
        if months not in (3, 3 * quarter):
            raise Unsayable
        parts = {"Y": year, "y": f"{year % 100:02}", "q": quarter, "o": ORDINALS[quarter]}
        same_year = known is not None and known.year == year and self.chance(0.5)
        if end and self.chance(0.3 if balance else 0.08):
            lead = (
                ""
                if balance
                else f"the {({3: 'three months', 6: 'six months', 9: 'nine months'}).get(months, 'year')} ended "
            )
            return f"{lead}{end:%B} {end.day}, {end.year}"
        if months == 12:
            if same_year and known and known.months < 12:
                return self.expand("<the full year|full year|the whole year>")
            return self.expand(YEAR_ENDS if balance and self.chance(0.4) else YEARS).format(**parts)
        if months == 3:
            if same_year and known and known.quarter == quarter and self.chance(0.4):
                return self.expand(
                    "<quarter end|the end of the quarter>" if balance else "<the quarter|this quarter|the three months>"
                )
            return self.expand("<Q{q}|the {o} quarter>" if same_year else QUARTERS).format(**parts)
        if same_year:
            return self.expand(f"<{TO_DATE[months]}|YTD|the year to date>")
        return self.expand(TO_DATE[months] + " <{Y}|of {Y}|FY{y}|of fiscal {Y}>").format(**parts)

    def span(self, whens: Sequence[When], ends_at_default: bool) -> str:
        first, last, count = whens[0].year, whens[-1].year, self.count(len(whens))
        if whens[0].months == 3:
            return self.expand(f"<by quarter in|for each quarter of|across the four quarters of|quarterly in> {last}")
        if ends_at_default and self.chance(0.4):
            recent = f"over the <last|past> {count} years|over the {count} years|for the last {count} fiscal years"
            return self.expand(f"<{recent}|since {first}|{count}-year|over {count} yrs>")
        fy = self.expand("<||FY|fiscal >")
        start, end = f"{fy}{first}", f"{fy}{last}"
        listed = ", ".join(f"{fy}{when.year}" for when in whens[:-1])
        ranged = f"from {start} to {end}|{start}-{end}|over {start} through {end}|for FY{first % 100}-{last % 100}"
        ranged += f"|{start} - {end} {count} year|over the {count} years to {end}"
        return self.expand(f"<{ranged}|<for|in|across> {listed} and {end}>")

    def count(self, count: int) -> str:
        return self.random.choice([str(count), NUMBER_WORDS[count]])

    def amount(self, near: float) -> tuple[str, float]:
        size = float(f"{abs(near) * self.random.uniform(0.3, 1.5) or 1:.2g}")
        scale, names = next(
            s for s in ((1e9, "<bn|b| billion>"), (1e6, "<m|mm| million>"), (1, "")) if size >= s[0] or s[0] == 1
        )
        digits = f"{size / scale:f}".rstrip("0").rstrip(".")
        return self.expand(f"<$|$|>{digits}{names}" if scale > 1 else f"${digits}"), float(digits) * scale

    def rate(self) -> tuple[str, float]:
        percent = self.random.choice([2, 3, 4, 5, 6, 7.5, 8, 10, 12, 15, 20, 25, 30, 50])
        return self.expand(f"{percent}<%|%| percent>"), percent / 100

    def dress(self, question: str, statements: Sequence[str]) -> str:
        """Wraps a question in the greetings and instructions that people add, and roughens it."""
        words = (question.rstrip("?.") if self.chance(0.25) else question).split()
        if self.chance(0.15):
            words = [word for word in words if word.lower() not in DROPPED or self.chance(0.4)] or words
        if self.chance(0.1):
            gaps = [at for at, word in enumerate(words) if word.lower() in DROPPED]
            words.insert(self.random.choice([0, len(words), *gaps]), self.say("padding", "filler"))
        parts = [" ".join(words)]
        if self.chance(0.1):
            parts.insert(0, self.say("padding", self.random.choice(["opener", "opener", "back_to"])))
        wordy = self.chance(0.16 if statements else 0.04)
        for kind in self.random.sample(["role", "source", "rounding", "units", "closer", "fallback"], 6):
            if self.chance(0.45 if wordy else 0.008) and (statements or kind != "source"):
                template = self.expand(self.random.choice(wordings()["padding"][kind]))
                sentence = template.format(statement=" and the ".join(map(self.expand, statements)))
                parts.insert(0 if kind in ("role", "source") and self.chance(0.4) else len(parts), sentence)
        return " ".join(parts)
