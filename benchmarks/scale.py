"""Whether a library of 1,000 reports starts and answers as quickly as one of ten, and within 2 GB.

    python benchmarks/scale.py [REPORT.pdf] [--reports 1000] [--tour 100] [--runs 3]

Both libraries hold variations of one annual report, by default the sample: five years of filings for each made-up
company. The tour asks about that many of the reports in one process, to fill the caches. A missed target fails it.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from libraries import TIEOUT, Filing, make_library, run, sample_in

FEW = 10
MOST_RATIO, MOST_MEGABYTES = 1.5, 2000
FOLLOW_UPS = ("And the year before?", "What was the percentage change?", "What was net income?")
WARM_CONVERSATIONS = 10


def question(filing: Filing) -> str:
    return f"What was {filing.company}'s revenue in {filing.year}?"


def measure(home: Path, filing: Filing, runs: int) -> dict[str, float]:
    commands = {
        "tieout reports": ["reports"],
        "tieout ask, report chosen": ["ask", "--report", filing.name, question(filing)],
        "tieout ask, no report chosen": ["ask", question(filing)],
    }
    times = {
        name: median(run([TIEOUT, *command], home)[0].seconds for _ in range(runs))
        for name, command in commands.items()
    }
    _, printed = run([sys.executable, __file__, "--turns", json.dumps(filing)], home)
    return times | json.loads(printed.splitlines()[-1])


def warm_turns(filing: Filing) -> dict[str, float]:
    """The whole of `Conversation.ask`, saving included."""
    from tieout import Workspace

    workspace, times = Workspace(), {}
    for name, reports in (("A turn, report chosen", [filing.name]), ("A turn, no report chosen", None)):
        seconds = []
        for _ in range(WARM_CONVERSATIONS):
            conversation = workspace.start(reports)
            for text in (question(filing), *FOLLOW_UPS):
                start = time.perf_counter()
                conversation.ask(text)
                seconds.append(time.perf_counter() - start)
        times[name] = median(seconds)
    return times


def tour(filings: list[Filing]) -> int:
    """How many questions found their own report. A question on the text follows each."""
    from tieout import Workspace

    workspace, found = Workspace(), 0
    workspace.warm_up()
    for filing in filings:
        conversation = workspace.start(save=False)
        turn = conversation.ask(question(filing))
        found += turn.kind == "number" and {source.report for source in turn.sources} == {filing.name}
        conversation.ask("What are the main risks?")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path, nargs="?")
    for option, default in (("--reports", 1000), ("--tour", 100), ("--runs", 3)):
        parser.add_argument(option, type=int, default=default)
    for inner in ("--turns", "--visit"):
        parser.add_argument(inner, type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.turns:
        return print(json.dumps(warm_turns(Filing(*options.turns))))
    if options.visit:
        return print(tour([Filing(*each) for each in options.visit]))

    with tempfile.TemporaryDirectory() as scratch:
        small, large, pdf = Path(scratch, "few"), Path(scratch, "many"), options.report or sample_in(Path(scratch))
        make_library(small, pdf, FEW)
        filings = make_library(large, pdf, options.reports)
        few, many = (measure(home, filings[0], options.runs) for home in (small, large))
        print(f"{'Seconds':<30}{FEW:>8}{options.reports:>8}   ratio")
        for name in few:
            print(f"{name:<30}{few[name]:8.3f}{many[name]:8.3f}{many[name] / few[name]:8.2f}", flush=True)
        visited = filings[:: max(1, len(filings) // options.tour - 1)][: options.tour]
        usage, printed = run([sys.executable, __file__, "--visit", json.dumps(visited)], large)
    found = int(printed.splitlines()[-1])
    print(f"{found} of {len(visited)} questions found their report, in at most {usage.megabytes:,.0f} MB")
    if found < len(visited) or usage.megabytes > MOST_MEGABYTES or any(many[n] > MOST_RATIO * few[n] for n in few):
        sys.exit("A target is missed.")
    return None


if __name__ == "__main__":
    main()
