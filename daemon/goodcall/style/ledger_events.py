"""The style audit's events in the ledger, and what they add up to. They hold ids, hashes and paths, and no wording."""

from pathlib import Path
from typing import Literal

import msgspec

from goodcall.protocol.audit_report import Decision, Disposition, PriorMine, Target
from goodcall.store.ledger import Ledger, LedgerEvent


class Extent(msgspec.Struct, frozen=True):
    """How much of a session there was at some time."""

    last: str
    turns: int
    damaged_lines: int = 0

    def exceeds(self, other: "Extent") -> bool:
        return self.last > other.last or self.turns > other.turns or self.damaged_lines > other.damaged_lines


class CardWritten(LedgerEvent, tag="audit_card"):
    files: list[str]


class AuditDisposed(LedgerEvent, tag="audit_disposed"):
    run: str
    disposition: Disposition | Literal["specify"]
    decisions: dict[str, Decision]  # by rule id


class AuditCovered(LedgerEvent, tag="audit_covered"):
    """A run has consumed these sessions."""

    ids: tuple[str]  # the run's
    since: str
    project: str | None
    sessions: dict[str, Extent]
    prior_mine: PriorMine | None


class RuleKept(LedgerEvent, tag="rule_kept"):
    ids: tuple[str]
    files: list[str]
    projects: tuple[str, ...]
    hosts: tuple[str, ...]


class RulePromoted(LedgerEvent, tag="rule_promoted"):
    ids: tuple[str]
    target: Target
    files: list[str]
    projects: tuple[str, ...]
    hosts: tuple[str, ...] = ()  # version 1.0 did not record them


class RuleRejected(LedgerEvent, tag="rule_rejected"):
    ids: list[str]  # the rule's, then that of its wording
    quotes: list[str] = msgspec.field(default_factory=list)  # hashes, by which it is known in another wording


class RuleRestored(LedgerEvent, tag="rule_restored"):
    ids: list[str]


class RulesExported(LedgerEvent, tag="rules_exported"):
    files: list[str]
    # For each rule's id, that of its wording: by this its line is found after the rule is reworded elsewhere.
    wordings: dict[str, str] = msgspec.field(default_factory=dict)


StyleEvent = (
    CardWritten | AuditDisposed | AuditCovered | RuleKept | RulePromoted | RuleRejected | RuleRestored | RulesExported
)


def decisions_on(ledger: Ledger, run: str) -> dict[str, Decision]:
    """The latest decision on each rule of a run, by id."""
    return {id: it for event in ledger.read(AuditDisposed) if event.run == run for id, it in event.decisions.items()}


def coverings(ledger: Ledger) -> dict[str, AuditCovered]:
    """The runs that have consumed their sessions, by id, oldest first."""
    return {event.ids[0]: event for event in ledger.read(AuditCovered)}


def has_a_card(ledger: Ledger) -> bool:
    return bool(ledger.read(CardWritten))


def last_keep(ledger: Ledger, id: str) -> RuleKept | None:
    return next((event for event in reversed(ledger.read(RuleKept)) if id in event.ids), None)


def promotions(ledger: Ledger) -> list[RulePromoted]:
    return ledger.read(RulePromoted)


def first_accepted(ledger: Ledger) -> dict[str, str]:
    """When each rule was first staged or promoted, by id."""
    events: list[RuleKept | RulePromoted] = ledger.read(RuleKept, RulePromoted)
    return {event.ids[0]: event.ts for event in reversed(events)}


def rejections(ledger: Ledger) -> dict[str, RuleRejected]:
    """Each id that is not to be proposed again, with its rejection."""
    rejected: dict[str, RuleRejected] = {}
    events: list[RuleRejected | RuleRestored] = ledger.read(RuleRejected, RuleRestored)
    for event in events:
        for id in event.ids:
            if isinstance(event, RuleRejected):
                rejected[id] = event
            else:
                rejected.pop(id, None)
    return rejected


def exported_files(ledger: Ledger) -> list[Path]:
    return list(dict.fromkeys(Path(file) for event in ledger.read(RulesExported) for file in event.files))


def exported_wordings(ledger: Ledger, id: str) -> set[str]:
    """The ids of the wordings in which a rule has been exported."""
    return {event.wordings[id] for event in ledger.read(RulesExported) if id in event.wordings}


def written_files(ledger: Ledger) -> list[Path]:
    """Every file to which a card or a rule was written."""
    events: list[CardWritten | RuleKept | RulePromoted | RulesExported]
    events = ledger.read(CardWritten, RuleKept, RulePromoted, RulesExported)
    return [Path(file) for event in events for file in event.files]
