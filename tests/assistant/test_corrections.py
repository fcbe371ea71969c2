from dataclasses import replace

import pytest

from assistant.corrections import edit_formula, swap_operand
from assistant.explain import answer
from assistant.expression import Earlier
from assistant.turn import Presentation, Turn
from index.errors import TieoutError
from tests.assistant.made_up import CAPEX, OLD_SALES, SALES, SHARES, fact, op

RECAST = fact("Net sales, recast", "30,000", 2017)
CHANGE = op("subtract", SALES, Earlier(0, OLD_SALES))
TURNS = [
    replace(answer("sales in 2017?", OLD_SALES), runners_up=(RECAST,)),
    answer("the change?", CHANGE, Presentation(1e9)),
    answer("in percent?", op("divide", Earlier(1, CHANGE), Earlier(0, OLD_SALES))),
    answer("sales in 2017, again?", OLD_SALES),
    Turn("why?", "why?", "passage", "Demand rose."),
]


def test_a_swap_recomputes_the_turns_that_used_it_and_says_so():
    turns = swap_operand(TURNS, 0, OLD_SALES, RECAST)
    assert [turn.text for turn in turns[:3]] == ["$30,000m", "$2.765bn", "9.2%"]
    assert turns[0].notices == (
        "Corrected: Net sales, recast FY2017 ($30,000m) replaces Net sales FY2017 ($31,657m). The answer was $31,657m.",
    )
    assert turns[2].notices == ("Recomputed: question 1 was corrected. The answer was 3.5%.",)
    assert turns[2].sources == (SALES.source, RECAST.source)
    assert turns[3:] == TURNS[3:]


def test_a_swap_can_be_undone():
    turns = swap_operand(TURNS, 0, OLD_SALES, RECAST)
    turns = swap_operand(turns, 0, RECAST, turns[0].runners_up[0])
    assert [turn.value for turn in turns] == [turn.value for turn in TURNS]


def test_swapping_a_figure_behind_an_earlier_result_corrects_it_where_it_came_from():
    turns = swap_operand(TURNS, 2, OLD_SALES.source, RECAST)
    assert [turn.text for turn in turns[:4]] == ["$30,000m", "$2.765bn", "9.2%", "$31,657m"]
    assert all(len(turn.notices) == 1 for turn in turns[:3])


def test_a_swap_reaches_a_turn_that_used_one_figure_of_a_series():
    turns = [answer("trend?", op("series", OLD_SALES, SALES)), answer("change?", CHANGE)]
    assert swap_operand(turns, 0, OLD_SALES, RECAST)[1].text == "$2,765m"


def test_a_swapped_outflow_loses_the_old_name():
    turns = [answer("capex?", op("abs", CAPEX, label="Capex"))]
    assert swap_operand(turns, 0, CAPEX, fact("Acquisitions", "(13)"))[0].resolved == "Acquisitions FY2018"


def test_a_later_turn_that_loses_its_result_explains_why():
    turns = swap_operand(TURNS, 0, OLD_SALES, fact("Net sales", "0", 2017))
    assert turns[2].kind == "not_found"
    assert "division by zero" in turns[2].text


def test_an_edited_formula_keeps_the_sources_and_links_of_what_it_still_uses():
    turns = edit_formula(TURNS, 1, "subtract(32765000000.0, 31657000000), multiply(#0, 50%)")
    assert (turns[1].value, turns[1].sources) == (554e6, (SALES.source, OLD_SALES.source))
    assert turns[2].value == pytest.approx(554 / 31657)
    assert swap_operand(turns, 0, OLD_SALES, RECAST)[1].value == 1382.5e6


def test_an_unchanged_formula_changes_nothing():
    turns = [*TURNS, answer("?", op("series", OLD_SALES, SALES)), answer("?", op("largest", OLD_SALES, SALES))]
    for number in (0, 1, 2, 5, 6):
        assert edit_formula(turns, number, turns[number].program) == turns


def test_an_edited_choice_is_still_a_choice():
    turns = [answer("?", op("largest", OLD_SALES, SALES))]
    assert edit_formula(turns, 0, turns[0].program.replace("max", "min"))[0].value == "FY2017"


@pytest.mark.parametrize(
    ("correct", "reason"),
    [
        (lambda: edit_formula(TURNS, 1, "divide(5, 0)"), "division by zero"),
        (lambda: edit_formula(TURNS, 1, "5 +"), "comma"),
        (lambda: edit_formula(TURNS, 4, "5"), "no calculation"),
        (lambda: edit_formula(TURNS, 9, "5"), "no question 10"),
        (lambda: swap_operand(TURNS, 1, CAPEX, RECAST), "does not use"),
        (lambda: swap_operand(TURNS, 1, SALES, SHARES), "makes no sense"),
    ],
)
def test_a_correction_that_cannot_stand_is_refused(correct, reason):
    with pytest.raises(TieoutError, match=reason):
        correct()
