"""From what mining found to the report."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from goodcall import clock
from goodcall.protocol.audit_report import (
    DroppedRule,
    Health,
    PassedRule,
    ProjectWeight,
    Receipt,
    RecurringGroup,
    Run,
    ShownReceipt,
    Tension,
    ZeroState,
)
from goodcall.store.ledger import Ledger
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.findings import Findings, Recurring, Rule
from goodcall.style.ledger_events import first_accepted, rejections
from goodcall.style.receipts.gate import FEWEST_SESSIONS
from goodcall.style.rules.identity import ids_of, rejected_as
from goodcall.style.saved_runs import new_run_id
from goodcall.style.scope import Scope


@dataclass(frozen=True)
class Sorted:
    passed: dict[str, Rule]  # by id, as are the groups. Of two with one id, the better supported stays
    recurring: dict[str, Recurring]
    dropped: list[DroppedRule]


def sort_out(findings: Findings, ledger: Ledger, backlog: Path) -> Sorted:
    """Sets aside what the user has rejected, and groups that they have worded already."""
    rejected, accepted = rejections(ledger), first_accepted(ledger)
    found = Sorted({}, {}, [DroppedRule(it.rule, it.reason, it.code, it.layer) for it in findings.dropped])
    items: list[Rule | Recurring] = [*findings.passed, *findings.recurring]
    for id, item in zip(ids_of(items, ledger, backlog), items, strict=True):
        if isinstance(item, Recurring):
            if not (id in accepted or rejected_as(id, item.wording, rejected)):
                found.recurring.setdefault(id, item)
        elif earlier := rejected_as(id, item.rule, rejected):
            reason = f"you rejected it earlier (to undo that: goodcall rules restore {earlier})"
            found.dropped.append(DroppedRule(item.rule, reason, "rejected", item.layer))
        else:
            found.passed.setdefault(id, item)
    found.dropped.sort(key=lambda item: item.code == "single_session")  # the near misses first
    return found


def build_report(scope: Scope, turns: Sequence[IndexedTurn], findings: Findings, found: Sorted) -> Run:
    passed = [
        PassedRule(
            number=number,
            id=id,
            key=rule.key,
            rule=rule.rule,
            layer=rule.layer,
            confidence=rule.confidence,
            sessions=len(rule.sessions),
            why=rule.why,
            origin=rule.origin,
            receipts=_shown(rule.receipts),
            dont=rule.dont,
        )
        for number, (id, rule) in enumerate(found.passed.items(), 1)
    ]
    recurring = [
        RecurringGroup(
            number=number,
            id=id,
            key=group.key,
            layer=group.layer,
            sessions=len({receipt.session for receipt in group.receipts}),
            receipts=_shown(group.receipts),
            wording=group.wording,
        )
        for number, (id, group) in enumerate(found.recurring.items(), len(passed) + 1)
    ]
    health = Health(
        sessions_scanned=len(scope.fresh),
        sessions_eligible=scope.eligible,
        sessions_corroborating=len(scope.corroborating),
        sessions_damaged=scope.damaged_sessions,
        messages=len(turns),
        candidates_drafted=findings.candidates_drafted,
        method=findings.method,
        model=None,
        extractor="damaged" if scope.damage else "clean",
        damage=scope.damage,
        prior_mine=scope.prior_mine,
        zero_state=None if passed else _zero_state(scope),
        contradictions=[
            Tension(it.rule, _shown(it.receipts_for), _shown(it.receipts_against)) for it in findings.contradictions
        ],
        project_weighting=_weighting(turns, found.passed.values()),
        warnings=[],
        older=scope.older,
    )
    return Run(
        run=new_run_id(),
        created=clock.stamp(),
        scope=scope.window,
        passed=passed,
        recurring=recurring,
        dropped=found.dropped,
        follow_up=[],
        health=health,
    )


def _shown(receipts: Iterable[Receipt]) -> list[ShownReceipt]:
    return [msgspec.convert(receipt, ShownReceipt, from_attributes=True) for receipt in receipts]


def _zero_state(scope: Scope) -> ZeroState:
    if scope.damage:
        return "damaged"
    return "thin_evidence" if scope.fresh and len(scope.sessions) >= FEWEST_SESSIONS else "nothing_mined"


def _weighting(turns: Sequence[IndexedTurn], rules: Iterable[Rule]) -> list[ProjectWeight]:
    quoted = Counter(receipt.turn_id for rule in rules for receipt in rule.receipts)
    sessions: dict[str | None, set[str]] = defaultdict(set)
    receipts: Counter[str | None] = Counter()
    for item in turns:
        project = item.place.repo or (item.place.project and os.path.basename(item.place.project))
        sessions[project].add(item.turn.session)
        receipts[project] += quoted[item.turn.id]
    weights = [ProjectWeight(project, len(ids), receipts[project]) for project, ids in sessions.items()]
    return sorted(weights, key=lambda weight: (-weight.receipts, -weight.sessions))
