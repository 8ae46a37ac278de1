"""What mining finds: rules with their receipts, and what fell short of being one."""

from typing import Literal

import msgspec

from goodcall.protocol.audit_report import Confidence, Layer, Origin, Receipt

DropCode = Literal[
    "single_session",
    "repeated_text",  # a replay, a fork or a long prompt pasted twice
    "no_verbatim_quote",
    "source_rejected",
    "unredactable",
    "overclaim",
    "contradicted",
]


class Rule(msgspec.Struct, frozen=True):
    key: str  # the same in every run
    rule: str
    layer: Layer
    confidence: Confidence
    why: str
    receipts: list[Receipt]  # oldest first
    origin: Origin
    dont: str | None = None  # a rejection rule, restated as "Don't …"

    @property
    def sessions(self) -> set[str]:
        return {receipt.session for receipt in self.receipts}


class Dropped(msgspec.Struct, frozen=True):
    rule: str
    reason: str
    code: DropCode
    layer: Layer


class Recurring(msgspec.Struct, frozen=True):
    """Something said in several sessions that may be a rule. Only the user can make it one."""

    key: str
    layer: Layer
    receipts: list[Receipt]
    wording: str  # the clearest of the user's own


class Contradiction(msgspec.Struct, frozen=True):
    rule: str
    receipts_for: list[Receipt]
    receipts_against: list[Receipt]


class Findings(msgspec.Struct, frozen=True):
    passed: list[Rule]  # the best corroborated first
    dropped: list[Dropped]
    recurring: list[Recurring]
    contradictions: list[Contradiction]
    candidates_drafted: int
    method: str  # a phrase for the report: how the rules were found
