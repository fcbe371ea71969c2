"""Reads the stories from which problems are generated.

A file holds stories, each under a [title], with these lines:

    > template              a way to open; " / " parts sentences that may change places
    > formula : template    the same, where the formula gives `was`, the figure that events then work on
    + formula : template    an event; `now` is the figure so far
    < title                 takes that story's events too
    name = formula          a figure that the questions share
    ? formula : template    a question; " @%" after the formula sets the answer's unit, and "=name" is asked for by name

In a template, <a|b> is a choice, [...] is optional, {word} draws from words.toml and #key is a stated number (##key a
list, #key~ an adjective, #key:up a change). A key is a glossary quantity or a letter of LETTER_UNITS. In a formula, ?x
is left out if the text does not state it.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

LETTER_UNITS = {
    letter: unit
    for unit, letters in {
        "money": "abcdfg",
        "price": "uvw",
        "ratio": "pqrs",
        "number": "nmj",
        "few": "ik",
        "times": "x",
        "decimal": "z",
        "years": "t",
    }.items()
    for letter in letters
}
UNIT_MARKS = {"%": "ratio", "x": "times", "n": "number", "y": "years", "m": "months"}
LINE = re.compile(r"(?P<mark>[>+?]) (?:(?P<formula>[^:#{<]+?)(?: @(?P<unit>.))? : )?(?P<template>.+)")


class Line(NamedTuple):
    formula: str
    template: str
    unit: str = ""


@dataclass(slots=True)
class Story:
    title: str
    openings: list[Line] = field(default_factory=list)
    events: list[Line] = field(default_factory=list)
    questions: list[Line] = field(default_factory=list)
    shared: dict[str, str] = field(default_factory=dict)


@cache
def stories() -> dict[str, list[Story]]:
    """By the name of their file."""
    return {file.stem: _read(file) for file in sorted((Path(__file__).parent / "stories").glob("*.txt"))}


def _read(file: Path) -> list[Story]:
    found: dict[str, Story] = {}
    for text in file.read_text("utf-8").splitlines():
        if text.startswith("["):
            story = found[text[1:-1]] = Story(text[1:-1])
        elif text.startswith("< "):
            story.events += found[text[2:]].events
        elif line := LINE.fullmatch(text):
            lines = {">": story.openings, "+": story.events, "?": story.questions}[line["mark"]]
            template = line["template"].replace("\\n", "\n")
            lines.append(Line(_formula(line["formula"] or ""), template, UNIT_MARKS.get(line["unit"], "")))
        elif text and not text.startswith("#"):
            name, formula = text.split(" = ")
            story.shared[name] = _formula(formula)
    return [story for story in found.values() if story.questions]


def _formula(text: str) -> str:
    return text.replace("?", "optional ")
