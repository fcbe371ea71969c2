"""A problem as the model reads it: words, with each number reduced to its kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from assistant.language.spelling import spell_out
from assistant.language.words import Words, split_words
from assistant.problems.stated import IN_A_YEAR, Stated, find_numbers
from assistant.units import TIMES, currency_of
from index.report import NUMBER, RATIO

INPUT, RESULT, OLDER_RESULT = "input", "answer", "before"  # what a given is to the conversation
SEPARATOR = "[SEP]"
ANY_NUMBER = "50"  # the model must not learn a calculation from the digits
LARGEST_INDEX = 5  # up to here a bare number may be an index, as in "year 2", and keeps its digit
FOLLOW_UP_WORDS, FOLLOW_UP_NUMBERS = 40, 4  # a longer question stands alone


class Given(NamedTuple):
    """A figure from earlier in the conversation, or from a report."""

    label: str
    value: float
    unit: str
    role: str = INPUT


@dataclass(frozen=True, slots=True)
class Problem:
    words: Words
    typed: Words  # the same, with the numbers as they were typed
    numbers: tuple[Stated, ...]  # the givens come first
    places: tuple[int, ...]  # of each number among the words
    givens: tuple[Given, ...] = ()

    @property
    def opening(self) -> int:
        """Where the question's own words begin."""
        return self.words.index(SEPARATOR) + 1 if self.givens else 0

    @property
    def firm_count(self) -> int:
        return sum(number.is_firm for number in self.numbers[len(self.givens) :])

    @property
    def may_follow(self) -> bool:
        return len(self.words) <= FOLLOW_UP_WORDS and self.firm_count <= FOLLOW_UP_NUMBERS

    def after(self, givens: Sequence[Given]) -> "Problem":
        """With the givens written out in front of it."""
        words: list[str] = []
        places = []
        for given in givens:
            words += [given.role, ":"] * (given.role != INPUT) + list(words_of(given.label))
            before, behind = _marks(given.unit)
            places.append(len(words) + len(before))
            words += [*before, ANY_NUMBER, *behind, *[given.unit] * (given.unit in IN_A_YEAR), ";"]
        words += [SEPARATOR] * bool(givens)
        return Problem(
            (*words, *self.words),
            (*words, *self.typed),
            (*(Stated(given.value, given.unit) for given in givens), *self.numbers),
            (*places, *(len(words) + place for place in self.places)),
            tuple(givens),
        )

    def with_that_for(self, span: range) -> "Problem":
        """The words that name a report's figure become "that", so that the question reads as a follow-up on it."""
        kept = [at for at, place in enumerate(self.places) if place not in span]
        words, typed = ((*each[: span.start], "that", *each[span.stop :]) for each in (self.words, self.typed))
        places = tuple(self.places[at] - (len(span) - 1) * (self.places[at] >= span.stop) for at in kept)
        return replace(self, words=words, typed=typed, numbers=tuple(self.numbers[at] for at in kept), places=places)


def words_of(text: str) -> Words:
    return spell_out(split_words(text.replace("\n", " ; ")))


def read_problem(text: str, numbers: Sequence[Stated] | None = None) -> Problem:
    numbers = tuple(find_numbers(text) if numbers is None else numbers)
    words: list[str] = []
    digits: dict[int, str] = {}
    places, done = [], 0
    for number in numbers:
        words += words_of(text[done : number.start])
        written, done = text[number.start : number.end], number.end
        if number.spelled:
            words += words_of(written)
            places.append(len(words) - 1)
            continue
        before, behind = _marks(number.unit)
        is_index = number.unit == NUMBER and number.value in range(LARGEST_INDEX + 1)
        words += [*"-" * (number.value < 0), *before]
        places.append(len(words))
        digits[len(words)] = written
        words += [f"{number.value:.0f}" if is_index or number.dated else ANY_NUMBER, *behind]
    words += words_of(text[done:])
    return Problem(tuple(words), tuple(digits.get(at, word) for at, word in enumerate(words)), numbers, tuple(places))


def _marks(unit: str) -> tuple[Words, Words]:
    """The words before and behind a number that show its unit."""
    if currency := currency_of(unit):
        return ("$" if currency == "USD" else "€",), ()
    return (), {RATIO: ("%",), TIMES: ("x",)}.get(unit, ())
