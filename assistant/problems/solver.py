"""Takes a question if it is a worked problem or a follow-up on one, and answers or declines it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from assistant.explain import answer, figure_text
from assistant.explain.wording import capitalised, listed
from assistant.expression import Expression
from assistant.formatting import PERCENT
from assistant.glossary import Glossary
from assistant.language.amounts import wanted_presentation
from assistant.problems.by_formulas import left_out, solutions
from assistant.problems.casting import castings
from assistant.problems.expressions import Writer, context_of, given_for, is_problem, substituted
from assistant.problems.features import piece_count
from assistant.problems.network import FURTHER, MIXED, PROBLEM, REPORT, REVISION, Network
from assistant.problems.problem import RESULT, Problem
from assistant.problems.reading import Reading, read_with
from assistant.problems.revisions import revisions
from assistant.problems.routes import routes
from assistant.problems.stated import NAMED_CURRENCIES
from assistant.problems.verdict import SURE, beliefs, confidence
from assistant.problems.worked import leaves
from assistant.problems.working import Role
from assistant.turn import Presentation, Turn
from assistant.units import is_money
from index.report import RATIO

LookUp = Callable[[str], Expression | None]  # the report's figure that some words name

MOST_NUMBERS, MOST_PIECES = 20, 300  # with a follow-up's givens, these fit the encoder's 512 positions
MAYBE = 0.1  # the chance of being a report question at which one that cannot be solved is passed on
LIKELY = 0.5  # for a revision, which the model gives alone, with no formula to check it against
EVEN_UNCHECKED = 0.05  # as EVEN_BY_FORMULA, but higher, since the report's figures can complete almost any formula
RATE_DECIMALS = 2  # a textbook gives a rate as 8.45%
# What a report can supply to a formula without being asked, each with the name that it is looked up by.
REPORTED = {
    key: "diluted EPS" if key == "eps" else key.replace("_", " ")
    for key in (
        "eps dividends_per_share shares_outstanding book_value_per_share revenue ebitda free_cash_flow net_debt"
    ).split()
}
UNSURE = "I am not sure how to work this out. Name each number and what you want, or ask for one step at a time."
TOO_LONG = f"The problem has more than {MOST_NUMBERS} numbers or about 200 words; split it up."
SEVERAL = "This is the last figure that was asked for. Ask for any other that the steps do not show."


class Solver:
    """`look_up` is None where there is no report."""

    def __init__(self, network: Network, glossary: Glossary, turns: Sequence[Turn], look_up: LookUp | None) -> None:
        self._network, self._glossary, self._turns, self._look_up = network, glossary, turns, look_up

    def answer(self, question: str, problem: Problem) -> Turn | None:
        """None leaves the question to the report model."""
        if len(problem.numbers) > MOST_NUMBERS or piece_count(problem) > MOST_PIECES:
            return None if self._look_up else Turn(question, question, "not_found", TOO_LONG)
        context = context_of(self._turns) if problem.may_follow else []
        reading = read_with(self._network, problem.after([given for given, _ in context]))
        kinds, givens = reading.kinds, [expression for _, expression in context]
        open_kinds = [PROBLEM, *[REPORT, MIXED] * bool(self._look_up), *[REVISION, FURTHER] * bool(context)]
        kind = max(open_kinds, key=kinds.__getitem__)
        if kind == REPORT:
            return None
        if kind in (PROBLEM, MIXED) and context:
            reading = read_with(self._network, problem)
        on_a_problem = kind in (REVISION, FURTHER) and is_problem(self._turns[-1])
        if kind == MIXED:
            turn = self._mixed(question, reading)
        elif kind == REVISION:
            turn = self._revised(question, reading, givens, kinds[REVISION])
        elif kind == FURTHER:
            turn = self._worked(question, reading, givens, bool(self._look_up) and not on_a_problem)
        else:
            turn = self._worked(question, reading, [])
        # The report model would answer with the report's figures, or leave a number out.
        is_ours = on_a_problem or (problem.firm_count > 1 and not (self._look_up and kinds[REPORT] > MAYBE))
        return turn or (Turn(question, question, "not_found", UNSURE) if is_ours else None)

    def _worked(
        self, question: str, reading: Reading, givens: Sequence[Expression], about_the_report: bool = False
    ) -> Turn | None:
        """One step on a report's figure, such as a rise of 5%, is the report model's to take."""
        found = beliefs(reading) if reading.problem.numbers else []
        if not found or confidence(found) < SURE:
            return None
        best = found[0].answer
        own = (best.uses >> len(givens)).bit_count()
        if about_the_report and (own < (1 if best.rule else 2) or own == best.uses.bit_count()):
            return None
        if not best.name:
            unit = max(reading.units, key=reading.units.__getitem__)
            best = best._replace(name=capitalised(reading.name()) * (reading.problem.firm_count > 1))
            best = best if is_money(best.unit) or unit == "money" else best._replace(unit=unit)
        turn = self._turn(question, reading, _writer(reading, givens).expression(best), confidence(found))
        return turn and replace(turn, notices=(*turn.notices, *[SEVERAL] * bool(reading.read.several[0] > 0)))

    def _mixed(self, question: str, reading: Reading) -> Turn | None:
        assert self._look_up
        problem, span = reading.problem, reading.reported
        if not span:
            return self._supplied(question, reading)
        if not (figure := self._look_up(" ".join(problem.typed[span.start : span.stop]))):
            return None
        problem = problem.with_that_for(span).after([given_for(figure, RESULT)])
        return self._worked(question, read_with(self._network, problem), [figure], about_the_report=True)

    def _supplied(self, question: str, reading: Reading) -> Turn | None:
        """The formula needs figures that the question does not mention, as a P/E at a stated price needs EPS."""
        assert self._look_up
        problem = reading.problem
        belief, goal, roles = next(iter(castings(reading)), (0, None, ()))
        belief /= belief + EVEN_UNCHECKED
        if goal is None or belief < SURE or not (stated := frozenset(role.key for role in roles if role)):
            return None
        year = "".join(f" {number.value:.0f}" for number in problem.numbers if number.dated)
        for route in routes(goal.key, stated | REPORTED.keys() - {goal.key}, stated)[:1]:
            keys = sorted(route.reached & REPORTED.keys() - stated - {goal.key})
            figures = [figure for key in keys if (figure := self._look_up(REPORTED[key] + year))]
            if keys and len(figures) == len(keys):
                numbers = leaves(problem.after([given_for(figure) for figure in figures]).numbers)
                cast = [(role, each) for role, each in zip([*map(Role, keys), *roles], numbers, strict=True) if role]
                for found, _ in solutions(goal, cast):
                    if not left_out(found, cast):
                        return self._turn(question, reading, Writer(figures, [], 1).expression(found), belief)
        return None

    def _revised(self, question: str, reading: Reading, givens: Sequence[Expression], belief: float) -> Turn | None:
        new, sure = revisions(reading, givens)
        if not new or belief * sure < LIKELY or not (last := self._turns[-1].expression):
            return None
        turn = self._turn(question, reading, substituted(last, new), belief * sure)
        changes = listed(
            [f"{one.label} {figure_text(one)} in place of {figure_text(old)}".strip() for old, one in new.items()]
        )
        return turn and replace(turn, resolved=f"{turn.resolved}, with {changes}")

    def _turn(self, question: str, reading: Reading, expression: Expression, belief: float) -> Turn | None:
        turn = answer(question, expression)
        if not isinstance(turn.value, float):
            return None
        scale, decimals = (wanted := wanted_presentation(reading.problem.typed)).scale, wanted.decimals
        scale = scale if scale and (abs(turn.value) >= scale if scale > 1 else turn.unit == RATIO) else None
        if decimals is None and turn.unit == RATIO and scale in (None, PERCENT):
            decimals = RATE_DECIMALS
        turn = answer(question, expression, Presentation(scale, decimals))
        redefined = [
            f"This is the standard definition of {term.name}, not yours."
            for term in self._glossary.terms.values()
            if term.user_defined
            and any(each.startswith(f"{term.name} =") for each in turn.definitions if not turn.sources)
        ]
        return replace(turn, confidence=belief, notices=tuple(redefined))


def _writer(reading: Reading, givens: Sequence[Expression]) -> Writer:
    numbers = reading.problem.numbers
    currencies = {number.unit for number in numbers if is_money(number.unit)}
    currencies |= {code for word in reading.problem.words if (code := NAMED_CURRENCIES.get(word.removesuffix("s")))}
    return Writer(givens, [reading.name(at) for at in range(len(numbers))], len(currencies))
