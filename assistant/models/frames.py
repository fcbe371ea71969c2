"""A question as the encoder reads it.

Outside replay, each name that code has recognised is replaced by one ordinary word of its kind. The encoder then
learns the frame of a question apart from its subject, and "R&D as a % of sales" is seen to be one thing, not two.
"""

from assistant.language.question import Question
from assistant.language.words import Words
from assistant.models.lexicon import START

MOST_WORDS = 120
TERM, RATE, PERIOD, COMPANY, STATEMENT = "sales", "margin", "2020", "apple", "report"
RATE_UNITS = ("ratio", "times")


def frame(question: Question, as_printed: bool) -> tuple[Words, list[int]]:
    """The words to read, and for START and each of the question's words, which of them stands for it."""
    periods = {at: number for number, period in enumerate(question.periods.periods) for at in period.positions}
    read, standing_for, previous = [START], [0], None
    for at, word in enumerate(question.words[:MOST_WORDS]):
        name: tuple[str, object] | None = None
        if not as_printed:
            kinds = [
                (COMPANY, question.companies[at]),
                (STATEMENT, question.statements[at]),
                (RATE if question.term_units[at] in RATE_UNITS else TERM, question.terms[at]),
                (PERIOD, periods.get(at, -1) + 1),
            ]
            name = next((kind for kind in kinds if kind[1]), None)
        if name is None or name != previous:
            read.append(name[0] if name else word)
        standing_for.append(len(read) - 1)
        previous = name
    return tuple(read), standing_for
