"""A fictional company's accounts, in millions of dollars, latest period first. Totals are computed, so they foot."""

Figures = tuple[float, ...]
Lines = dict[str, Figures]

COMPANY = "Larkspur Ridge Instruments, Inc."
YEARS = ("2025", "2024", "2023")


def total(*rows: Figures) -> Figures:
    return tuple(sum(column) for column in zip(*rows, strict=True))


def less(row: Figures, deduction: Figures) -> Figures:
    return tuple(amount - taken for amount, taken in zip(row, deduction, strict=True))


def per(row: Figures, divisor: Figures) -> Figures:
    return tuple(amount / count for amount, count in zip(row, divisor, strict=True))


SALES: Lines = {"Products": (3912, 3540, 3296), "Services": (908, 802, 714)}
NET_SALES = total(*SALES.values())
COST_OF_SALES = (2747, 2518, 2366)
GROSS_PROFIT = less(NET_SALES, COST_OF_SALES)
EXPENSES: Lines = {
    "Research and development": (386, 352, 329),
    "Selling, general and administrative": (868, 803, 762),
    "Restructuring charges": (24, 0, 41),
}
OPERATING_INCOME = less(GROSS_PROFIT, total(*EXPENSES.values()))
NON_OPERATING: Lines = {"Interest expense": (-58, -64, -61), "Other income (expense), net": (13, 9, -7)}
PRETAX_INCOME = total(OPERATING_INCOME, *NON_OPERATING.values())
INCOME_TAXES = (165, 132, 98)
NET_INCOME = less(PRETAX_INCOME, INCOME_TAXES)
SHARES: Lines = {"Basic": (148.2, 150.6, 152.1), "Diluted": (150.0, 152.3, 153.4)}
DIVIDENDS_PER_SHARE = (0.96, 0.88, 0.80)

ADJUSTMENTS: Lines = {
    "Depreciation and amortization": (196, 181, 172),
    "Stock-based compensation": (54, 48, 43),
    "Deferred income taxes": (-12, 7, -15),
}
WORKING_CAPITAL: Lines = {
    "Accounts receivable": (-71, -44, -29),
    "Inventories": (-38, -52, 18),
    "Accounts payable": (33, 27, -21),
    "Accrued liabilities and other": (19, 14, 11),
}
OPERATING_CASH = total(NET_INCOME, *ADJUSTMENTS.values(), *WORKING_CAPITAL.values())
INVESTING: Lines = {
    "Purchases of property, plant and equipment": (-243, -208, -187),
    "Acquisitions, net of cash acquired": (-165, 0, -92),
    "Proceeds from sales of assets": (9, 14, 5),
}
FINANCING: Lines = {
    "Proceeds from long-term debt": (150, 0, 200),
    "Repayments of long-term debt": (-175, -120, -150),
    "Repurchases of common stock": (-210, -140, -75),
    "Dividends paid": (-142, -133, -122),
}
CASH_CHANGE = total(OPERATING_CASH, *INVESTING.values(), *FINANCING.values())
OPENING_CASH = (612, 536, 432)
CLOSING_CASH = total(OPENING_CASH, CASH_CHANGE)

CURRENT_ASSETS: Lines = {
    "Cash and cash equivalents": CLOSING_CASH[:2],
    "Accounts receivable, net": (726, 655),
    "Inventories": (622, 584),
    "Prepaid expenses and other current assets": (104, 97),
}
LONG_TERM_ASSETS: Lines = {
    "Property, plant and equipment, net": (1502, 1426),
    "Goodwill": (1150, 1038),
    "Intangible assets, net": (327, 312),
    "Other assets": (151, 146),
}
CURRENT_LIABILITIES: Lines = {
    "Accounts payable": (431, 398),
    "Accrued liabilities": (457, 431),
    "Current portion of long-term debt": (125, 175),
}
LONG_TERM_LIABILITIES: Lines = {
    "Long-term debt": (1145, 1120),
    "Deferred tax liabilities": (126, 138),
    "Other liabilities": (209, 204),
}
LIABILITIES = total(*CURRENT_LIABILITIES.values(), *LONG_TERM_LIABILITIES.values())
EQUITY: Lines = {
    "Common stock and additional paid-in capital": (870, 816),
    "Retained earnings": (2753, 2310),
    "Treasury stock, at cost": (-932, -722),
}

SEGMENT_SALES: Lines = {
    "Laboratory": (2265, 2014, 1872),
    "Industrial": (1639, 1552, 1468),
    "Environmental": (916, 776, 670),
}
SEGMENT_INCOME: Lines = {
    "Laboratory": (498, 415, 352),
    "Industrial": (279, 256, 205),
    "Environmental": (137, 101, 74),
    "Corporate and unallocated": (-119, -103, -119),
}
REGION_SALES: Lines = {
    "United States": (2458, 2258, 2125),
    "Europe": (1253, 1129, 1043),
    "Asia Pacific": (868, 738, 642),
    "Rest of world": (241, 217, 200),
}

# The quarters of the latest year, first to fourth.
QUARTERS: Lines = {
    "Net sales": (1118, 1187, 1214, 1301),
    "Gross profit": (472, 508, 523, 570),
    "Operating income": (171, 196, 187, 241),
    "Net income": (124, 144, 137, 180),
}
