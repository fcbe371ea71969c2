"""What replay needs of a system."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_evidence import Page, Place, gold_evidence
from assistant.turn import Turn

Say = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Talk:
    """A conversation without its gold programs and answers."""

    page: Page
    questions: tuple[str, ...]
    given: tuple[tuple[Place, ...], ...] | None = None  # in gold-facts mode, all that each turn may see

    def facts(self, turn: int, count: int) -> list[str]:
        """The rows and sentences to show a system that reads text, best first."""
        places = self.page.search(self.questions[: turn + 1], count) if self.given is None else self.given[turn]
        return [self.page.text(place) for place in places]


# For each conversation in order, a turn for each question. History is the system's own answers.
System = Callable[[Sequence[Talk]], Iterator[list[Turn]]]


def talk_of(record: Record, gold_facts: bool = False) -> Talk:
    page = Page(record)
    if not gold_facts:
        return Talk(page, record.questions)

    def given(turn: int) -> tuple[Place, ...]:
        evidence = gold_evidence(record, turn, page)
        if not evidence and not (record.programs and record.programs[turn]):
            return tuple(page.places)  # a turn that a turn-level file leaves out is only history
        return tuple(place for place in page.places if any(place in places for places in evidence))

    return Talk(page, record.questions, tuple(map(given, range(len(record.questions)))))


def unanswered(question: str, reply: str) -> Turn:
    return Turn(question, question, "not_found", f"No valid program in the reply: {reply}")
