"""A ConvFinQA record as a one-page report."""

import math
import re
from functools import lru_cache

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.damage import IN_ANY_TEXT, ON_THE_PAGE, repaired
from assistant.models.lexicon import shared_lexicon
from index.plain import plain_report
from index.report import Report

DASHES = ("2013", "2014", "$ 2013", "$ 2014")  # the code points of the en and em dash
LONG_WORD = re.compile(r"[a-z]{5,60}")
SHORT_WORDS = frozenset("of in to on at by or as be".split())
AFFIXES = frozenset("non sub pre ing able ables age ion ions ness less ted ers".split())
SHORTEST_PART = 3  # letters; shorter ones turn up inside any word


def page_report(record: Record) -> Report:
    before, after = ([_text(text) for text in part] for part in (record.pre_text, record.post_text))
    grid = [[_cell(text, row and column) for column, text in enumerate(line)] for row, line in enumerate(record.table)]
    return plain_report(record.filename or record.id, before, grid, after)


def _text(text: str) -> str:
    return repaired(text, IN_ANY_TEXT + ON_THE_PAGE)


def _cell(text: str, in_body: int) -> str:
    if in_body and text in DASHES:
        return "—"
    return LONG_WORD.sub(lambda found: " ".join(_unglued(found[0])) or found[0], _text(text))


@lru_cache(maxsize=10_000)
def _unglued(word: str) -> tuple[str, ...]:
    """The lines of a cell were joined without spaces. The commonest words that it falls into, if any.

    The base model numbers its words from the commonest.
    """
    if _is_word(word):
        return (word,)
    heads = (word[:at] for at in range(2, len(word) - 1))
    splits = [(head, *rest) for head in heads if _is_word(head) and (rest := _unglued(word[len(head) :]))]
    return min(splits, key=lambda parts: sum(math.log(shared_lexicon().pieces(part)[0]) for part in parts), default=())


def _is_word(word: str) -> bool:
    return word in SHORT_WORDS or (len(word) >= SHORTEST_PART and word in shared_lexicon() and word not in AFFIXES)
