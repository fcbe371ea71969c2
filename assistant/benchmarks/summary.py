"""Scores as lines and tables of text, the same for the terminal, the app and the report of misses."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from assistant.benchmarks.convfinqa_score import Scores
from assistant.benchmarks.finchain_replay import ChainScores

GROUP_NAMES = {"hybrid_first_part": "Hybrid, first part", "hybrid_second_part": "Hybrid, second part"}


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    plotted: Sequence[float] = ()  # a percentage for each row


@dataclass(frozen=True, slots=True)
class Summary:
    headline: dict[str, str]
    tables: Sequence[Table]


def convfinqa_summary(runs: Sequence[Scores]) -> Summary:
    """Several runs on the same turns give each figure's mean and standard deviation."""
    first, steps = runs[0], [run.steps for run in runs if run.steps]
    headline = {
        "Turns": f"{first.turns:,}",
        "Execution accuracy": _figure([run.execution_accuracy for run in runs], "%"),
        "Program accuracy": _figure([run.program_accuracy for run in runs], "%"),
        "Search recall at 3": _figure([first.recall_at_3], "%"),
        "ChainEval": _figure([each.chaineval for each in steps], "%"),
        "DTWNormGate": _figure([each.dtw_norm_gate for each in steps], "%"),
        "FAC": _figure([each.fac for each in steps], "%"),
        "Missing or invalid": ", ".join(f"{r.unanswered:,}" for r in runs) * any(r.unanswered for r in runs),
    }

    def row(name: str, parts: Sequence[Scores]) -> list[str]:
        accuracies = zip(*((part.execution_accuracy, part.program_accuracy) for part in parts), strict=True)
        return [name, f"{parts[0].turns:,}", *map(_figure, accuracies)]

    columns = ("Turns", "Execution", "Program")
    groups = [row(GROUP_NAMES.get(name, _spoken(name)), [run.groups[name] for run in runs]) for name in first.groups]
    turns = {str(number + 1): [run.by_turn[number] for run in runs] for number in first.by_turn}
    plotted = [fmean(part.execution_accuracy for part in parts) for parts in turns.values()]
    by_turn = _table(("Turn", *columns), [row(*each) for each in turns.items()], plotted)
    return Summary(_filled(headline), [_table(("Kind", *columns), groups), by_turn])


def finchain_summary(scores: ChainScores) -> Summary:
    def figures(part: ChainScores, sign: str = "") -> dict[str, str]:
        percentages = {"ChainEval": part.chaineval, "DTWNormGate": part.dtw_norm_gate, "FAC": part.fac}
        return {
            "Problems": f"{part.problems:,}",
            **{name: _figure([value], sign) for name, value in percentages.items()},
            "ROUGE-2": _figure([part.rouge2], sign),
            "ROUGE-L": _figure([part.rougeL], sign),
            "BERTScore": "" if part.bertscore is None else f"{part.bertscore:.3f}",
            "Unanswered": f"{part.unanswered:,}",
        }

    tables = [
        _table((title, *figures(scores)), [[_spoken(name), *figures(part).values()] for name, part in parts.items()])
        for title, parts in (("Level", scores.by_level), ("Domain", scores.by_domain))
        if parts
    ]
    return Summary(_filled(figures(scores, "%")), tables)


def _figure(values: Sequence[float | None], sign: str = "") -> str:
    known = [value for value in values if value is not None]
    if not known:
        return ""
    return f"{fmean(known):.2f}{sign}" + (f" ± {stdev(known):.2f}" if len(known) > 1 else "")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], plotted: Sequence[float] = ()) -> Table:
    """Without its empty columns."""
    kept = [at for at in range(len(header)) if any(row[at] for row in rows)]
    return Table([header[at] for at in kept], [[row[at] for at in kept] for row in rows], plotted)


def _filled(figures: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in figures.items() if text}


def _spoken(name: str) -> str:
    return name[0].upper() + name[1:].replace("_", " ")
