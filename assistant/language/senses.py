"""Where a glossary name means something else: "cash" in "cash bonus", or "debt" in "the debt that they repaid"."""

import re
from collections.abc import Container
from itertools import groupby
from typing import NamedTuple

from assistant.glossary import ENDING_VARIANT
from assistant.language.words import Words

NEAR = 12  # words on either side that can change what a name means


class Sense(NamedTuple):
    terms: str
    wording: str  # over the question's words, with the name in ⟨brackets⟩
    meant: str = ""  # the term that is meant instead, if there is one


NAME = "⟨[^⟩]*⟩"
SOME = r"(?:[^\s⟨]+ ){0,4}"
DEBT = "total_debt long_term_debt"
PAID = r"(?:pay|pays|paid|paying|hand|handed|cheque|spen[dt])"
REPAID = r"(?:repay|retire|redeem|pay (?:down|off|back))"
RAISED = r"(?:raise|issue|borrow|take on)"
TAXES = "(?:income )?tax(?:es)?"
WITHIN_A_YEAR = rf"{SOME}(?:due|matur\w+) (?:with)?in (?:a |one |the |the next )?(?:year|(?:12|twelve) months)"
WHAT_WAS_SOLD = r"\b(?:how much|what(?! did (?:they|it|the company))) did [^⟨]*⟨sell⟩ (?:in|during|last|\?)"
# The first that fits decides.
SENSES = (
    Sense(DEBT, rf"{NAME} (?:did|have|has) {SOME}{REPAID}\b|\bdid {SOME}{REPAID} {SOME}{NAME}", "debt_repaid"),
    Sense(DEBT, rf"{NAME} (?:was |they |it )?(?:paid (?:down|off|back)|repaid|retired|repayments?)\b", "debt_repaid"),
    Sense(DEBT, rf"{NAME} did {SOME}{RAISED}\b|\bdid {SOME}(?:raise|issue|borrow) {SOME}{NAME}", "debt_issued"),
    Sense(DEBT, rf"{NAME} (?:was |they |it )?(?:raised|issued)\b", "debt_issued"),
    Sense("total_debt", rf"{NAME} {WITHIN_A_YEAR}", "current_debt"),
    Sense("total_liabilities", rf"{NAME} {WITHIN_A_YEAR}", "current_liabilities"),
    Sense("income_tax", rf"\b{PAID} .*⟨{TAXES}⟩ .*\b(?:in cash|cash basis)|\bin cash {SOME}⟨{TAXES}⟩", "taxes_paid"),
    Sense("net_income", rf"⟨(?:profits?|earnings)⟩ (?:, )?before {TAXES}", "pretax_income"),
    Sense("noncontrolling_interests", rf"\b(?:went|goes|go) to (?:the )?{NAME}", "noncontrolling_income"),
    Sense("shares_diluted", r"⟨share count⟩ (?:\w+ ){1,2}cover|(?:end|closing) ⟨share count⟩", "shares_outstanding"),
    # In the singular these are verbs, adjectives or one of a kind.
    Sense(
        "total_assets payables deposits loans accrued_liabilities prepaid_expenses employees acquisitions",
        "(?<!each )(?<!per )(?<!every )⟨(?:asset|payable|deposit|loan|accrual|prepaid|employee|worker|acquisition)⟩ "
        "(?!growth|balance|numbers)",
    ),
    Sense(
        "employees",
        r"⟨(?:staff|employees|workers|workforce)⟩ (?:' |- )?(?:pay|paid|buy\w*|bought|get|got|receive\w*|own|hold|stock"
        r"|shares?|options?|awards?|plans?|retirement|pensions?|benefits?|bonus\w*|salar\w+|wages|turnover|training"
        r"|discounts?|reductions?|401)\b"
        r"|\b(?:owed?|owing|paid|pay|paying|payments?|granted|given|contributed?|off) (?:to |its |their |the )*"
        r"(?:suppliers and )?⟨(?:staff|employees|workers)⟩",
    ),
    Sense(
        "cash",
        r"⟨cash⟩ (?:- )?(?:flows?|back|bonus\w*|basis|burn\w*|costs?|consideration|proceeds|charges?|payments?|portion"
        r"|part|compensation|awards?|settle\w*|spent|paid|used|received|returned|outlay|outflows?|inflows?|raised"
        r"|generat\w+|coming|came|went)\b"
        rf"|⟨cash⟩ (?:did|does|do|would|will) {SOME}(?:{PAID}|get|raise|bring|release|come|generate|use|burn|cost)\b"
        rf"|\b(?:{PAID}|repay|get|got|received?|gone|settled)\b.* in ⟨cash⟩|\bnon ?⟨cash⟩",
    ),
    Sense(
        "equity",
        r"\bnet ⟨book value⟩|⟨book value⟩ of (?!(?:the |its |their )?(?:company|group|firm|business|equity|share))"
        r"|⟨equity⟩ (?:- )?(?:method|awards?|securities|investments?|investees?|stakes?|grants?|plans?|incentive"
        r"|offering|financing|raise)\b|\b(?:private|paid in|charged to) ⟨equity⟩",
    ),
    Sense(
        "total_assets",
        r"\b(?:tax|plan|pension|scheme|contract|derivative|regulatory|financial|other|lived|digital) ⟨assets⟩"
        r"|⟨assets⟩ (?:under|held|backing|acquired|sold|pledged)\b",
    ),
    Sense(
        "total_liabilities",
        r"\b(?:tax|plan|pension|scheme|derivative|regulatory|financial|other|contingent|warranty|environmental"
        r"|legal|insurance|earnout) ⟨liabilities⟩|⟨liabilities⟩ (?:held|assumed)\b",
    ),
    Sense("total_debt", r"\b(?:bad|doubtful) ⟨debts?⟩|⟨debt⟩ (?:securities|investments|covenants?|discount|rating)\b"),
    Sense("debt_issued", rf"{NAME} (?:costs?|fees)\b"),
    Sense(
        "net_income",
        r"⟨(?:profits?|earnings)⟩ (?:- )?(?:sharing|release|call|report|on (?:that |the "
        r"|its )?(?:sale|deal|disposal))\b"
        r"|\b(?:foreign|overseas|offshore|undistributed|unremitted|taxable|into) ⟨(?:profits?|earnings)⟩",
    ),
    Sense(
        "income_tax",
        r"\b(?:before|after|of|property|payroll|excise|other|withholding|bills and) ⟨taxes⟩(?! (?:in|for) )"
        rf"|{NAME} (?:receivable|refunds?|credits?|returns?)\b",
    ),
    Sense("effective_tax_rate", r"\b(?:statutory|federal|standard|marginal|headline|flat|state) ⟨tax rate⟩"),
    Sense(
        "revenue",
        r"⟨sales⟩ (?:- )?(?:tax|taxes|force|staff|people|commissions?|returns|incentives|offices?|price)\b"
        r"|⟨revenue⟩ recognition|\b(?:staff|employee|labou?r) ⟨turnover⟩",
    ),
    Sense("revenue", rf"^(?!.*{WHAT_WAS_SOLD}).*⟨sell⟩"),
    Sense("research_and_development", rf"{NAME} (?:tax )?(?:credits?|staff|employees|headcount|projects?)\b"),
    Sense("inventory", rf"{NAME} (?:write|writedowns?|reserves?|provisions?|obsolescence|step)\b"),
    Sense("receivables", r"\b(?:tax|interest|insurance|is|are) ⟨receivable⟩"),
    Sense("amortization depreciation", r"\bafter ⟨\w+⟩ [?.]"),
    Sense(
        "dividends_paid",
        r"\b(?:annual|quarterly|final|interim|special|proposed) ⟨dividend⟩"
        r"|⟨dividends?⟩ (?:yield|rate|policy|income|received|stock)\b",
    ),
    Sense("payout_ratio", r"⟨payouts⟩|\b(?:quarterly|bonus|insurance|pension) ⟨payout⟩"),
    Sense("buybacks", rf"{NAME} (?:authori[sz]ation|authority|capacity|price)\b"),
    Sense("shares_outstanding", "⟨share issues?⟩"),
    Sense("share_capital", r"\b(?:shares|price|holders) of (?:its |the |their )?⟨common stock⟩"),
    Sense(
        "operating_cash_flow",
        r"\b(?:ceo|who|whom)\b.*⟨cfo⟩"
        r"|⟨cfo⟩ (?:base|salary|pay|paid|bonus|options|compensation|owns?|earns?|say|said)\b",
    ),
    # "At a 15% operating margin" states the margin, and does not ask for the company's.
    Sense(
        "gross_margin operating_margin ebitda_margin pretax_margin net_margin effective_tax_rate",
        rf"\b(?:at|put|apply|applying|assume|assuming|use|using|with) an? [\d.]+ (?:%|percent) {NAME}",
    ),
)
ON_CLOSING = re.compile(r"⟩ (?:\S+ ){0,5}(?:on|using|use|with|just) (?:the )?(?:(?:year|period) (?:- )?end|closing) \w")


def as_used(terms: Words, words: Words, known: Container[str]) -> Words:
    """`terms` has, for each word, the term whose name it is part of; `known` has the glossary's keys."""
    meant: list[str] = []
    for key, run in groupby(terms):
        start, length = len(meant), len(list(run))
        stop = start + length
        name = f"⟨{' '.join(words[start:stop])}⟩"
        text = " ".join((*words[max(0, start - NEAR) : start], name, *words[stop : stop + NEAR], "."))
        meant += [_meant(key, text, known) if key else ""] * length
    return tuple(meant)


def _meant(key: str, text: str, known: Container[str]) -> str:
    if key + ENDING_VARIANT in known and ON_CLOSING.search(text) and "average" not in text:
        return key + ENDING_VARIANT
    senses = (sense for sense in SENSES if key in sense.terms.split())
    return next((sense.meant for sense in senses if re.search(sense.wording, text)), key)
