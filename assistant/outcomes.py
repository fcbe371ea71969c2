"""What a plan comes to on whole filings, and the checks that rule a plan out."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.candidates.situation import Situation
from assistant.catalogue.calendar import Readings
from assistant.catalogue.companies import Companies
from assistant.catalogue.line import BALANCE
from assistant.compose import NotReported, compose
from assistant.explain import answer
from assistant.explain.wording import listed
from assistant.expression import Expression, Operand, fact_operand, operands
from assistant.focus import Figure, figures_in, is_a_flow
from assistant.implied import pointed_at
from assistant.moves import LOOKUP, SPAN_MOVES, Plan, first_move
from assistant.repairs import as_meant, with_stated_years
from assistant.spread import Spreader
from assistant.turn import Subject, Turn
from assistant.when import When
from index.errors import TieoutError

NOTHING_FOUND = "I could not find that in the reports."
MOST_PERIODS_LISTED = 6
BASE_WORDS = frozenset(("against", "vs", "versus", "since"))


def outcome(
    question: str, plan: Plan, situation: Situation, companies: Companies, turns: Sequence[Turn]
) -> Turn | None:
    """None if the plan makes no sense or contradicts the question. A passage is left for the caller to find."""
    plan = as_meant(plan, situation)
    move = first_move(plan)
    if move in ("nothing", "quote"):
        return Turn(question, question, "passage" if move == "quote" else "not_found", NOTHING_FOUND, move=move)
    if "nothing" in plan or "quote" in plan:
        return None
    try:
        expression = compose(plan, situation.candidates, Spreader(situation, companies, turns))
    except NotReported as missing:
        named, owner = {*situation.questions[-1].companies} - {""}, companies.owner(missing.line)
        if named and owner and owner.catalogue.company not in named:
            return None
        return _missing(question, move, Figure(missing.line, missing.when), companies)
    except TieoutError:
        return None
    expression = with_stated_years(expression, move, situation.questions[-1])
    if any(is_amiss(plan, situation) for is_amiss in (_repeats_itself, _ends_at_its_base, _flows_before_its_start)):
        return None
    return replace(answer(question, expression, situation.questions[-1].presentation), move=move)


def periods_left_out(turn: Turn, situation: Situation, companies: Companies) -> int:
    if not (expression := turn.expression) or turn.move in SPAN_MOVES:
        return 0
    return sum(not _uses(expression, readings, companies) for readings in situation.named[-1])


def is_for_another_period(turn: Turn, situation: Situation, companies: Companies) -> bool:
    """The question names a year, and no figure is from any period that it names.

    A sentence's period is less sure than a table's, and a what-if may be about a year to come, so those are left to
    the confidence, which counts the periods left out.
    """
    assert turn.expression
    lines = [companies.line(figure.line) for figure in figures_in(turn.expression)]
    is_stated = any(not each.source and not each.constant for each in operands(turn.expression))
    if is_stated or any(line and line.prose for line in lines):
        return False
    names_a_year = any(period.year for period in situation.questions[-1].periods.periods)
    return names_a_year and periods_left_out(turn, situation, companies) == len(situation.named[-1])


def _uses(expression: Expression, readings: Readings, companies: Companies) -> bool:
    """A period that the question names must be that of some figure, or else part of a label, as in "2030 notes"."""
    if any(figure.when in readings for figure in figures_in(expression)):
        return True
    return any(_answers_for(operand, when, companies) for operand in operands(expression) for when in readings)


def _answers_for(operand: Operand, when: When, companies: Companies) -> bool:
    owner, line, period = companies.owner(operand.line), companies.line(operand.line), operand.period
    if not operand.source or not owner or not line:
        return False
    if period is None and when.year == owner.catalogue.latest.year:
        return True
    if period and period.months == BALANCE and When.of(period).ordinal == when.ordinal:
        return True
    return str(when.year) in (operand.source.text if line.prose and not period else " ".join(line.row + line.column))


def _repeats_itself(plan: Plan, situation: Situation) -> bool:
    """Nobody asks for a figure less itself, or has it twice in a sum."""
    pointed = [candidate.meaning for candidate in pointed_at(plan, situation)]
    is_plain = len(plan) == 3 or {action for action in plan if isinstance(action, str)} == {"add"}
    return is_plain and len(set(pointed)) < len(pointed)


def _ends_at_its_base(plan: Plan, situation: Situation) -> bool:
    """Growth "against 2022" starts there."""
    question = situation.questions[-1]
    periods, pointed = question.periods.periods, pointed_at(plan, situation)
    if plan[0] not in ("growth", "subtract") or len(periods) != 1 or len(pointed) != 2:
        return False
    lead, (new, old), named = question.words[: periods[0].positions.start][-1:], pointed, situation.named[-1][0]
    return bool(set(lead) & BASE_WORDS) and new.line == old.line and new.when in named and old.when not in named


def _flows_before_its_start(plan: Plan, situation: Situation) -> bool:
    """ "Since the start of 2024" takes a balance from the close of 2023, but nothing of that year's spending."""
    named = zip(situation.questions[-1].periods.periods, situation.named[-1], strict=True)
    closed = {readings[0] for period, readings in named if period.is_an_undated_start}
    figures = pointed_at(plan, situation) if first_move(plan) in (LOOKUP, "add") else []
    return any(each.when in closed and each.expression and is_a_flow(each.expression) for each in figures)


def _missing(question: str, move: str, figure: Figure, companies: Companies) -> Turn:
    owner, line = companies.owner(figure.line), companies.line(figure.line)
    period = figure.when.period if figure.when else None
    if not owner or not line or not period:
        text = f"The reports lack a figure needed to work that out{f' for {period.name}' if period else ''}."
        return Turn(question, question, "not_found", text, move=move)
    name = f"{owner.named(line.label)} {period.name}"
    text = f"The reports do not give {name}" + ("." if line.cells else ", or all the figures that it is made from.")
    whens = sorted(line.whens, key=lambda when: when.months != period.months)
    known = [cell[0] for when in whens[:MOST_PERIODS_LISTED] if (cell := line.at(when))]
    names = list(dict.fromkeys(printing.fact.period.name for printing in known if printing.fact.period))
    text += f" They give it for {listed(names)}." if names else ""
    sources = tuple(source for printing in known if (source := fact_operand(*printing).source))
    return Turn(question, name, "not_found", text, sources=sources, move=move, sought=(Subject(figure.line, period),))
