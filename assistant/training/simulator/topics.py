"""The things in a company's reports that someone might ask about, and what they would call them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from assistant.catalogue.calculator import ENDING_VARIANT, Calculator
from assistant.catalogue.line import Line, Scope, fits_term, unit_kind
from assistant.catalogue.retrieval import Clue, term_index
from assistant.glossary import Term
from assistant.glossary.formula import in_words
from assistant.language.names import term_names
from assistant.language.spelling import spell_out
from assistant.language.words import content_words, is_content, split_words, stem
from assistant.training.simulator.phrasing import Phrasing, Unsayable

EVERYDAY_TERMS = (
    "revenue net_income operating_income eps_diluted gross_margin operating_margin capex free_cash_flow cash "
    "operating_cash_flow total_assets cost_of_revenue gross_profit inventory total_debt"
).split()
SEGMENT_TERMS = ("revenue", "revenue", "operating_income", "operating_margin", "capex", "total_assets", "gross_margin")
NARRATION = frozenset(
    (
        "approximately about included includes including totaled totaling recorded recognized increased decreased "
        "primarily due compared respectively company million billion during also than more related total such these "
        "there would will were incurred amounted represented resulted resulting reflecting driven offset partially "
        "which all any not up"
    ).split()
)
LEGALESE = frozenset("shall hereby herein thereof pursuant participant exhibit indenture registrant".split())
WHOLE_COMPANY = "total|total|consolidated|reported|GAAP|company|total company|overall|group|actual|net|unadjusted"
LONGEST_GLOSS = 70  # characters of a formula that someone might type out
RATE_WORDS = frozenset(["rate", "margin", "yield", "ratio", "percent", "percentage", "share", "growth", "return"])
SYNONYMS = (
    ("sales", "revenue", "revenues"), ("expense", "expenses", "cost", "costs", "spend"),
    ("income", "profit", "earnings"),
    ("repurchases", "buybacks"), ("employees", "staff", "headcount"), ("debt", "borrowings"), ("charges", "costs"),
    ("liabilities", "obligations"), ("purchases", "spending"), ("payments", "paid"), ("foreign", "international"),
    ("stock", "share"), ("facilities", "sites"), ("number", "count"), ("unearned", "deferred"),
)  # fmt: skip
CLEAR_LEAD = 0.97  # a name is ambiguous if another line scores this near the one that is meant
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

    def term(self, key: str, scope: Scope = frozenset()) -> Topic:
        line, term = self.calculator.term_line(key, scope), self._terms[key]
        name = self._random.choice([term.name, *term.said[:3], *term.said])
        phrasing, words = self._phrasing, name.split()
        if line.first and not line.prose and phrasing.chance(0.13) and len(line.row) > 1:
            name = _plain(line.first.fact.labels.row)
        elif phrasing.chance(0.04):
            name = f"{term.name} ({self._random.choice(term.said)})"
        elif term.written and len(term.written[0]) < LONGEST_GLOSS and phrasing.chance(0.1):
            name = phrasing.expand("<{n} ({f})|{f} ({n})|{n}, {f},>").format(n=name, f=self._gloss(term))
        elif len(words) > 2 and phrasing.chance(0.12):
            name = self._loosened(words, key)
        elif key.endswith(ENDING_VARIANT) and phrasing.chance(0.7):
            plain = self._random.choice(self._terms[key.removesuffix(ENDING_VARIANT)].said[:5])
            name = plain + phrasing.expand(
                "<,|> <on|using|use|based on|with> <ending|closing|year-end|period-end> <balance|balances|figures>"
            )
        elif not scope and phrasing.chance(0.12):
            name = phrasing.expand(f"<{WHOLE_COMPANY}> ") + name
        return Topic(line.key, name, line)

    def _gloss(self, term: Term) -> str:
        """Its formula, as people add it to say what they mean."""
        formula = in_words(term.formulas[0], lambda key: self._random.choice(self._terms[key].said[:5]))
        for sign, spoken in {
            "+": "<+|plus|and>",
            "−": "<-|less|minus>",
            "÷": "</|over|divided by>",
            " (if any)": "",
        }.items():
            formula = formula.replace(sign, self._phrasing.expand(spoken))
        return formula

    def _loosened(self, words: list[str], key: str) -> str:
        """A name with its words in another order, or one short, so long as it still points at the term."""
        at = self._random.randrange(len(words))
        loose = self._random.choice(
            [words[:at] + words[at + 1 :], words[at:] + words[:at], [*words[:at], "total", *words[at:]]]
        )
        glossary, spelled = self.calculator.glossary, spell_out(split_words(" ".join(loose)))
        found = term_index(glossary).best([Clue(word) for word in spelled if is_content(word)], [1])
        fits = [line.term for line, _ in found] == [key] and not self._is_term(" ".join(loose))
        return " ".join(loose if fits else words)

    def segment(self) -> Topic:
        scope = self._random.choice(self.segments)
        own = [line.term for lines in self.catalogue.of_term.values() for line in lines if scope in line.scopes]
        topic = self.term(self._random.choice(own if self._phrasing.chance(0.4) else SEGMENT_TERMS), scope)
        if topic.line and topic.line.term == "operating_margin" and self._phrasing.chance(0.25):
            topic = Topic(topic.key, "margin", topic.line)
        name = self._phrasing.expand("<{s} {x}|{s} {x}|{s} segment {x}|{x} <for|in|from|of> {s}|{s}'s {x}>")
        return self._reported(Topic(topic.key, name.format(s=self.segment_name(scope), x=topic.name), topic.line))

    def segment_name(self, scope: Scope) -> str:
        name = _plain(self.catalogue.scopes[scope])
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
        scopes = {
            scope for line in self.catalogue.of_term.get("revenue", ()) for scope in line.scopes if len(scope) < 5
        }
        keys = dict.fromkeys(SEGMENT_TERMS)
        return [scope for scope in sorted(scopes, key=sorted) for key in keys if self.catalogue.printed(key, scope)]

    @cached_property
    def proper_nouns(self) -> list[str]:
        text = " ".join(passage.text for report in self.catalogue.reports for passage in report.passages[:400])
        return sorted(set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]{2,})?(?= [a-z]|,)", text))) or [
            "Zenith"
        ]

    def subject_of_text(self) -> str:
        passage = self._random.choice(self._random.choice(self.catalogue.reports).passages)
        words = [word for word in content_words(passage.text) if word.isalpha() and word not in NARRATION]
        start = self._random.randrange(max(1, len(words) - 2))
        heading = passage.headings[-1] if passage.headings and self._phrasing.chance(0.5) else ""
        return " ".join(_plain(heading).split()[:6] or words[start : start + self._random.randint(1, 3)]) or "risks"

    def siblings(self, line: Line) -> list[Topic]:
        """The same thing for another segment, named by what sets it apart."""
        if line.term and (not line.cells or line.consolidated):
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
            if 0 < len(rest) < min(3, len(label)) and alike and other is not line and not self._is_term(" ".join(rest)):
                found += [Topic(other.key, " ".join(rest), other)] * (
                    3 if other.consolidated or other.is_adjusted else 1
                )
        return found

    def ranges(self) -> list[tuple[Topic, Line]]:
        """The low and high ends of "$5 million to $7 million"."""
        found = []
        for low, high in pairwise(line for line in self.catalogue.lines if line.prose):
            assert low.first and high.first
            (report, start), end = low.first, high.first.fact
            gap = report.passages[start.block].text[start.place[1] : end.place[0]] if start.block == end.block else ""
            if gap.strip() in ("to", "-", "–") and low.unit == high.unit and low.row and start.value < end.value:
                found.append((Topic(low.key, " ".join(low.row[-4:]), low), high))
        return found

    def is_absent(self, name: str, term: str = "") -> bool:
        """Whether no line holds all of a name's words (and is of that term, or could be)."""
        clues = [Clue(word) for word in content_words(name)]
        wanted = {stem(clue.word) for clue in clues}
        for prose in (False, True):
            for line, _ in self.catalogue.index.best(clues + [Clue("", term)] * bool(term), [8], prose):
                held = wanted & {*map(stem, line.row + line.column + line.section + line.context)}
                if len(held) > len(wanted) * 0.6 and (
                    not term or (line.term == term and fits_term(line.unit, self._terms[term].unit))
                ):
                    return False
        return bool(clues) and not self._is_term(name)

    def _everyday(self) -> Topic:
        return self._reported(self.term(self._random.choice(EVERYDAY_TERMS)))

    def _item(self) -> Topic:
        return self._reported(self.term(self._random.choice([key for key, t in self._terms.items() if not t.metric])))

    def _metric(self) -> Topic:
        return self._reported(self.term(self._random.choice([key for key, t in self._terms.items() if t.metric])))

    def _reported(self, topic: Topic) -> Topic:
        latest = self.catalogue.latest
        whens = (latest, latest._replace(months=3 * latest.quarter))
        if not topic.line or not any(self.calculator.figure(topic.line, when) for when in whens):
            raise Unsayable
        return topic

    def _row(self) -> Topic:
        line = self._random.choice(self._rows)
        assert line.first
        report, fact = line.first
        words = (
            _plain(fact.labels.row).split()
            if self._phrasing.chance(0.5)
            else list(line.row[: self._random.randint(3, 7)])
        )
        name = " ".join(word for word in words if not re.fullmatch(r"\W*\d+\W*", word))
        if line.term and line.rank is not None and self._phrasing.chance(0.5):
            name = self._random.choice(self._terms[line.term].said)
        heading = content_words(" ".join(report.tables[fact.block].headings[-1:]))
        term = content_words(self._terms[line.term].said[0]) if line.term and line.rank is None else ()
        column = [line.column] if line.qualified else []
        qualifiers = [*column, term, *self._random.sample([line.section[-4:], heading[:4]], 2), line.context[-3:]]
        for at, qualifier in enumerate([(), *filter(None, qualifiers)][:4]):
            if extra := " ".join(word for word in qualifier[:5] if word.isalpha() and word not in name.lower()):
                name = self._phrasing.expand("<{q} {x}|{x} {q}|{x} <for|in|under|of> {q}>").format(q=extra, x=name)
            if at >= len(column) and self._singles_out(name, line) and (at or self._phrasing.chance(0.8)):
                return Topic(line.key, self._reword(name), line)
        raise Unsayable

    def _sentence(self) -> Topic:
        line = self._random.choice(self._prose)
        subject, following, nearby = (
            [word for word in part if word not in NARRATION and word.isalpha()]
            for part in (line.row, line.column, line.section)
        )
        size = self._random.randint(2, 4)
        words = self._random.choice([subject[-size:], subject[:size], subject[-5:]])
        others = [word for word in line.context if word not in NARRATION and word.isalpha() and word not in words]
        rarest = sorted(others, key=self.catalogue.index.count)[: self._random.randint(1, 2)]
        name = " ".join(words)
        for at, extra in enumerate([[], *self._random.sample([following[:3], nearby[-2:], rarest], 3)]):
            if extra:
                name = self._phrasing.expand("<{q} {x}|{x} {q}|{x} <for|in|on|from> {q}>").format(
                    q=" ".join(extra), x=name
                )
            if words and (at or self._phrasing.chance(0.7)) and self._singles_out(name, line):
                return Topic(line.key, self._reword(name), line)
        raise Unsayable

    def _singles_out(self, name: str, line: Line) -> bool:
        words = split_words(name)
        clues = [
            Clue(w, t)
            for w, t in zip(words, term_names(self.calculator.glossary).find(words), strict=True)
            if is_content(w)
        ]
        scores = dict(self.catalogue.index.best(clues, [5], line.prose))
        values = {cell[0].fact.value for cell in line.cells.values()}
        rivals = [
            score
            for other, score in scores.items()
            if values.isdisjoint(cell[0].fact.value for cell in other.cells.values()) and other.unit == line.unit
        ]
        if line.prose:
            rows = self.catalogue.index.best(clues, [1])
            rivals += [
                1.0
                for row, _ in rows
                if {stem(c.word) for c in clues} <= {*map(stem, row.row + row.column + row.section)}
            ]
        return not self._is_term(name) and scores.get(line, 0) * CLEAR_LEAD > max(rivals, default=0.5)

    def _is_term(self, name: str) -> bool:
        """Whether it is just a glossary name for which the company has a figure of its own."""
        words = tuple(word for word in split_words(name) if word not in ("total", "net", "(", ")", ","))
        for phrase in (split_words(name), words):
            keys = {
                key
                for word, key in zip(phrase, term_names(self.calculator.glossary).find(phrase), strict=True)
                if is_content(word)
            }
            if len(keys) == 1 and (key := keys.pop()):
                line = self.calculator.term_line(key)
                return bool(line.cells or self.calculator.figure(line, self.catalogue.latest))
        return False

    def _reword(self, name: str) -> str:
        """People do not quote labels: they swap a word for its like, or leave one out."""
        words = name.lower().split()
        for at, word in enumerate(words):
            alike = next((group for group in SYNONYMS if word in group), None)
            words[at] = self._random.choice(alike) if alike and self._phrasing.chance(0.25) else word
        if len(words) > 3 and self._phrasing.chance(0.25):
            del words[self._random.randrange(len(words))]
        if self._phrasing.chance(0.08):
            words.append(self._phrasing.expand("<balance|amount|expense|total|figure|line|value|outstanding|recorded>"))
        reworded = " ".join(words)
        return name if self._is_term(reworded) else reworded


def _plain(label: str) -> str:
    return " ".join(re.sub(r"\([^()]*\)|[{}<>\[\]:]", " ", label).split())
