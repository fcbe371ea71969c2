"""A long list, narrowed by typed words and cut into pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from index.store import Entry

PAGE_SIZE = 20  # each row carries its form, so a page of them is about all that draws at once

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Paged(Generic[Item]):
    items: Sequence[Item]
    number: int  # from 0
    first: int  # the first item's place in the whole list, from 1
    total: int

    @property
    def last(self) -> int:
        return self.first + len(self.items) - 1


def paged(items: Sequence[Item], number: int) -> Paged[Item]:
    number = max(0, min(number, math.ceil(len(items) / PAGE_SIZE) - 1))
    start = number * PAGE_SIZE
    return Paged(items[start : start + PAGE_SIZE], number, start + 1, len(items))


def has_words(text: str, words: str) -> bool:
    text = text.casefold()
    return all(word in text for word in words.casefold().split())


def reports_with(entries: Sequence[Entry], words: str) -> list[Entry]:
    def said_of(entry: Entry) -> str:
        profile = entry.profile
        period = profile.period.name if profile.period else ""
        return " ".join((entry.name, profile.company, profile.ticker, profile.kind, period))

    return [entry for entry in entries if not words or has_words(said_of(entry), words)]
