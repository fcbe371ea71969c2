"""How each candidate's labels match each word of the dialogue."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from assistant.candidates.situation import Wording
from assistant.glossary import ENDING_VARIANT
from assistant.language.words import Words, is_content, stem
from assistant.models.lexicon import Floats, shared_lexicon

FIELDS = 5  # row, column, section, context, nearby
CHANNELS = 2 * FIELDS + 9
COVERS = 3 * FIELDS
UNRELATED = 0.3  # the similarity that any two static word vectors reach
LABEL_PARTS, MOST_PIECES = 6, 8
A_NUMBER = "0"
_pieces: WeakKeyDictionary[Wording, NDArray[np.int16]] = WeakKeyDictionary()


def match_labels(
    wordings: Sequence[Wording], words: Words, terms: Words, companies: Words, ages: NDArray[np.int64], dated: Floats
) -> tuple[Floats, Floats]:
    """Per wording: CHANNELS matches with each word, and the share of each field that recent questions cover."""
    fields = [field for w in wordings for field in (w.row, w.column, w.section, w.context, w.nearby)]
    vocabulary = {"": 0}
    flat = [vocabulary.setdefault(word, len(vocabulary)) for field in fields for word in ("", *field)]
    lengths = np.array([len(field) for field in fields])
    starts = np.concatenate([[0], np.cumsum(lengths + 1)[:-1]])
    content = np.array([is_content(word) and word[0] != "[" for word in words])
    same, alike = _compare(list(vocabulary)[1:], words, content)
    hits = same[flat]
    exact, soft, paired, close = (
        np.maximum.reduceat(table, starts).reshape(len(wordings), FIELDS, -1)
        for table in (hits, alike[flat], _in_pairs(hits, content), hits * _closeness(starts, lengths)[:, None])
    )

    said = np.stack([same[:, within].any(1) for within in (ages == 0, ages == 1, ages >= 0)], 1).astype(np.float32)
    cover = np.add.reduceat(said[flat], starts) / np.maximum(1, lengths)[:, None]

    own_term = np.array([wording.term or "-" for wording in wordings])[:, None]
    # A metric on closing balances also answers, more weakly, to the plain metric's name.
    term = np.maximum(own_term == np.array(terms), 0.5 * (own_term == np.char.add(terms, ENDING_VARIANT)))
    company = np.array([wording.company or "-" for wording in wordings])[:, None] == np.array(companies)
    labelled = exact[:, :3].max(1)
    explained = np.maximum.reduce([labelled, term > 0, company])
    needs_explaining = content * (1 - dated)
    rare = [2 * each / np.sqrt(np.maximum(1, each.sum(0))) for each in (exact[:, 0], labelled, exact[:, 3])]
    left_over = [needs_explaining * (1 - each) for each in (explained, np.maximum(explained, exact[:, 3]))]
    others = [term, company, paired.max(1), close[:, :2].max(1), *rare, *left_over]
    match = np.concatenate([exact, soft, np.stack(others, 1)], 1, dtype=np.float32)
    return match, cover.reshape(len(wordings), COVERS).astype(np.float32)


def _in_pairs(hits: Floats, content: NDArray[np.bool_]) -> Floats:
    """The hits of words that stand side by side both in a label and in the dialogue."""
    at, pairs = np.flatnonzero(content), np.zeros_like(hits)
    both = hits[:-1, at[:-1]] * hits[1:, at[1:]]
    pairs[:-1, at[:-1]] = both
    pairs[1:, at[1:]] = np.maximum(pairs[1:, at[1:]], both)
    return pairs


def _closeness(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> Floats:
    """Of each label's word to the figure, which in prose stands after the row's words and before the column's."""
    field = np.repeat(np.arange(len(starts)), lengths + 1)
    place = np.arange(len(field)) - starts[field]
    closeness: Floats = 2 / (2 + np.where(field % FIELDS == 0, lengths[field] - place, np.maximum(0, place - 1)))
    return closeness.astype(np.float32)


def label_pieces(wording: Wording) -> NDArray[np.int16]:
    """LABEL_PARTS rows of word pieces, padded with 0: the row, the column and each neighbouring word."""
    if wording not in _pieces:
        table = _pieces[wording] = np.zeros((LABEL_PARTS, MOST_PIECES), np.int16)
        for row, words in zip(table, (wording.row, wording.column, *((w,) for w in wording.neighbours)), strict=False):
            plain = (A_NUMBER if word[0].isdigit() else word for word in words if word)
            pieces = [piece for word in plain for piece in shared_lexicon().pieces(word)][:MOST_PIECES]
            row[: len(pieces)] = pieces
    return _pieces[wording]


def _compare(known: list[str], words: Words, content: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Row 0 of both tables is empty, and stands for no word."""
    same, alike = np.zeros((2, len(known) + 1, len(words)), np.float32)
    if known:
        vector = shared_lexicon().vector
        numbered: dict[str, int] = {}
        ours, theirs = ([numbered.setdefault(stem(word), len(numbered)) for word in side] for side in (known, words))
        same[1:] = (np.array(ours)[:, None] == np.array(theirs)) & content
        similarity = np.array([vector(word) for word in known]) @ np.array([vector(word) for word in words]).T
        alike[1:] = np.clip(similarity - UNRELATED, 0, 1) * content
    return same, alike
