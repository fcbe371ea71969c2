import pytest

from assistant.explain import answer
from assistant.expression import Earlier, Operand, Operation, Source
from demo.chart import chart_of
from demo.working import Piece, linked_steps


def dollars(value, label):
    return Operand(value, "USD", label, source=Source("report", "id", 1, (0, 0, 1, 1), str(value), label))


def links(expression):
    pieces = [piece for step in linked_steps(answer("", expression)) for piece in step]
    return [(each.text, each.source, each.earlier_turn) for each in pieces if each != Piece(each.text)]


def test_a_figure_that_begins_like_another_leads_to_its_own_source():
    total = Operation("add", (dollars(1, "Fees"), dollars(1200, "Rent")))
    assert links(total) == [("$1", 0, None), ("$1,200", 1, None)]


@pytest.mark.parametrize("operator", ["add", "series"])
def test_figures_that_read_alike_each_lead_to_their_own_source(operator):
    assert links(Operation(operator, (dollars(5, "Fees"), dollars(5, "Rent")))) == [("$5", 0, None), ("$5", 1, None)]


def test_a_result_or_a_name_that_reads_like_an_operand_is_not_linked():
    steps = linked_steps(answer("", Operation("subtract", (dollars(10, "Sales"), dollars(5, "Costs under $5 each")))))
    assert [(piece.text, piece.source) for piece in steps[0][-4:]] == [
        (" − ", None),
        ("$5", 1),
        (" = ", None),
        ("$5", None),
    ]
    assert sum(piece.source == 1 for piece in steps[0]) == 1


def test_a_formula_written_as_one_step_links_every_figure():
    costs = Operation("add", (dollars(2, "Fees"), dollars(2, "Rent")))
    margin = Operation("subtract", (dollars(9, "Sales"), costs), "Margin", definition="Margin = Sales − (Fees + Rent)")
    assert links(margin) == [("$9", 0, None), ("$2", 1, None), ("$2", 2, None)]


def test_an_outflow_is_linked_with_or_without_its_sign():
    spent = dollars(-3, "Spending")
    assert links(Operation("add", (dollars(10, "Cash"), spent)))[1] == ("-$3", 1, None)
    assert links(Operation("subtract", (dollars(10, "Cash"), Operation("abs", (spent,)))))[1] == ("$3", 1, None)


def test_the_winner_of_a_choice_is_linked():
    found = links(Operation("largest", (dollars(1, "Fees"), dollars(2, "Rent"))))
    assert set(found) == {("$1", 0, None), ("$2", 1, None)}


def test_a_calculated_earlier_result_leads_to_its_turn():
    profit = Earlier(1, Operation("subtract", (dollars(10, "Sales"), dollars(4, "Costs"))))
    found = links(Operation("divide", (profit, dollars(50, "Assets"))))
    assert found == [("Result of question 2", None, 1), ("$6", None, 1), ("$50", 2, None)]


def test_a_comparison_of_zeros_has_empty_bars_and_a_lookup_has_none():
    comparison = answer("", Operation("greater", (dollars(0, "Fees"), dollars(0, "Rent"))))
    assert [(bar.label, bar.length) for bar in chart_of(comparison)] == [("Fees", 0), ("Rent", 0)]
    assert chart_of(answer("", dollars(1, "Fees"))) == []
