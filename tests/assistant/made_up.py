"""Operands of a made-up company, for tests that need no report."""

from assistant.expression import Operand, Operation, Source
from index.report import Period


def fact(label, printed, year=2018, unit="USD", scale=1e6, report="annual.pdf"):
    figure = float(printed.strip("()%").replace(",", "")) * (-1 if "(" in printed else 1)
    source = Source(report, report, 1, (year, len(label), year + 1, len(label) + 1), printed, label, str(year))
    return Operand(figure * scale, unit, label, Period(year, year), source=source, scale=scale)


def op(operator, *arguments, **named):
    return Operation(operator, arguments, **named)


def const(value):
    return Operand(value, constant=True)


SALES, OLD_SALES = fact("Net sales", "32,765"), fact("Net sales", "31,657", 2017)
CAPEX = fact("Capital expenditure", "(1,577)")
SHARES = fact("Diluted shares", "602.0", unit="shares")
EPS = fact("Diluted EPS", "8.90", unit="USD/share", scale=1)
MARGIN = fact("Margin", "22.05%", unit="ratio", scale=0.01)
OLD_MARGIN = fact("Margin", "20.8%", 2017, unit="ratio", scale=0.01)
EUROS = fact("Revenue", "900", unit="EUR")
STAFF = fact("Employees", "93,516", unit="number", scale=1)
CHANGE = op("subtract", SALES, OLD_SALES)
