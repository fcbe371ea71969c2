"""Draws conversations, with the real search supplying each turn's candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from assistant.candidates.filing import FilingCandidates, meaning_of_figure, stated_meaning
from assistant.candidates.situation import Situation
from assistant.catalogue.companies import Companies
from assistant.focus import Figure, subjects
from assistant.glossary import load_glossary
from assistant.moves import Action, Plan
from assistant.outcomes import outcome, periods_left_out
from assistant.training.simulator.chains import chain
from assistant.training.simulator.follow_ups import FOLLOW_UPS
from assistant.training.simulator.on_results import ON_RESULTS
from assistant.training.simulator.openings import OPENINGS
from assistant.training.simulator.phrasing import Dice, Phrasing, Unsayable
from assistant.training.simulator.scene import Draft, Move, Scene, Tree
from assistant.training.simulator.side_by_side import SIDE_BY_SIDE
from assistant.training.simulator.topics import Topics
from assistant.turn import Turn
from index.errors import TieoutError
from index.report import Report
from index.search import Search

TURNS = (3, 4, 5, 5, 6, 6)
FOLLOW_UP_SHARE = 0.62  # of the turns after the first
CHAIN_SHARE = 0.07  # of conversations: the ConvFinQA paper's Type I and Type II, in equal parts
TWO_COMPANIES_SHARE, TWO_FILINGS_SHARE = 0.2, 0.08
TALKS_PER_SETTING = 40  # one choice of reports serves several conversations, as cataloguing them takes a while
TRIES = 40
# How often a second figure is asked for in order to set it against the first.
PAIRING_SHARES = {"follow_up.other_company": 0.6, "follow_up.other_segment": 0.4, "follow_up.variant": 0.3}
LEANING, STANDING_ALONE = FOLLOW_UPS + ON_RESULTS, OPENINGS + SIDE_BY_SIDE


@dataclass(frozen=True, slots=True)
class Talk:
    kind: str  # "free", "type I" or "type II"
    companies: Companies
    turns: tuple[Turn, ...]
    lessons: tuple[tuple[Situation, Plan], ...]
    intents: tuple[str, ...]


def simulate(
    reports: Sequence[Report], search: Search, count: int, seed: int = 0, held_out: bool | None = None
) -> Iterator[Talk]:
    """`held_out` chooses among the wordings, as in `Phrasing`."""
    random, glossary = Dice(seed), load_glossary()
    phrasing, library = Phrasing(random, held_out), Companies(reports, glossary)
    filings = {name: kept for name, own in library.reports.items() if (kept := [r for r in own if has_statements(r)])}
    if not filings:
        raise TieoutError("None of the reports has financial statements; give annual or quarterly reports.")
    everyone = [Topics(Companies(own[:1], glossary).calculator(name), phrasing) for name, own in filings.items()]
    made = 0
    while made < count:
        companies = Companies(_setting(filings, random), glossary)
        casts = [Topics(companies.calculator(name), phrasing) for name in companies.reports]
        strangers = [topics for topics in everyone if topics.catalogue.company not in companies.reports]
        candidates = FilingCandidates(companies, search)
        for _ in range(min(TALKS_PER_SETTING, count - made)):
            yield _talk(Scene(companies, random.sample(casts, len(casts)), strangers, phrasing), candidates)
            made += 1


def has_statements(report: Report) -> bool:
    return bool(report.profile.period) and any(table.statement for table in report.tables)


def _setting(filings: dict[str, list[Report]], random: Random) -> list[Report]:
    first, *others = random.sample(list(filings.values()), len(filings))
    chosen, draw = random.choice(first), random.random()
    period, currency = chosen.profile.period, chosen.profile.currency
    peers = [
        report
        for own in others
        for report in own
        if period and report.profile.period and report.profile.currency == currency
        and abs(report.profile.period.year - period.year) < 2 and report.profile.period.quarter == period.quarter
    ]  # fmt: skip
    if draw < TWO_COMPANIES_SHARE and peers:
        return [chosen, peers[0]]
    return random.sample(first, 2) if draw > 1 - TWO_FILINGS_SHARE and len(first) > 1 else [chosen]


def _talk(scene: Scene, candidates: FilingCandidates) -> Talk:
    random, kind = scene.phrasing.random, "free"
    lessons: list[tuple[Situation, Plan]] = []
    if len(scene.casts) == 1 and random.random() < CHAIN_SHARE:
        kind = random.choice(["type I", "type II"])
        for draft in chain(scene, joined=kind == "type II"):
            if not _play(draft, scene, candidates, lessons):
                break
    for _ in range(0 if lessons else random.choice(TURNS)):
        kind = "free"
        kinds = LEANING if scene.turns and random.random() < FOLLOW_UP_SHARE else STANDING_ALONE
        pairs_up = scene.turns and random.random() < PAIRING_SHARES.get(scene.drafts[-1].intent, 0)
        for attempt in range(TRIES):
            ways, weights = zip(*(ON_RESULTS if pairs_up and attempt < TRIES // 2 else kinds), strict=True)
            try:
                draft = random.choices(ways, weights)[0](scene)
            except Unsayable:
                continue
            if _play(draft, scene, candidates, lessons):
                break
    return Talk(
        kind, scene.companies, tuple(scene.turns), tuple(lessons), tuple(draft.intent for draft in scene.drafts)
    )


def _play(draft: Draft, scene: Scene, candidates: FilingCandidates, lessons: list[tuple[Situation, Plan]]) -> bool:
    """Adds the turn, unless search fails to offer what it needs or the result makes no sense."""
    names = candidates.in_question(draft.text, scene.turns)
    if not names:
        return False
    situation = candidates.situation([*(turn.question for turn in scene.turns), draft.text], scene.turns, names)
    actions = list(_actions(draft.tree, scene, situation))
    plan = tuple(action for action in actions if action is not None)
    turn = outcome(draft.text, plan, situation, scene.companies, scene.turns) if len(plan) == len(actions) else None
    if turn is None or (turn.expression and turn.value is None) or periods_left_out(turn, situation, scene.companies):
        return False
    lessons.append((situation, plan))
    scene.turns.append(replace(turn, confidence=1.0))
    # After "which segment was largest?" the talk is of the winner.
    won = turn.kind == "choice" and turn.move not in ("larger", "smaller")
    scene.drafts.append(replace(draft, tree=subjects(turn)[0]) if won and len(subjects(turn)) == 1 else draft)
    about = [figure.line for figure in subjects(turn)][:1]
    scene.casts = sorted(
        scene.casts, key=lambda cast: not any(line.startswith(cast.catalogue.company) for line in about)
    )
    return True


def _actions(tree: Tree, scene: Scene, situation: Situation) -> Iterator[Action | None]:
    if isinstance(tree, Move):
        yield tree.name
        for argument in tree.arguments:
            yield from _actions(argument, scene, situation)
        return
    meaning = meaning_of_figure(scene.figure(*tree), tree) if isinstance(tree, Figure) else stated_meaning(tree)
    same = [(at, each) for at, each in enumerate(situation.candidates) if each.meaning == meaning]
    own_line = [at for at, each in same if isinstance(tree, Figure) and each.line == tree.line]
    yield next(iter(own_line or [at for at, _ in same]), None)
