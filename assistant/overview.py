"""A report's key figures, and questions that it can answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.candidates.filing import line_default
from assistant.catalogue.calculator import Calculator
from assistant.catalogue.companies import Companies
from assistant.catalogue.line import Line, unit_kind
from assistant.explain import answer
from assistant.focus import subjects
from assistant.moves import LOOKUP
from assistant.turn import Turn
from assistant.when import When

KEY_TERMS = (
    "revenue gross_margin operating_income operating_margin net_income eps_diluted operating_cash_flow "
    "free_cash_flow total_assets total_debt return_on_equity current_ratio"
).split()
OPENING_TERMS = ("revenue", "net_income", "operating_margin", "free_cash_flow")
MOST_SUGGESTIONS = 4


def key_figures(calculator: Calculator, terms: Sequence[str] = KEY_TERMS) -> Iterator[Turn]:
    latest = calculator.catalogue.latest
    for key in terms:
        line = calculator.term_line(key)
        when = line_default(line, latest, calculator)
        if when and when.ordinal == latest.ordinal and (figure := calculator.figure(line, when)):
            name = calculator.named(_in_a_sentence(calculator.glossary.terms[key].name))
            turn = answer(f"What was {name} in {when.period.name}?", figure)
            if turn.kind == "number":
                yield replace(turn, confidence=1.0, move=LOOKUP)


def suggested_questions(companies: Companies, turns: Sequence[Turn]) -> list[str]:
    about = subjects(turns[-1]) if turns and turns[-1].kind == "number" else []
    owner = companies.owner(about[0].line) if about else None
    line = companies.line(about[0].line) if about else None
    if owner and line and about[0].when:
        found = _follow_ups(turns[-1], line, about[0].when, owner)
    else:
        found = []
        owner = next(map(companies.calculator, companies.reports), None)
    asked = {turn.resolved for turn in turns}
    if owner:
        found += [turn.question for turn in key_figures(owner, OPENING_TERMS) if turn.resolved not in asked]
    return found[:MOST_SUGGESTIONS]


def _follow_ups(turn: Turn, line: Line, when: When, owner: Calculator) -> list[str]:
    if turn.move != LOOKUP:
        return []
    found, kind = [], unit_kind(line.unit)
    if owner.figure(line, when.years_back()):
        found += [f"And in {when.years_back().period.name}?"]
        found += ["What was the change in basis points?" if kind == "ratio" else "What was the percentage change?"]
    if kind == "money" and line.term != "revenue" and owner.figure(owner.term_line("revenue"), when):
        found.append("What is that as a percentage of revenue?")
    if when.months == 12 and all(owner.figure(line, when.years_back(back)) for back in (1, 2)):
        found.append("Show the trend")
    return found


def _in_a_sentence(name: str) -> str:
    return name[0].lower() + name[1:] if name[1:2].islower() else name
