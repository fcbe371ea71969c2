"""A turn as the JSON object that scripts read, and a source as the line that people read."""

from dataclasses import asdict
from typing import Any

from assistant.expression import Source
from assistant.turn import Turn


def turn_record(turn: Turn) -> dict[str, Any]:
    return {
        "question": turn.question,
        "resolved": turn.resolved,
        "kind": turn.kind,
        "value": [asdict(point) for point in turn.value] if isinstance(turn.value, tuple) else turn.value,
        "unit": turn.unit,
        "text": turn.text,
        "program": turn.program,
        "steps": [asdict(step) for step in turn.steps],
        "sources": [asdict(source) for source in turn.sources],
        "confidence": turn.confidence,
        "seconds": turn.seconds,
        "notices": list(turn.notices),
        "definitions": list(turn.definitions),
        "choices": [reading.label for reading in turn.readings],
    }


def citation(source: Source) -> str:
    place = f"{source.report}, page {source.page}"
    if not source.printed:
        return place
    labels = " | ".join(filter(None, [source.row, source.column]))
    checks = checks_on(source)
    return f"{place}: {labels}{' = ' * bool(labels)}{source.printed}{f' [{checks}]' * bool(checks)}"


def checks_on(source: Source) -> str:
    checks = {"adds up to its total": source.foots, "printed again elsewhere": source.repeated, "OCR": source.ocr}
    return ", ".join(name for name, holds in checks.items() if holds)


def notes_on(turn: Turn) -> list[str]:
    """What a reader needs besides the figure, its steps and its sources."""
    return [
        *(f"Choice: {reading.label}" for reading in turn.readings),
        *(f"Definition: {definition}" for definition in turn.definitions),
        *(f"Notice: {notice}" for notice in turn.notices),
    ]


def understood_as(turn: Turn) -> str:
    """Empty where it would only repeat the question."""
    return turn.resolved if turn.resolved != turn.question else ""
