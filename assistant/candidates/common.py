"""Candidates that are the same on one page and in a whole filing."""

import math
from collections.abc import Hashable

from assistant.candidates.situation import Candidate, Traits, Wording
from assistant.compose import constant
from assistant.when import When

UNLABELLED = Wording()


def meaning_of(value: float, when: When | None = None) -> Hashable:
    """Equal for two printings of one figure, whatever binary noise their scales left."""
    return float(f"{value:.12g}"), when


def value_traits(value: float) -> Traits:
    if math.isnan(value):
        return {}
    return {
        "negative": value < 0,
        "zero": value == 0,
        "fraction": value % 1 > 0,
        "size": math.log10(1 + abs(value)) / 6,
    }


def constant_candidate(value: float) -> Candidate:
    return Candidate(constant(value), value, meaning_of(value), UNLABELLED, {"constant": 1, f"constant {value:g}": 1})
