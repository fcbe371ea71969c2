"""The things in a company's reports that someone might ask about, and what they would call them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from assistant.catalogue.calculator import Calculator
from assistant.catalogue.line import WHOLE, Line, Scope, unit_kind
from assistant.catalogue.prose_lines import RANGE_GAPS
from assistant.catalogue.retrieval import Clue, term_index
from assistant.language.words import content_words, stem
from assistant.training.simulator.naming import NARRATION, Namer, plain
from assistant.training.simulator.phrasing import Phrasing, Unsayable

EVERYDAY_TERMS = (
    "revenue net_income operating_income eps_diluted gross_margin operating_margin capex free_cash_flow cash "
    "operating_cash_flow total_assets cost_of_revenue gross_profit inventory total_debt"
).split()
SEGMENT_TERMS = ("revenue", "revenue", "operating_income", "operating_margin", "capex", "total_assets", "gross_margin")
LEGALESE = frozenset("shall hereby herein thereof pursuant participant exhibit indenture registrant".split())
RATE_WORDS = frozenset(["rate", "margin", "yield", "ratio", "percent", "percentage", "share", "growth", "return"])
PROPER_NOUN = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]{2,})?(?= [a-z]|,)")
TRIES = 25


@dataclass(frozen=True, slots=True)
class Topic:
    key: str
    name: str
    line: Line | None = None  # None for an earlier calculation


class Topics:
    def __init__(self, calculator: Calculator, phrasing: Phrasing) -> None:
        self.calculator, self.catalogue, self._phrasing = calculator, calculator.catalogue, phrasing
        self._random, self._terms = phrasing.random, calculator.glossary.terms
        lines = [line for line in self.catalogue.lines if line.row and not line.consolidated and not line.is_change]
        self._rows = [line for line in lines if not line.prose and len(line.row) < 14]
        self._rows += [line for line in self._rows if line.statement or len(line.whens) > 1 and not line.qualified]
        prose = [line for line in lines if line.prose and LEGALESE.isdisjoint(line.context)]
        self._prose = prose + 2 * [line for line in prose if len(line.cells) > 1]
        self.namer = Namer(calculator, phrasing)

    def draw(self, wanted: Callable[[Line], bool] = lambda _: True, prose: float = 0.0) -> Topic:
        kinds = [self._everyday, self._item, self._metric, self.segment, self._row, self._sentence]
        kind = self._random.choices(kinds, [0.2, 0.2, 0.16, 0.17, 0.27, prose])[0]
        for attempt in range(TRIES):
            try:
                topic = kind() if attempt < TRIES // 2 else self._item()
            except Unsayable:
                continue
            if topic.line and wanted(topic.line):
                return topic
        raise Unsayable

    def term(self, key: str, scope: Scope = WHOLE) -> Topic:
        line = self.calculator.term_line(key, scope)
        return Topic(line.key, self.namer.term(line), line)

    def segment(self) -> Topic:
        scope = self._random.choice(self.segments)
        own = [line.term for lines in self.catalogue.of_term.values() for line in lines if scope in line.scopes]
        topic = self.term(self._random.choice(own if self._phrasing.chance(0.4) else SEGMENT_TERMS), scope)
        if topic.line and topic.line.term == "operating_margin" and self._phrasing.chance(0.25):
            topic = Topic(topic.key, "margin", topic.line)
        name = self._phrasing.expand("<{s} {x}|{s} {x}|{s} segment {x}|{x} <for|in|from|of> {s}|{s}'s {x}>")
        return self._reported(Topic(topic.key, name.format(s=self.segment_name(scope), x=topic.name), topic.line))

    def segment_name(self, scope: Scope) -> str:
        name = plain(self.catalogue.scopes[scope])
        telling = [
            w
            for w in content_words(name)
            if stem(w) in scope and sum(stem(w) in each for each in set(self.segments)) == 1
        ]
        if telling and len(scope) == 2 and self._phrasing.chance(0.2):
            return telling[-1]
        return (
            " ".join(word for word in name.split() if scope & {*map(stem, content_words(word))})
            if self._phrasing.chance(0.7)
            else name
        )

    @cached_property
    def segments(self) -> list[Scope]:
        """Once for each term that it has, so that true segments come up more than one-off breakdowns."""
        keys = dict.fromkeys(SEGMENT_TERMS)
        return [scope for scope in self.catalogue.segments for key in keys if self.catalogue.printed(key, scope)]

    @cached_property
    def proper_nouns(self) -> list[str]:
        text = " ".join(passage.text for report in self.catalogue.reports for passage in report.passages[:400])
        return sorted(set(PROPER_NOUN.findall(text))) or ["Zenith"]

    def subject_of_text(self) -> str:
        passage = self._random.choice(self._random.choice(self.catalogue.reports).passages)
        words = [word for word in content_words(passage.text) if word.isalpha() and word not in NARRATION]
        start = self._random.randrange(max(1, len(words) - 2))
        heading = passage.headings[-1] if passage.headings and self._phrasing.chance(0.5) else ""
        return " ".join(plain(heading).split()[:6] or words[start : start + self._random.randint(1, 3)]) or "risks"

    def siblings(self, line: Line) -> list[Topic]:
        """The same thing for another segment, named by what sets it apart."""
        if line.term and (not line.cells or line.consolidated or (len(line.scopes) and self._phrasing.chance(0.4))):
            scopes = [scope for scope in self.segments if scope not in line.scopes]
            found = ((scope, self.calculator.term_line(line.term, scope)) for scope in scopes)
            return [Topic(other.key, self.segment_name(scope), other) for scope, other in found]
        ours, siblings = (line.row, line.column, line.section), []
        for other in self._rows:
            differing = [
                theirs
                for mine, theirs in zip(ours, (other.row, other.column, other.section), strict=True)
                if mine != theirs
            ]
            if (
                len(differing) == 1
                and 0 < len(differing[0]) < 5
                and (other.unit, other.context[:3]) == (line.unit, line.context[:3])
            ):
                siblings.append(Topic(other.key, " ".join(differing[0]), other))
        return siblings

    def variants(self, line: Line) -> list[Topic]:
        """Lines whose labels share most of this one's words, named by the rest: "diluted" beside "basic"."""
        ours = {*map(stem, line.row + line.section + line.column)}
        clues = [Clue(word) for word in (*line.row, *line.section, *line.column)] + [Clue("", line.term)]
        found = []
        terms = (
            term_index(self.calculator.glossary).best([Clue(word) for word in line.row], [5])
            if line.consolidated
            else []
        )
        kin = [(self.calculator.term_line(each.term), score) for each, score in terms]
        for other, score in [*self.catalogue.index.best(clues, [8]), *kin]:
            label = content_words(self._terms[other.term].name) if other.consolidated else other.row + other.column
            rest = [word for word in label if stem(word) not in ours and word.isalpha()]
            alike = score > 0.5 and unit_kind(other.unit) == unit_kind(line.unit) and not other.is_change
            if (
                0 < len(rest) < min(3, len(label))
                and alike
                and other is not line
                and not self.namer.is_term(" ".join(rest))
            ):
                found += [Topic(other.key, " ".join(rest), other)] * (
                    3 if other.consolidated or other.is_adjusted else 1
                )
        return found

    def forecasts(self) -> list[Topic]:
        latest = self.catalogue.latest.ordinal
        ahead = [line for line in self._prose if line.is_forecast and line.whens and line.whens[0].ordinal > latest]
        return [
            Topic(
                line.key,
                self._random.choice(self._terms[line.term].said) if line.term else " ".join(line.row[-4:]),
                line,
            )
            for line in ahead
            if sum(other.term == line.term if line.term else other.row == line.row for other in set(ahead)) == 1
        ]

    def ranges(self) -> list[tuple[Topic, Line]]:
        """The low and high ends of "$5 million to $7 million"."""
        found = []
        for low, high in pairwise(line for line in self.catalogue.lines if line.prose):
            assert low.first and high.first
            (report, start), end = low.first, high.first.fact
            gap = report.passages[start.block].text[start.place[1] : end.place[0]] if start.block == end.block else ""
            if gap.strip() in RANGE_GAPS and low.unit == high.unit and low.row and start.value < end.value:
                found.append((Topic(low.key, " ".join(low.row[-4:]), low), high))
        return found

    def _everyday(self) -> Topic:
        return self._reported(self.term(self._random.choice(EVERYDAY_TERMS)))

    def _item(self) -> Topic:
        return self._reported(self.term(self._random.choice([key for key, t in self._terms.items() if not t.metric])))

    def _metric(self) -> Topic:
        return self._reported(self.term(self._random.choice([key for key, t in self._terms.items() if t.metric])))

    def _reported(self, topic: Topic) -> Topic:
        latest = self.catalogue.latest
        whens = (latest, latest.to_date())
        if not topic.line or not any(self.calculator.figure(topic.line, when) for when in whens):
            raise Unsayable
        return topic

    def _row(self) -> Topic:
        line = self._random.choice(self._rows)
        return Topic(line.key, self.namer.row(line), line)

    def _sentence(self) -> Topic:
        line = self._random.choice(self._prose)
        return Topic(line.key, self.namer.sentence(line), line)
