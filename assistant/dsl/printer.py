"""From a tree to program text or to submission tokens. A repeated subtree is written once."""

from assistant.dsl.parser import END
from assistant.dsl.program import Number, Program, steps_of


def to_text(program: Program) -> str:
    if isinstance(program, Number):
        return program.written
    return ", ".join(f"{name}({', '.join(arguments)})" for name, arguments in _flattened(program))


def to_tokens(program: Program) -> list[str]:
    if isinstance(program, Number):
        return [program.written, END]
    return [token for name, arguments in _flattened(program) for token in (f"{name}(", *arguments, ")")] + [END]


def _flattened(program: Program) -> list[tuple[str, list[str]]]:
    references = {step: f"#{number}" for number, step in enumerate(steps_of(program))}
    return [
        (step.operator, [each.written if isinstance(each, Number) else references[each] for each in step.arguments])
        for step in references
    ]
