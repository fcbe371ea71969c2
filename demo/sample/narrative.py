"""The sample's cover and prose, a page each."""

from reportlab.platypus import Flowable, Spacer

from demo.sample.figures import COMPANY
from demo.sample.typeset import CENTRED, COVER, HEADING, SUBHEADING, TITLE, prose


def cover() -> list[Flowable]:
    return [
        Spacer(0, 190),
        *prose(COMPANY, style=COVER),
        *prose("ANNUAL REPORT", style=TITLE),
        *prose("For the fiscal year ended December 31, 2025", style=CENTRED),
        Spacer(0, 240),
        *prose("This is a sample. The company and all of its figures are fictional.", style=CENTRED),
    ]


def business() -> list[Flowable]:
    return [
        *prose("Business", style=HEADING),
        *prose(
            f"{COMPANY} designs, makes and services precision measuring instruments. Our customers are research "
            "laboratories, manufacturers and water utilities in more than 60 countries.",
            "The Laboratory segment sells spectrometers, balances and their consumables. The Industrial segment sells "
            "flow meters and inspection systems for production lines. The Environmental segment sells sensors that "
            "monitor the quality of air and water.",
        ),
        *prose("Employees", style=SUBHEADING),
        *prose("At December 31, 2025, we had approximately 14,200 employees, compared with 13,500 a year earlier."),
        *prose("Backlog", style=SUBHEADING),
        *prose(
            "Our order backlog was $1.3 billion at December 31, 2025 and $1.1 billion at December 31, 2024. We expect "
            "to ship about 85% of it within twelve months."
        ),
        *prose("Risk Factors", style=HEADING),
        *prose(
            "We depend on a small number of suppliers for optical components. An interruption at any of them could "
            "delay shipments and raise our costs.",
            "About half of our sales are made outside the United States, so a stronger dollar reduces our reported "
            "sales and earnings. Our largest customer accounted for 6% of net sales in 2025.",
        ),
    ]


def discussion() -> list[Flowable]:
    return [
        *prose("Management’s Discussion and Analysis", style=HEADING),
        *prose("Results of Operations", style=SUBHEADING),
        *prose(
            "Net sales increased 11.0% to $4,820 million in 2025 from $4,342 million in 2024. The increase was driven "
            "by demand for our new spectrometers, by higher prices and by the purchase of a maker of water sensors, "
            "which added $62 million of sales.",
            "Gross margin was 43.0% in 2025, compared with 42.0% in 2024. It improved because services grew faster "
            "than products and freight costs fell.",
            "Research and development expense was $386 million in 2025 and $352 million in 2024. We recorded "
            "restructuring charges of $24 million in 2025 to merge two plants in the Industrial segment. Advertising "
            "costs were $47 million in 2025 and $42 million in 2024.",
            "Our effective tax rate was 22.0% in 2025 and 21.5% in 2024. Net income was $585 million, or $3.90 per "
            "diluted share, in 2025.",
        ),
        *prose("Liquidity and Capital Resources", style=SUBHEADING),
        *prose(
            "Net cash provided by operating activities was $766 million in 2025, compared with $663 million in 2024, "
            "as higher earnings more than offset the growth in receivables. We returned $352 million to shareholders "
            "through dividends and share repurchases in 2025.",
            "We expect capital expenditures of approximately $270 million in 2026, mainly to enlarge our sensor plant.",
        ),
    ]
