"""Problems as tensors."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from assistant.glossary.quantities import quantities
from assistant.language.names import Names
from assistant.models.lexicon import START, shared_lexicon
from assistant.problems.problem import INPUT, OLDER_RESULT, RESULT, SEPARATOR, Problem, words_of
from assistant.problems.stated import FREQUENCY, IN_A_YEAR
from assistant.problems.worked import Worked
from assistant.units import TIMES, is_money
from index.report import NUMBER, RATIO

UNITS = ("", "money", NUMBER, RATIO, TIMES, FREQUENCY, *IN_A_YEAR)
SIZES = (0, 1, 13, 1000)  # negative, a fraction, a small count, a price, a total
GIVEN_ROLES = ("", INPUT, RESULT, OLDER_RESULT)
# A word's marks, each the number of a row of one table: the unit, size and role of a number, and how the word is used.
MARK_ROWS = tuple(accumulate((0, len(UNITS), len(SIZES) + 2, len(GIVEN_ROLES), 2, 2)))
FACTS = ("size", "unit", "currency", "first", "last", "sentence", "uses")  # of a figure that a step may point at


class Batch(NamedTuple):
    pieces: Tensor  # problem, piece; 0 is padding
    marks: Tensor  # problem, piece, mark
    words: Tensor  # problem, word: its first piece, or -1. Word 0 is the start, which stands for what is asked
    numbers: Tensor  # problem, number: its word, or -1
    names: Tensor  # problem, word, quantity: whether the word is part of one of the quantity's names


@cache
def quantity_numbers() -> Mapping[str, int]:
    return {key: at for at, key in enumerate(quantities())}


@cache
def _names() -> tuple[Names, Mapping[str, list[int]]]:
    """Several quantities may share a name, such as "rate"."""
    said = [(name, key) for key, quantity in quantities().items() for name in quantity.said]
    names, sharing = Names((name, name) for name, _ in said), defaultdict(list)
    for name, key in said:
        sharing[max(names.find(words_of(name)))].append(quantity_numbers()[key])
    return names, sharing


def unit_number(unit: str) -> int:
    return UNITS.index("money" if is_money(unit) else unit if unit in UNITS else NUMBER)


def piece_count(problem: Problem) -> int:
    return sum(len(shared_lexicon().pieces(word)) for word in problem.words) + 2


def batch_of(problems: Sequence[Problem], unnamed: Sequence[bool] = ()) -> Batch:
    """`unnamed` hides the glossary's names in some problems, so that the model learns to read other words for them."""
    size, lexicon, (names, sharing) = len(problems), shared_lexicon(), _names()
    pieces = np.zeros((size, max(map(piece_count, problems))), np.int64)
    marks = np.zeros((*pieces.shape, len(MARK_ROWS) - 1), np.int64)
    words = np.full((size, max(len(each.words) for each in problems) + 1), -1)
    numbers = np.full((size, max(1, *(len(each.numbers) for each in problems))), -1)
    named = np.zeros((*words.shape, len(quantities())), np.float32)
    for row, problem in enumerate(problems):
        split = [lexicon.pieces(word) for word in (START, *problem.words, SEPARATOR)]
        starts = [0, *accumulate(map(len, split))]
        pieces[row, : starts[-1]] = [piece for word in split for piece in word]
        words[row, : len(split) - 1] = starts[:-2]
        marks[row, : starts[problem.opening + 1], 3] = bool(problem.givens)
        for at, name in enumerate(() if unnamed and unnamed[row] else names.find(problem.words), 1):
            if name:
                named[row, at, sharing[name]] = marks[row, starts[at], 4] = 1
        for at, (number, place) in enumerate(zip(problem.numbers, problem.places, strict=True)):
            role = GIVEN_ROLES.index(problem.givens[at].role) if at < len(problem.givens) else 0
            numbers[row, at] = place + 1
            size_class = 1 + sum(number.value >= bound for bound in SIZES)
            marks[row, starts[place + 1], :3] = unit_number(number.unit), size_class, role
    return Batch(*map(torch.from_numpy, (pieces, marks + MARK_ROWS[:-1], words, numbers, named)))


def facts_of(figure: Worked, problem: Problem) -> tuple[float, ...]:
    """In the order of FACTS."""
    first, last = figure.first_number, figure.uses.bit_length() - 1
    sentence = problem.words[: problem.places[last]].count(".") if figure.uses else -1
    currency = sum(map(ord, figure.unit)) * is_money(figure.unit)
    return math.asinh(100 * figure.value), unit_number(figure.unit), currency, first, last, sentence, figure.uses
