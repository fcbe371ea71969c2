"""The right of the screen: a page with its highlight, and the means to put another figure in an answer."""

import base64
import io
from dataclasses import dataclass, replace
from functools import lru_cache

from assistant.explain import describe, figure_text
from assistant.expression import Operand, fact_operand, operands
from assistant.workspace import Workspace
from demo.finding import find
from demo.panels import render
from demo.view import Spot, View, showing, turns_in
from index.errors import TieoutError
from index.report import Box, Report

SCALE = 2  # pixels per point: sharp on a dense screen, and when zoomed in
JPEG_QUALITY = 85  # print stays clean, and it is encoded several times faster than PNG
PICTURES_KEPT = 32
RUNNERS_UP_SHOWN = 4
HITS_SHOWN = 60
REMOVED = "That report is no longer in the library. Add the same file again to see its pages."
MARGIN = 14  # points left in sight beside the print
LEAST_IN_SIGHT = 470  # points across the panel; any closer and print is larger than the app's own text


@dataclass(frozen=True, slots=True)
class Picture:
    url: str
    width: float  # in points
    height: float


class PageArea:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._picture = lru_cache(PICTURES_KEPT)(self._draw)
        self.actions = (
            self.use_runner_up,
            self.use_highlighted,
            self.show_source,
            self.show_spot,
            self.turn_to,
            self.find_words,
        )

    def html(self, view: View) -> str:
        spot = view.spot
        entry = next((each for each in self._workspace.reports() if spot and each.id == spot.report), None)
        if spot is None or entry is None:
            return render("no_page", reason=REMOVED if spot else "")
        try:
            report, picture = self._workspace.report(entry), self._picture(entry.id, spot.page)
        except TieoutError as error:
            return render("no_page", reason=str(error))
        cells = [fact_operand(report, fact) for fact in report.facts if fact.location.page == spot.page]
        chosen, runners_up = self._chosen(view)
        return render(
            "page",
            view=view,
            entry=entry,
            picture=picture,
            in_sight=_in_sight(report, spot, picture.width),
            cells=cells,
            hits=find(report, view.finding),
            hits_shown=HITS_SHOWN,
            highlighted=next((cell for cell in cells if cell.source and cell.source.bbox == spot.bbox), None),
            chosen=chosen,
            runners_up=runners_up,
            describe=describe,
            figure_text=figure_text,
        )

    def show_source(self, view: View, turn: int, source: int) -> View:
        return showing(view, turns_in(self._workspace, view), turn, source)

    def show_spot(self, view: View, report: str, page: int, bbox: Box) -> View:
        return replace(view, spot=Spot(report, page, bbox))

    def turn_to(self, view: View, report: str, page: int) -> View:
        return replace(view, spot=Spot(report, min(max(page, 1), self._workspace.entry(report).pages)))

    def find_words(self, view: View, words: str) -> View:
        return replace(view, finding=words.strip())

    def use_runner_up(self, view: View, number: int) -> View:
        runners_up = self._chosen(view)[1]
        return self._swap(view, runners_up[number] if 0 <= number < len(runners_up) else None)

    def use_highlighted(self, view: View) -> View:
        return self._swap(view, highlighted_figure(self._workspace, view))

    def _swap(self, view: View, new: Operand | None) -> View:
        old = self._chosen(view)[0]
        if old is None or new is None or view.choice is None or view.conversation is None:
            raise TieoutError("That figure is no longer on offer; click the one to replace again.")
        turn = view.choice.turn
        turns = self._workspace.conversation(view.conversation).swap_operand(turn, old, new)
        sources = turns[turn].sources
        return showing(view, turns, turn, sources.index(new.source) if new.source in sources else 0)

    def _chosen(self, view: View) -> tuple[Operand | None, list[Operand]]:
        """The operand being checked, and the likeliest others."""
        turns = turns_in(self._workspace, view)
        if view.choice is None or view.choice.turn >= len(turns):
            return None, []
        turn = turns[view.choice.turn]
        if turn.expression is None or view.choice.source >= len(turn.sources):
            return None, []
        source = turn.sources[view.choice.source]
        chosen = next((each for each in operands(turn.expression) if each.source == source), None)
        return chosen, [each for each in turn.runners_up if each.source != source][:RUNNERS_UP_SHOWN]

    def _draw(self, report: str, page: int) -> Picture:
        """The image travels with its highlight, so the two are never seen apart."""
        image, jpeg = self._workspace.page_image(report, page, SCALE), io.BytesIO()
        image.convert("RGB").save(jpeg, "JPEG", quality=JPEG_QUALITY)
        url = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
        return Picture(url, image.width / SCALE, image.height / SCALE)


def highlighted_figure(workspace: Workspace, view: View) -> Operand | None:
    spot = view.spot
    return workspace.operand_at(spot.report, spot.page, *_middle(spot.bbox)) if spot and spot.bbox else None


def _in_sight(report: Report, spot: Spot, width: float) -> tuple[float, float]:
    """The left edge and the width, in points, of the part of the page that fills the panel.

    It is as wide as the widest table or paragraph, which keeps small print legible on a page of two columns or with
    wide margins, and it is centred on the one that holds the highlight.
    """
    places = [table.location for table in report.tables] + [passage.location for passage in report.passages]
    boxes = [place.bbox for place in places if place.page == spot.page]
    if not boxes:
        return 0, width
    span = min(width, max(LEAST_IN_SIGHT, max(right - left for left, _, right, _ in boxes) + 2 * MARGIN))
    around = [box for box in boxes if spot.bbox and _holds(box, spot.bbox)]
    left, right = min(box[0] for box in boxes), max(box[2] for box in boxes)
    if right - left > span:
        left, right = (around[0][0], around[0][2]) if around else (left - MARGIN, left - MARGIN + span)
    return (left + right - span) / 2, span


def _holds(outer: Box, inner: Box) -> bool:
    x, y = _middle(inner)
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def _middle(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
