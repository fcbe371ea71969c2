from demo.sample import figures, write_sample
from demo.sample.figures import total


def test_the_sample_has_the_same_bytes_every_time(tmp_path):
    assert write_sample(tmp_path / "a.pdf").read_bytes() == write_sample(tmp_path / "b.pdf").read_bytes()


def test_the_balance_sheet_balances():
    assets = total(*figures.CURRENT_ASSETS.values(), *figures.LONG_TERM_ASSETS.values())
    assert assets == total(figures.LIABILITIES, *figures.EQUITY.values())


def test_each_year_opens_with_the_cash_that_the_last_one_closed_with():
    assert figures.OPENING_CASH[:-1] == figures.CLOSING_CASH[1:]


def test_the_notes_add_up_to_the_income_statement():
    assert total(*figures.SEGMENT_SALES.values()) == total(*figures.REGION_SALES.values()) == figures.NET_SALES
    assert total(*figures.SEGMENT_INCOME.values()) == figures.OPERATING_INCOME
    year = [figures.NET_SALES, figures.GROSS_PROFIT, figures.OPERATING_INCOME, figures.NET_INCOME]
    assert [sum(quarters) for quarters in figures.QUARTERS.values()] == [line[0] for line in year]
