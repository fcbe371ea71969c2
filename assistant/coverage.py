"""Whether an answer accounts for what its question names, and whether the question accounts for the answer."""

from collections.abc import Iterator, Sequence

from assistant.catalogue.catalogue import KEY_PARTS
from assistant.catalogue.companies import Companies
from assistant.catalogue.line import Line, scope_key
from assistant.expression import Expression, operands
from assistant.focus import figures_in, subjects
from assistant.glossary import Glossary
from assistant.glossary.formula import references
from assistant.language.question import Question
from assistant.language.words import is_content, stem
from assistant.turn import Turn
from index.report import NUMBER

FOCUS_TURNS = 6


def loose_ends(expression: Expression, question: Question, companies: Companies, turns: Sequence[Turn]) -> int:
    """How many named things the answer leaves out, plus how many of its lines nobody spoke of."""
    lines = _lines(expression, companies)
    typed = {operand.value for operand in operands(expression) if not operand.source}
    dates = question.period_positions
    unused_numbers = sum(
        n.value not in typed
        for n in question.numbers
        if n.position not in dates and (n.value != n.typed or n.unit != NUMBER)
    )
    return (
        sum(not used for used in _uses(question, lines, expression, companies))
        + unused_numbers
        + _strangers(lines, question, companies, turns)
    )


def ignores_the_question(expression: Expression, question: Question, companies: Companies) -> bool:
    """The question names items, segments or companies, and the answer has none of them."""
    uses = list(_uses(question, _lines(expression, companies), expression, companies, with_companies=False))
    return bool(uses) and not any(uses)


def _lines(expression: Expression, companies: Companies) -> list[Line]:
    return [line for figure in figures_in(expression) if (line := companies.line(figure.line))]


def _uses(
    question: Question, lines: Sequence[Line], expression: Expression, companies: Companies, with_companies: bool = True
) -> Iterator[bool]:
    """For each thing that the question names, whether the lines cover it."""
    words = {stem(word) for line in lines for word in (*line.row, *line.column, *line.section, *line.context)}
    inputs = [line for operand in operands(expression) if (line := companies.line(operand.line))]
    terms = {line.term for line in (*lines, *inputs)}
    terms |= {key for line in lines for key in _inputs(line.term, companies.glossary)}
    asked = question.asking_positions

    def is_spelled_out(names: Sequence[str], key: str) -> bool:
        return all(
            stem(word) in words
            for word, name in zip(question.words, names, strict=True)
            if name == key and is_content(word)
        )

    for key in {question.terms[at] for at in asked} - {""}:
        parts = set(_inputs(key, companies.glossary, depth=1))
        yield key in terms or is_spelled_out(question.terms, key) or (bool(parts) and parts <= terms)
    for key in {question.segments[at] for at in asked} - {""}:
        yield any(key in map(scope_key, line.scopes) for line in lines) or is_spelled_out(question.segments, key)
    for name in {*question.companies} - {""} if with_companies else ():
        yield any(line.key.startswith(name + KEY_PARTS) for line in lines)


def _inputs(key: str, glossary: Glossary, depth: int = 2) -> Iterator[str]:
    term = glossary.terms.get(key)
    for reference in references(term.formulas[0]) if term and term.written and depth else ():
        yield from (reference, *_inputs(reference, glossary, depth - 1))


def _strangers(lines: Sequence[Line], question: Question, companies: Companies, turns: Sequence[Turn]) -> int:
    recent = [line for turn in turns[-FOCUS_TURNS:] for each in subjects(turn) if (line := companies.line(each.line))]
    said = {stem(word) for word in question.words if is_content(word)}
    terms = {*question.terms, *(line.term for line in recent)} - {""}
    rows = {line.row for line in recent}

    def is_known(line: Line) -> bool:
        spoken = not said.isdisjoint(map(stem, (*line.row, *line.column, *line.section, *line.context)))
        return spoken or line.term in terms or line.row in rows or "total" in line.row + line.column

    return sum(not is_known(line) for line in set(lines))
