"""The share of printed totals that add up: a measure of the reader that needs no labels.

    python benchmarks/footing.py REPORT.pdf... [--password P]

A wrong sign, column, scale or lost row breaks a total, so the reports at the top of the list are where to look.
"""

import argparse
import sys
from pathlib import Path

from index.errors import TieoutError
from index.meaning.tie_out import totals
from index.read import read_report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reports", type=Path, nargs="+")
    parser.add_argument("--password")
    options = parser.parse_args()
    counts = []
    for path in options.reports:
        try:
            checked = totals(read_report(path, options.password).facts)
        except TieoutError as error:
            print(error, file=sys.stderr)
            continue
        if checked:
            footing, quoted = sum(total.foots for total in checked), sum(total.quoted for total in checked)
            counts.append((len(checked), footing, quoted, path.name))
    if not counts:
        sys.exit("None of these reports has a total to check.")
    counts.sort(key=lambda count: (count[1] + count[2]) / count[0])
    everything = (*(sum(count[field] for count in counts) for field in range(3)), "all")
    print(f"{'totals':>7} {'foot':>7} {'or foot elsewhere':>18}")
    for checked_count, footing, quoted, name in (*counts, everything):
        print(f"{checked_count:>7} {footing / checked_count:>7.1%} {(footing + quoted) / checked_count:>18.1%}  {name}")


if __name__ == "__main__":
    main()
