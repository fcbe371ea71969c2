"""Reading order: a page cut into its text columns, side-by-side tables and facing pages."""

from collections import Counter

from index.pdf.lines import Line, Phrase, amounts_of, group_lines

FEWEST_LINES = 3  # on each side of a gutter, to tell it from a chance alignment
EDGE_POINTS = 3.0  # how far a column's lines may start from its edge
NARROWEST_SIDE = 0.16  # of the width; a narrower side is a column of a table
PROSE_WORDS = 5
PROSE_SHARE = 0.4  # of the lines beside a gutter, where further columns lie beyond them
WIDE_TABLE_ROWS = 3  # rows in a run that go across a gutter; fewer are unlabelled totals beside prose


def split_regions(lines: list[Line]) -> list[list[Line]]:
    """In reading order, each with no gutter left in it."""
    if len(lines) < FEWEST_LINES:
        return [lines] if lines else []
    cuts = [cut for edge in _column_edges(lines) for cut in _cuts_at(lines, edge)]
    if not cuts:
        return [lines]
    start, end, gutter = max(cuts, key=lambda cut: (cut[1] - cut[0], -cut[2]))
    words = [word for line in lines[start:end] for word in line.words]
    left = group_lines([word for word in words if word.left < gutter])
    right = group_lines([word for word in words if word.left >= gutter])
    return [region for part in (lines[:start], left, right, lines[end:]) for region in split_regions(part)]


def _is_wordy(phrase: Phrase) -> bool:
    return not phrase.figure and len(phrase.text) > 5


def _column_edges(lines: list[Line]) -> list[float]:
    """Where many phrases of text start, well away from both margins."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    margin = NARROWEST_SIDE * (right - left)
    starts = Counter(
        round(phrase.left)
        for line in lines
        for phrase in line.phrases
        if left + margin < phrase.left < right - margin and _is_wordy(phrase)
    )
    edges: list[float] = []
    for start in sorted(starts):
        if starts[start] + starts[start + 1] >= FEWEST_LINES and not (edges and start - edges[-1] <= EDGE_POINTS):
            edges.append(start)
    return edges


def _cuts_at(lines: list[Line], edge: float) -> list[tuple[int, int, float]]:
    """The runs of lines that a gutter left of this edge divides."""
    gutter = edge - EDGE_POINTS
    sides = [
        ([p for p in line.phrases if p.left < gutter], [p for p in line.phrases if p.left >= gutter]) for line in lines
    ]
    crossing = [bool(left) and left[-1].right > gutter for left, _ in sides]
    labelled = [bool(right) and _is_wordy(right[0]) and right[0].left < edge + 3 * line.size
                for line, (_, right) in zip(lines, sides, strict=True)]  # fmt: skip
    _mark_wide_tables(lines, sides, labelled, crossing)
    cuts = []
    start = 0
    for end in [*(at for at, crosses in enumerate(crossing) if crosses), len(lines)]:
        if sum(labelled[start:end]) >= FEWEST_LINES:
            lefts, rights = ([side[n] for side in sides[start:end] if side[n]] for n in (0, 1))
            if _stands_alone(lefts, beside=-1) and _stands_alone(rights, beside=0):
                cuts.append((start, end, gutter))
        start = end + 1
    return cuts


def _mark_wide_tables(
    lines: list[Line], sides: list[tuple[list[Phrase], list[Phrase]]], labelled: list[bool], crossing: list[bool]
) -> None:
    """A table may have its labels on one side of a gutter and its figures on the other. It ends the columns."""
    start = 0
    for end in [*(at for at, is_labelled in enumerate(labelled) if is_labelled), len(lines)]:
        rows = [at for at in range(start, end) if all(sides[at]) and sides[at][1][0].figure and amounts_of(lines[at])]
        if len(rows) >= WIDE_TABLE_ROWS:
            top = next(at for at in range(start, end) if sides[at][1])
            crossing[top : rows[-1] + 1] = [True] * (rows[-1] + 1 - top)
        start = end + 1


def _stands_alone(side: list[list[Phrase]], beside: int) -> bool:
    """Whether one side of a gutter is prose, or a table with its own labels. `beside` picks the phrase next to it."""
    if len(side) < FEWEST_LINES:
        return False
    width = max(line[-1].right for line in side) - min(line[0].left for line in side)
    wordy = [line[beside] for line in side if len(line[beside].words) >= PROSE_WORDS and not line[-1].figure]
    filling = [phrase for phrase in wordy if phrase.right - phrase.left > 0.7 * width]
    if _run_on(filling) >= 2 and len(filling) >= FEWEST_LINES:
        return True
    if _run_on(wordy) >= 2 * FEWEST_LINES and len(wordy) > PROSE_SHARE * len(side):
        return True
    rows = [line for line in side if line[-1].figure]
    labels = [line[0].text for line in rows if _is_wordy(line[0]) and not line[0].text[0].isdigit()]
    if len(labels) >= 2 and filling and len(side) < 4 * FEWEST_LINES:  # a short table under its introduction
        return True
    return len(set(labels)) > max(FEWEST_LINES, 0.45 * len(labels)) and len(labels) > 0.3 * len(rows)


def _run_on(phrases: list[Phrase]) -> int:
    """How many different lines start in mid-sentence."""
    return len({phrase.text for phrase in phrases if phrase.text[0].islower()})
