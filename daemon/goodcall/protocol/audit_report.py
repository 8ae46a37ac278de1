"""One audit's report: what `audit style --json` prints, and what is saved for a later decision."""

from typing import Literal

import msgspec

from goodcall.protocol.agent_view import agent_sees

RUN_VERSION = 1
LONGEST_RULE = 500  # characters
LONGEST_WINDOW_DAYS = 36_500
FEWEST_RULES_FOR_A_PORTRAIT = 3

Layer = Literal["done", "rejection", "debugging", "design", "voice"]
Confidence = Literal["high", "medium"]
Origin = Literal["catalogue", "own words", "model"]
Choice = Literal["recent", "all"]
Decision = Literal["keep", "promote", "reject", "skip"]
Disposition = Literal["keep", "promote", "cancel"]
Target = Literal["memory", "user-rules", "project"]
RuleEffect = Literal["working", "still_repeated", "too_early"]
ZeroState = Literal["thin_evidence", "damaged", "nothing_mined"]

LAYER_NAMES: dict[Layer, str] = {
    "done": "definition of done",
    "rejection": "rejection criteria",
    "debugging": "debugging approach",
    "design": "design taste",
    "voice": "writing voice",
}


@agent_sees("turn_id session date quote file line project")
class Receipt(msgspec.Struct, frozen=True):
    turn_id: str
    session: str
    date: str  # the record's own, in UTC: 2026-03-01
    quote: str
    file: str
    line: int
    project: str | None = None  # never shareable


@agent_sees("source_gone")
class ShownReceipt(Receipt, frozen=True):
    source_gone: bool = False  # the host has deleted the transcript; the words come from our index


@agent_sees("number id key rule layer confidence sessions why origin receipts confirms decision")
class PassedRule(msgspec.Struct, kw_only=True):
    number: int
    id: str
    key: str
    rule: str
    layer: Layer
    confidence: Confidence
    sessions: int
    why: str
    origin: Origin
    receipts: list[ShownReceipt]
    confirms: str | None = None  # the memory that already says this; null if the rule is new
    dont: str | None = None  # a rejection rule, restated as "Don't …"
    decision: Decision | None = None


@agent_sees("number id key layer sessions receipts wording decision")
class RecurringGroup(msgspec.Struct, kw_only=True):
    number: int
    id: str
    key: str
    layer: Layer
    sessions: int
    receipts: list[ShownReceipt]
    wording: str | None = None  # the user's own, which keeping or promoting it takes; null in an audit of 1.0
    decision: Decision | None = None


@agent_sees("rule reason code layer")
class DroppedRule(msgspec.Struct):
    rule: str
    reason: str
    code: str
    layer: Layer


@agent_sees("rule receipts_for receipts_against")
class Tension(msgspec.Struct):
    rule: str
    receipts_for: list[ShownReceipt]
    receipts_against: list[ShownReceipt]


class Tally(msgspec.Struct):
    said: int  # sessions in which the user said it
    sessions: int


class FollowUp(msgspec.Struct):
    """Whether a promoted rule worked."""

    id: str
    rule: str
    promoted: str
    before: Tally
    after: Tally
    verdict: RuleEffect


@agent_sees("file line reason")
class DamagedLine(msgspec.Struct, frozen=True):
    file: str
    line: int | None  # null if the file cannot be read at all
    reason: str


@agent_sees("source until sessions")
class PriorMine(msgspec.Struct):
    """An earlier mine by another tool. Sessions that ended by `until` are not fresh."""

    source: str
    until: str
    sessions: int | None = None  # as that tool counted them


@agent_sees("sessions window_days")
class OlderSessions(msgspec.Struct):
    """Sessions that are left out only for their age."""

    sessions: int
    window_days: int  # a window that takes them all in


@agent_sees("project sessions receipts")
class ProjectWeight(msgspec.Struct):
    project: str | None
    sessions: int
    receipts: int


@agent_sees("""
    sessions_scanned sessions_eligible sessions_corroborating sessions_damaged messages candidates_drafted method
    model extractor damage prior_mine zero_state contradictions project_weighting warnings older
""")
class Health(msgspec.Struct, kw_only=True):
    sessions_scanned: int
    sessions_eligible: int
    sessions_corroborating: int  # covered by an earlier audit or mine
    sessions_damaged: int  # left out
    messages: int
    candidates_drafted: int
    method: str
    model: str | None
    extractor: Literal["clean", "damaged"]
    damage: list[DamagedLine]
    prior_mine: PriorMine | None
    zero_state: ZeroState | None
    contradictions: list[Tension]
    project_weighting: list[ProjectWeight]
    warnings: list[str]
    older: OlderSessions | None = None


@agent_sees("project since choice window_days")
class Window(msgspec.Struct, kw_only=True):
    project: str | None  # null for all projects
    since: str
    choice: Choice | None = None
    window_days: int | None = None


@agent_sees("text rules")
class Claim(msgspec.Struct):
    text: str
    rules: list[int]  # the numbers of the passed rules that it rests on


@agent_sees("reasoning_type through_line blind_spots")
class Portrait(msgspec.Struct):
    """What a model made of the passed rules. A part that failed its checks is left out."""

    reasoning_type: Claim | None
    through_line: Claim | None
    blind_spots: list[Claim]


class Quote(msgspec.Struct):
    date: str
    text: str


class CardRule(msgspec.Struct):
    number: int
    rule: str
    sessions: int
    confidence: Confidence
    confirms: str | None
    quotes: list[Quote]


class CardSection(msgspec.Struct):
    title: str
    rules: list[CardRule]


class Stat(msgspec.Struct):
    label: str
    value: str
    meaning: str


class Card(msgspec.Struct, kw_only=True):
    """Everything here is fit to share."""

    date: str
    reasoning_type: str | None
    through_line: str | None
    sections: list[CardSection]
    rules_withheld: int
    stats: list[Stat]
    blind_spots: list[str]
    fingerprint: list[str]
    evolution: list[str]
    how_to_work_with_me: list[str]
    anti_patterns: list[str]
    quiet_memories: list[str] = []  # what the user's memory says of their style, and no rule here does
    portrait: Portrait | None = None  # the type, through-line and blind spots again, each with its rules


@agent_sees("v run created scope passed recurring dropped portrait health card_files covered")
class Run(msgspec.Struct, kw_only=True):
    v: int = RUN_VERSION
    run: str
    created: str
    scope: Window
    passed: list[PassedRule]
    recurring: list[RecurringGroup]
    dropped: list[DroppedRule]
    portrait: Portrait | None = None
    # These two also draw on memory files and earlier audits, so no agent sees them.
    follow_up: list[FollowUp] = []
    card: Card | None = None
    health: Health
    card_files: list[str] = []
    covered: bool = False  # a disposition has consumed its sessions

    @property
    def numbered(self) -> list[PassedRule | RecurringGroup]:
        return [*self.passed, *self.recurring]

    @property
    def receipts(self) -> list[ShownReceipt]:
        lists = [item.receipts for item in self.numbered]
        lists += [tension.receipts_for + tension.receipts_against for tension in self.health.contradictions]
        return [receipt for receipts in lists for receipt in receipts]
