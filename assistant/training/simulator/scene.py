"""A simulated conversation so far, and the choices that every kind of question shares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from assistant.candidates.filing import line_default
from assistant.catalogue.companies import Companies
from assistant.catalogue.line import Line
from assistant.expression import Expression
from assistant.focus import Figure, figure_of, period_in_focus
from assistant.training.simulator.phrasing import Phrasing, Unsayable
from assistant.training.simulator.topics import Topic, Topics
from assistant.turn import Turn
from assistant.when import When

MISSING_PERIOD_SHARE = 0.07  # of the periods named, lie outside the reports


@dataclass(frozen=True, slots=True)
class Move:
    name: str
    arguments: tuple["Tree", ...] = ()


Tree = Move | Figure | float  # a float is a number that the question states


@dataclass(frozen=True, slots=True)
class Draft:
    """A question and the right plan for it."""

    text: str
    tree: Tree
    intent: str = ""  # its table and name in wordings.toml


def figures(tree: Tree) -> Iterator[Figure]:
    if isinstance(tree, Figure):
        yield tree
    elif isinstance(tree, Move):
        for argument in tree.arguments:
            yield from figures(argument)


def substituted(tree: Tree, change: Callable[[Figure], Figure]) -> Tree:
    if isinstance(tree, Move):
        return Move(tree.name, tuple(substituted(argument, change) for argument in tree.arguments))
    return change(tree) if isinstance(tree, Figure) else tree


@dataclass
class Scene:
    companies: Companies
    casts: Sequence[Topics]  # one for each company, the one in focus first
    strangers: Sequence[Topics]  # companies that the reports do not cover
    phrasing: Phrasing
    turns: list[Turn] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)

    @property
    def topics(self) -> Topics:
        return self.casts[0]

    @property
    def default(self) -> When:
        return period_in_focus(self.turns) or self.topics.catalogue.latest

    def figure(self, key: str, when: When | None) -> Expression | None:
        return figure_of(key, when, self.companies, self.turns)

    def company_name(self, topics: Topics) -> str:
        catalogue = topics.catalogue
        names = [
            catalogue.company,
            catalogue.company,
            catalogue.company.split()[0],
            catalogue.reports[0].profile.ticker,
        ]
        name = self.phrasing.random.choice(names)
        return (
            name
            if name and (topics not in self.casts or any(self.companies.names.find(tuple(name.lower().split()))))
            else names[0]
        )

    def reported(self, key: str) -> list[When]:
        """The periods for which a line has a figure, latest first."""
        line, latest = self.companies.line(key), self.topics.catalogue.latest
        bases = {latest, latest.to_date(), When(latest.year), self.default}
        whens = {base.years_back(back) for base in bases for back in range(5)} | {*(line.whens if line else ())}
        return sorted((when for when in whens if self.figure(key, when)), key=lambda when: (-when.ordinal, when.months))

    def some_period(self, key: str) -> When:
        random, whens = self.phrasing.random, self.reported(key)
        latest = self.topics.catalogue.latest
        if whens and self.phrasing.chance(MISSING_PERIOD_SHARE):
            shape = random.choice(
                [whens[0], When(latest.year), When(latest.year, random.randint(1, 4), 3), When(latest.year, 3, 9)]
            )
            return shape.years_back(random.choice([-2, -1, -1, 0, 0, 2, 3, 4, 5, 6]))
        if not whens:
            raise Unsayable
        weights = [(1 if when.months == latest.months else 0.4) / (1 + abs(latest.year - when.year)) for when in whens]
        return random.choices(whens, weights)[0]

    def unsaid_period(self, topic: Topic) -> When | None:
        """The period meant when none is named: the one in focus, unless the line is only ever given for others."""
        owner = self.companies.owner(topic.key)
        if not topic.line or not owner:
            return self.default
        own = line_default(topic.line, self.default, owner)
        same_end = own is not None and own.ordinal == self.default.ordinal
        return (
            own
            if same_end or topic.line.prose or own is None or self.default.ordinal >= owner.catalogue.latest.ordinal
            else self.default
        )

    def period_words(self, when: When, key: str, known: When | None = None) -> str:
        line: Line | None = self.companies.line(key)
        balance = bool(line and line.is_balance)
        period = cell[0].fact.period if line and (cell := line.at(when)) else None
        return self.phrasing.period(when, known, period.end if period else None, balance)

    def year_before(self, figure: Figure) -> Figure:
        """A quarterly report gives balances at the last year end in place of a year earlier."""
        if not figure.when:
            raise Unsayable
        before, year_end = figure.when.years_back(), When(figure.when.year - 1)
        line = self.companies.line(figure.line)
        is_balance = line is not None and line.is_balance and line.at(year_end)
        return Figure(figure.line, year_end if is_balance and not self.figure(figure.line, before) else before)

    def earlier_period(self, figure: Figure) -> Figure:
        when = figure.when
        options = [
            w
            for w in self.reported(figure.line)
            if when and w.ordinal < when.ordinal and (w.months == when.months or w == self.year_before(figure).when)
        ]
        if when and self.phrasing.chance(MISSING_PERIOD_SHARE / 2):
            options = [when.years_back(self.phrasing.random.randint(2, 6))]
        if not options:
            raise Unsayable
        return Figure(figure.line, self.phrasing.random.choice(options[:1] + options[:4]))


Drafter = Callable[[Scene], Draft]
