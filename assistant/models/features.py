"""A situation as arrays. Nothing here depends on the model's weights."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from assistant.candidates.page import CONSTANTS, LONGEST_SUM
from assistant.candidates.situation import Candidate, Gist, Mode, Situation, Traits
from assistant.language.question import Question
from assistant.models.frames import MOST_PIECES, MOST_WORDS, Frames, Integers, frames_of
from assistant.models.lexicon import START, Floats, shared_lexicon
from assistant.models.matching import label_pieces, match_labels
from assistant.models.relations import Marks, Relations
from assistant.moves import LOOKUP, MOVES
from assistant.when import When

Bytes = NDArray[np.uint8]

TRAITS = (
    *("cell", "prose", "stated", "constant", "result", "derived", "redated", "absent", "unusable", "twin", "unsigned"),
    *("negative", "zero", "fraction", "size", "money", "per share", "shares", "ratio", "currency sign", "foots"),
    *("dated", "latest", "earliest", "first row", "last row", "last column", "depth", "total row", "total column"),
    *("consolidated", "statement", "scoped", "adjusted", "change", "printings", "periods", "qualified", "balance"),
    *(
        "found by words",
        *("like words", "words in the block", "meaning", "meaning of the setting", "near page", "like the focus"),
        *("ranked", "chance", "nearness", "namesake", "passed over", "stated earlier"),
        "unit fits",
        "unit clashes",
        "term named",
        "own term",
        "statement named",
        "unprinted",
        "segment named",
        "forecast",
        "latest result",
    ),
    *("named", "named first", "named last", "named latest", "named earliest", "inherited", "before named"),
    *("quarter before named", "counted back", "default", "before default", "line default", "last year end", "annual"),
    *("coarser than table", "finer scale asked", "coarser scale asked", "like a year", "listed", "quarter named"),
    *("quarter clashes", "top of row", "bottom of row", "top of column", "bottom of column"),
    *(f"sum of {count}" for count in range(2, LONGEST_SUM + 1)),
    *(f"rank {rank}" for rank in range(3)),
    *(f"scale {scale:g}" for scale in (1e3, 1e6, 1e9)),
    *(f"constant {value:g}" for value in (*CONSTANTS, 0, 12, 52, 365)),
)
TRAIT_COLUMNS = {name: column for column, name in enumerate(TRAITS)}
PAST_MOVES = ("", LOOKUP, *MOVES)
TAGS = 6
RECENT_TURNS = 3  # whose moves the decoder is told
READ_TURNS = 6  # that the encoder reads; older results can still be pointed at
SUMMARY, PERIOD_MATCHES = 13, 3
MATCH_STEPS = 100  # matches are kept as bytes, because training holds tens of thousands of turns


@dataclass(frozen=True, slots=True)
class Features:
    frames: Frames
    # per word
    tags: Floats
    # per wording
    match: Bytes
    cover: Floats
    pieces: NDArray[np.int16]
    gists: tuple[Gist, ...]  # shared between turns, to save memory
    # per period
    period_match: Floats
    # per candidate
    wordings: Integers
    periods: Integers
    traits: NDArray[np.float16]
    results: Integers  # for an earlier result: its age, its move and the word that starts its question; else zeros
    in_play: Bytes  # relations to what earlier turns used, packed
    relations: Relations
    moves: Integers
    summary: Floats
    mode: Mode
    intent: int = -1  # known only for a simulated turn


def features_of(situation: Situation) -> Features:
    candidates, questions = situation.candidates, _readable(situation.questions)
    skipped = len(situation.questions) - len(questions)
    words, terms, companies = (
        tuple(item for question in questions for item in (first, *getattr(question, name)[:MOST_WORDS]))
        for name, first in (("words", START), ("terms", ""), ("companies", ""))
    )
    lengths = [1 + len(question.words[:MOST_WORDS]) for question in questions]
    frames, starts = frames_of(questions, situation.as_printed), np.cumsum([0, *lengths])
    ages = frames.ages

    whens = list(dict.fromkeys(candidate.when for candidate in candidates))
    period_match, dated = _match_periods(whens, questions, situation.named[skipped:], starts)
    wordings = {wording: at for at, wording in enumerate(dict.fromkeys(c.wording for c in candidates))}
    match, cover = match_labels(list(wordings), words, terms, companies, ages, dated)
    numeric = [word[0].isdigit() for word in words]
    tags = [np.array(terms) != "", np.array(companies) != "", dated, numeric, match[:, -1].min(0), match[:, -2].min(0)]
    of_wording = np.array([wordings[candidate.wording] for candidate in candidates])
    relations = Relations(candidates)
    return Features(
        frames,
        np.array(tags, np.float32).T,
        np.rint(match * MATCH_STEPS).astype(np.uint8),
        cover,
        np.array([label_pieces(wording) for wording in wordings]),
        tuple(wording.gist for wording in wordings),
        period_match,
        of_wording,
        np.array([whens.index(candidate.when) for candidate in candidates]),
        _traits(c.traits for c in candidates) + _traits(wording.traits for wording in wordings)[of_wording],
        np.array([_result(candidate, situation.moves, starts, skipped) for candidate in candidates]),
        np.packbits(_in_play(situation, relations), 1),
        relations,
        np.array([PAST_MOVES.index(move) for move in (("",) * RECENT_TURNS + situation.moves)[-RECENT_TURNS:]]),
        _summary(questions[-1], match[:, -2:, ages == 0]),
        situation.mode,
    )


def _summary(question: Question, left_over: Floats) -> Floats:
    """How many things the question names, and how much of it one candidate can explain."""
    terms, companies = ({*names} - {""} for names in (question.terms, question.companies))
    periods, stated = question.periods, question.amounts
    counts = [len(terms) >= least for least in (1, 2, 3)] + [len(periods.periods) >= least for least in (1, 2)]
    counts += [any(question.segments), len(companies) > 1, periods.is_range, bool(periods.count), bool(stated)]
    return np.array([*counts, *np.log1p(left_over.sum(2).min(0)) / 2, np.log(len(question.words) + 1) / 4], np.float32)


def _readable(questions: Sequence[Question]) -> Sequence[Question]:
    """The latest questions that fit the encoder."""
    kept, pieces = questions[-READ_TURNS:], shared_lexicon().pieces
    sizes = [1 + sum(len(pieces(word)) for word in question.words[:MOST_WORDS]) for question in kept]
    return next((kept[first:] for first in range(len(kept)) if sum(sizes[first:]) <= MOST_PIECES), kept[-1:])


def _match_periods(
    whens: Sequence[When | None],
    questions: Sequence[Question],
    named: Sequence[Sequence[Sequence[When]]],
    starts: Integers,
) -> tuple[Floats, Floats]:
    """Which words name each period, the year after it or the year before, and which words name any period."""
    match, dated = np.zeros((len(whens), PERIOD_MATCHES, starts[-1]), np.float32), np.zeros(starts[-1], np.float32)
    for question, readings, start in zip(questions, named, starts, strict=False):
        dated[[start + 1 + at for at in question.settled_positions if at < MOST_WORDS]] = 1
        for period, meant in zip(question.periods.periods, readings, strict=True):
            at = [start + 1 + position for position in period.positions if position < MOST_WORDS]
            for row, when in enumerate(whens):
                if when:
                    match[row, :, at] = np.array([when.years_back(n) in meant for n in (0, -1, 1)]) / max(1, len(at))
    return match, dated


def _traits(rows: Iterable[Traits]) -> NDArray[np.float16]:
    listed = list(rows)
    table = np.zeros((len(listed), len(TRAITS)), np.float32)
    for row, traits in zip(table, listed, strict=True):
        for name, value in traits.items():
            if value and name in TRAIT_COLUMNS:
                row[TRAIT_COLUMNS[name]] = value
    return table.astype(np.float16)


def _result(candidate: Candidate, moves: Sequence[str], starts: Integers, skipped: int) -> tuple[int, int, int]:
    if candidate.turn is None:
        return 0, 0, 0
    start = starts[candidate.turn - skipped] if candidate.turn >= skipped else -1
    return min(len(moves) - candidate.turn, READ_TURNS + 1), PAST_MOVES.index(moves[candidate.turn]), start


def _in_play(situation: Situation, relations: Relations) -> Marks:
    """Relations to the first and last figure of the latest turn, the first of the one before, and any ever used."""
    used = [each for each in situation.subjects if each]
    latest, before = (used[-back] if len(used) >= back else () for back in (1, 2))
    groups: list[Sequence[Hashable]] = [latest[:1], latest[-1:], before[:1], [m for each in used for m in each]]
    marks = [np.array([c.meaning in group for c in situation.candidates]) for group in map(set, groups)]
    return np.concatenate([relations.to(each) for each in marks], 1)
