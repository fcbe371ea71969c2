"""What follows a clarification: a reply to it, or a question that passes over it."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.language.spelling import spell_out
from assistant.language.words import is_content, split_words, stem, stems
from assistant.turn import Reading, Turn

POSITIONS = {"1": 0, "first": 0, "former": 0, "2": 1, "second": 1, "latter": 1, "3": 2, "third": 2, "4": 3, "last": -1}
AGREEMENT = frozenset(stems("yes yeah yep yup ok okay correct right sure exactly y"))
FILLER = frozenset(stems("one option number i mean meant please pls thanks want use go take st nd rd"))


def with_likeliest_readings(turns: Sequence[Turn]) -> list[Turn]:
    """A clarification that got no reply stands for its first reading, so that a follow-up has something to lean on."""
    answered = [
        bool(t.readings and chosen_reading(after.question, t)) for t, after in zip(turns, turns[1:], strict=False)
    ]
    return [
        replace(turn, expression=turn.readings[0].expression, move=turn.readings[0].move)
        if turn.readings and not done
        else turn
        for turn, done in zip(turns, [*answered, False], strict=False)
    ]


def chosen_reading(reply: str, asked: Turn) -> Reading | None:
    """By its label, its position or words that only it has. None if the reply is a new question."""
    readings = asked.readings
    if exact := next((each for each in readings if each.label.casefold() == reply.strip().casefold()), None):
        return exact
    words = [word for word in spell_out(split_words(reply)) if is_content(word) and stem(word) not in FILLER]
    telling = [word for word in words if stem(word) not in AGREEMENT]
    if not telling:
        return readings[0] if words and len(readings) == 1 else None
    if len(telling) == 1 and POSITIONS.get(telling[0], len(readings)) < len(readings):
        return readings[POSITIONS[telling[0]]]
    fitting = [each for each in readings if set(map(stem, telling)) <= set(stems(each.label))]
    return fitting[0] if len(fitting) == 1 else None
