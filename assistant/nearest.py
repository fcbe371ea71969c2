"""Where to look when the answer is not a figure: the query for the text, and the places to cite."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby, zip_longest

from assistant.candidates.situation import Candidate, Situation
from assistant.catalogue.companies import Companies
from assistant.catalogue.sentences import MOVING
from assistant.expression import Source, operands
from assistant.focus import subjects
from assistant.language.question import Question
from assistant.language.words import content_words, is_content
from assistant.turn import Turn

MOST_SOURCES, BEST_LINES = 8, 6  # few enough for a reader to open them all
POINTING_WORDS = frozenset(("that", "it", "this", "line", "item", "figure", "number"))
MOVEMENTS = MOVING | {"decline", "drop", "rise", "change"}
FEWEST_WORDS = 3  # a question with fewer content words has no subject of its own
SELF_SUFFICIENT_WORDS = 5  # a question with more content words than this names its own subject


def text_query(question: Question, turns: Sequence[Turn], companies: Companies) -> str:
    """The question as a report would word it. One such as "why?" is about the line in focus."""
    years = {period.positions.start: str(period.year) for period in question.periods.periods if period.year}
    dates = {at for period in question.periods.periods if period.year for at in period.positions}
    asked = question.asking_positions
    words = [
        years.get(at, "") if at in dates else "the company" if question.companies[at] else question.words[at]
        for at in asked
    ]
    words = [word for word, _ in groupby(words) if word]
    names = [companies.glossary.terms[key].name for key in dict.fromkeys(question.terms[at] for at in asked) if key]
    spelled_out = [name for name in names if set(content_words(name)).isdisjoint(words)]
    telling = sum(map(is_content, words))
    points_back = telling < SELF_SUFFICIENT_WORDS and not POINTING_WORDS.isdisjoint(words)
    ends_on_a_movement = not MOVEMENTS.isdisjoint(words[-2:])  # "what explains the decline?"
    leans = not names and (telling < FEWEST_WORDS or points_back or ends_on_a_movement)
    lines = [companies.line(figure.line) for turn in turns[-1:] for figure in subjects(turn)[:1]]
    if leans and (labels := [line.label for line in lines if line]):
        words = [*(word for word in words if word not in POINTING_WORDS | {"?"}), *labels]
    return " ".join([*words, *spelled_out])


def best_lines(situation: Situation) -> list[Source]:
    """The figures behind the table lines that best match the question."""

    def strength(candidate: Candidate) -> float:
        marks = ("found by words", "term named", "line default")
        return (
            sum(candidate.traits.get(mark, 0) for mark in marks) + candidate.wording.traits.get("consolidated", 0) / 2
        )

    in_tables = [c for c in situation.candidates if c.turn is None and c.wording.traits.get("cell")]
    best = [c.expression for c in sorted(in_tables, key=strength, reverse=True) if c.expression][:BEST_LINES]
    return [operand.source for expression in best for operand in operands(expression) if operand.source]


def interleaved(*rankings: Iterable[Source]) -> tuple[Source, ...]:
    """The best of each ranking in turn, and one source for each page."""
    in_turn = chain.from_iterable(zip_longest(*map(_one_per_page, rankings)))
    return tuple(_one_per_page(filter(None, in_turn))[:MOST_SOURCES])


def _one_per_page(sources: Iterable[Source]) -> list[Source]:
    pages: dict[tuple[str, int], Source] = {}
    for source in sources:
        pages.setdefault((source.report_id, source.page), source)
    return list(pages.values())
