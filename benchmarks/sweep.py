"""Times each command and each Python call, on a small input and on a large one.

    python benchmarks/sweep.py LARGE.pdf [--reports 1000] [--only commands|python] [--convfinqa FILE] [--finchain PATH]

Small is the eight-page sample, alone in its library, with a conversation of 3 turns. Large is your annual report, in a
library of variations of the sample, with a conversation of 60 turns. Commands are whole processes; Python calls run
with the models loaded. `benchmarks/app.py` times `serve`, and `train` and `fetch` print their own progress.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from libraries import TIEOUT, make_library, run, sample_in

import tieout

QUESTIONS = ("What was revenue?", "And the year before?", "What was the percentage change?")
MORE_QUESTIONS = ("What was net income?", "As a percentage of revenue?", "What was free cash flow?")
ON_THE_TEXT = "What are the main risks?"
METRICS = ("revenue", "operating margin", "free cash flow", "return on equity")
LONG_CONVERSATION, COMPARED_COMPANIES = 60, 20
Timings = Iterator[tuple[str, float]]


class Case(NamedTuple):
    home: Path
    pdf: Path
    questions: list[str]
    companies: list[str]  # to compare; with none, the report's own
    convfinqa: Path
    finchain: Path | None


def commands(case: Case) -> Timings:
    home, pdf, chosen = case.home, case.pdf, ["--report", case.pdf.name]
    listed, predictions = home / "questions.txt", home / "predictions.json"
    listed.write_text("\n".join(case.questions), "utf-8")
    compared = [part for company in case.companies for part in ("--company", company)] or chosen
    lines: dict[str, list[object]] = {
        "--help": [],
        "add": [pdf],
        "add, already stored": [pdf],
        "reports": [],
        "ask, one question": [*chosen, QUESTIONS[0]],
        "ask, on the text": [*chosen, ON_THE_TEXT],
        "ask, a conversation": [*chosen, "--save", *case.questions],
        "chat, resumed for one question": ["--resume", 1],
        "batch, to a workbook": [listed, *chosen, "--export", home / "batch.xlsx"],
        "compare": [*METRICS, *compared, "--export", home / "compared.xlsx"],
        "overview": [pdf.name],
        "conversations": [],
        "conversations, one shown": [1],
        "export": [1, home / "conversation.xlsx"],
        "define": ["net cash = cash - total debt"],
        "facts": [pdf],
        "facts, as a picture": [pdf, "--page", 1, "--picture", home / "page.png"],
        "check": [pdf],
        "tables": [pdf, "--out", home / "tables.xlsx"],
        "simulate": [pdf, "--count", 10],
        "replay convfinqa": [case.convfinqa, "--predictions", predictions],
        "score convfinqa": [case.convfinqa, predictions],
        "logins list": [],
        "reread": [pdf.name],
        "rename": [pdf.name, "renamed"],
        "remove": ["renamed"],
    }
    if case.finchain:
        lines["replay finchain"] = [case.finchain, "--predictions", predictions]
        lines["score finchain"] = [case.finchain, predictions]
    for name, arguments in lines.items():
        usage, _ = run([TIEOUT, *name.partition(",")[0].split(), *arguments], home, typed=QUESTIONS[0])
        yield f"tieout {name}", usage.seconds


def python_calls(case: Case) -> Timings:
    workspace, pdf, name = tieout.Workspace(case.home), case.pdf, case.pdf.name
    workspace.warm_up()
    talk, listed = workspace.start([]), case.home / "questions.txt"
    listed.write_text("\n".join(case.questions), "utf-8")

    def swap() -> None:
        turn = talk.turns[0]
        talk.swap_operand(0, turn.sources[0], talk.turns[1].expression)

    calls: dict[str, Callable[[], object]] = {
        "Workspace()": lambda: tieout.Workspace(case.home),
        "read_report": lambda: tieout.read_report(pdf),
        "add": lambda: workspace.add(pdf),
        "reports": workspace.reports,
        "entry": lambda: workspace.entry(name),
        "report": lambda: workspace.report(name),
        "page_image, the first": lambda: workspace.page_image(name, 1),
        "page_image": lambda: workspace.page_image(name, 4),
        "operand_at": lambda: workspace.operand_at(name, 4, 400, 200),
        "overview": lambda: workspace.overview(name),
        "suggestions, whole library": workspace.suggestions,
        "start, every report chosen": lambda: workspace.start(workspace.reports()),
        "cover": lambda: talk.cover([name]),
        "ask, the whole conversation": lambda: [talk.ask(question) for question in case.questions],
        "ask, one more question": lambda: talk.ask(QUESTIONS[0]),
        "Conversation.suggestions": talk.suggestions,
        "ask, on the text": lambda: talk.ask(ON_THE_TEXT),
        "turns": lambda: talk.turns,
        "swap_operand": swap,
        "edit_formula": lambda: talk.edit_formula(0, f"{talk.turns[0].value:.0f}"),
        **{f"export {end}": lambda end=end: talk.export(case.home / f"talk{end}") for end in (".xlsx", ".md", ".html")},
        "conversations": workspace.conversations,
        "Conversation.rename": lambda: talk.rename("Renamed"),
        "Conversation.delete": talk.delete,
        "batch, export_batch": lambda: tieout.export_batch(
            tieout.batch(listed, workspace=workspace, about=name), case.home / "batch.xlsx"
        ),
        "compare": lambda: workspace.compare(METRICS, None if case.companies else name, companies=case.companies),
        "define": lambda: workspace.define("net cash = cash - total debt"),
        "correct_profile": lambda: workspace.correct_profile(name, company="Corrected"),
        "reread": lambda: workspace.reread(name),
        "rename_report": lambda: workspace.rename_report(name, "renamed"),
        "remove_report": lambda: workspace.remove_report("renamed"),
    }
    for label, call in calls.items():
        start = time.perf_counter()
        call()
        yield label, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path)
    parser.add_argument("--reports", type=int, default=1000)
    parser.add_argument("--only", choices=["commands", "python"])
    parser.add_argument("--convfinqa", type=Path, help="a large file to replay")
    parser.add_argument("--finchain", type=Path, help="problems to replay, in the large case")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, records = Path(scratch), Path(str(files("demo.sample") / "replay.json"))
        sample, long = sample_in(folder), list(islice(cycle((*QUESTIONS, *MORE_QUESTIONS)), LONG_CONVERSATION))
        (folder / "small").mkdir()
        companies = list(
            dict.fromkeys(each.company for each in make_library(folder / "large", sample, options.reports))
        )
        small = Case(folder / "small", sample, list(QUESTIONS), [], records, None)
        large = Case(
            folder / "large",
            options.report,
            long,
            companies[:COMPARED_COMPANIES],
            options.convfinqa or records,
            options.finchain,
        )
        print(f"{'Seconds':<42}{'small':>8}{'large':>8}")
        for kind, timings in (("commands", commands), ("python", python_calls)):
            if options.only in (None, kind):
                few = dict(timings(small))
                for name, seconds in timings(large):
                    print(f"{name:<42}{f'{few[name]:.3f}' if name in few else '':>8}{seconds:8.3f}", flush=True)


if __name__ == "__main__":
    main()
