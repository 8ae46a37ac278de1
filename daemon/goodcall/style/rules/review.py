"""Deciding on rules: staging, promoting, rewording and rejecting them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from goodcall.errors import UsageError
from goodcall.moments.workspace import Workspace
from goodcall.protocol.audit_report import PassedRule, RecurringGroup, Target
from goodcall.protocol.rules import FileChange, ListedRule, RuleOutcome
from goodcall.style.knowledge import Knowledge
from goodcall.style.ledger_events import RuleKept, RuleRejected, RuleRestored, has_a_card, rejections
from goodcall.style.rules import backlog
from goodcall.style.rules.backlog import Pending
from goodcall.style.rules.destination import Destination, choose_destination
from goodcall.style.rules.edits import PreviewedEdits
from goodcall.style.rules.entry import RECEIPT_LINE, RuleEntry, checked_wording, id_of_wording, line_text
from goodcall.style.rules.history import Provenance, promoted_rules, provenance_of
from goodcall.style.rules.identity import telling_quotes
from goodcall.style.rules.promotion import preview, promote
from goodcall.style.rules.removal import remove_everywhere

_SHORTEST_ID = 4
_CARD_NOTE = "To draw the card again without rejected rules, run: goodcall audit card"

Plan = tuple[RuleEntry, Destination]
_Reported = Sequence[PassedRule | RecurringGroup]


class RuleBook:
    def __init__(self, space: Workspace, knowledge: Knowledge) -> None:
        self._space, self._knowledge, self._ledger = space, knowledge, space.ledger

    def listing(self) -> list[ListedRule]:
        pending = [
            ListedRule(
                id=item.entry.id,
                state="pending",
                rule=item.entry.rule,
                date=item.date,
                project=item.project,
                receipts=[line_text(line)[2:] for line in item.entry.details if RECEIPT_LINE.match(line)],
                files=[str(self._knowledge.backlog)],
            )
            for item in backlog.pending_rules(self._knowledge.backlog)
        ]
        promoted = [
            ListedRule(id=it.id, state="promoted", rule=it.rule, date=it.ts[:10], files=list(map(str, it.files)))
            for it in promoted_rules(self._ledger).values()
        ]
        return pending + promoted

    def find(self, names: Sequence[str]) -> list[Pending]:
        """The backlog's entries with these ids, or beginnings of ids."""
        pending = {item.entry.id: item for item in backlog.pending_rules(self._knowledge.backlog)}
        for name in names:
            if not _matching(name, pending):
                for id in _matching(name, promoted := promoted_rules(self._ledger)):
                    raise UsageError(f"rule {id} is promoted already. Change or delete it in {promoted[id].files[0]}")
        return [pending[id] for id in dict.fromkeys(_only_match(name, pending, "in the backlog") for name in names)]

    def stage(self, entry: RuleEntry, said: Provenance) -> RuleOutcome:
        if promoted := promoted_rules(self._ledger).get(entry.id):
            return RuleOutcome(entry.id, promoted.rule, "already_promoted", list(map(str, promoted.files)))
        files = [str(self._knowledge.backlog)]
        self._withdraw_rejection(entry.id)
        if provenance_of(self._ledger, entry.id) != said:
            self._ledger.append(RuleKept((entry.id,), files, said.projects, said.hosts))
        is_new = backlog.stage(self._knowledge.backlog, entry, self._label(said))
        return RuleOutcome(entry.id, entry.rule, "staged" if is_new else "already_staged", files)

    def destination(self, id: str, said: Provenance, target: Target | None) -> Destination:
        earlier = promoted_rules(self._ledger).get(id)
        is_everywhere = bool(earlier and earlier.target == "user-rules")
        return choose_destination(self._space, self._knowledge, said, target, is_everywhere=is_everywhere)

    def preview(self, plans: Iterable[Plan]) -> list[FileChange]:
        edits = PreviewedEdits()
        for entry, destination in plans:
            preview(self._ledger, edits, entry, destination)
        return edits.changes()

    def promote(self, entry: RuleEntry, destination: Destination) -> RuleOutcome:
        self._withdraw_rejection(entry.id)
        done = promote(self._ledger, entry, destination)
        backlog.remove(self._knowledge.backlog, entry.id)  # last, so that a failure loses nothing
        result: Literal["promoted", "already_promoted"] = "promoted" if done.is_new else "already_promoted"
        written = promoted_rules(self._ledger).get(entry.id, entry)
        return RuleOutcome(entry.id, written.rule, result, list(map(str, done.files)), done.notes)

    def plan_pending(
        self, names: Sequence[str], target: Target | None, project: str | None, current: str | None
    ) -> list[Plan]:
        """Plans promotions to `project`, or else to where each rule was said. `current` is for others' entries."""
        plans = []
        for item in self.find(names):
            said = provenance_of(self._ledger, item.entry.id) or Provenance((current,) if current else ())
            if project:
                said = Provenance((project,), said.hosts)
            plans.append((item.entry, self.destination(item.entry.id, said, target)))
        return plans

    def reject_named(self, names: Sequence[str], reported: _Reported) -> list[RuleOutcome]:
        """Rejects rules that are staged, promoted, or among the `reported` ones."""
        rules = {item.id: item.rule for item in reported if isinstance(item, PassedRule)}
        rules |= {rule.id: rule.rule for rule in self.listing()}
        ids = dict.fromkeys(_only_match(name, rules, "in the backlog, memory or last report") for name in names)
        return [self.reject(id, rules[id], reported) for id in ids]

    def reject(self, id: str, rule: str | None, reported: _Reported) -> RuleOutcome:
        """Takes a rule out of every file, and records how to know it when an audit finds it again."""
        if id not in rejections(self._ledger):
            ids = list(dict.fromkeys([id, id_of_wording(rule) if rule else id]))
            self._ledger.append(RuleRejected(ids, telling_quotes(id, reported, self._ledger, self._knowledge.backlog)))
        staged = self.staged_wording(id)
        files, notes = remove_everywhere(self._ledger, id, filter(None, (rule, staged)))
        if staged:
            backlog.remove(self._knowledge.backlog, id)
            files.append(self._knowledge.backlog)
        notes += [_CARD_NOTE] * bool(rule and has_a_card(self._ledger))
        return RuleOutcome(id, rule, "rejected", list(map(str, files)), notes)

    def restore(self, name: str) -> RuleOutcome:
        id = _only_match(name, rejections(self._ledger), "among the rejected ones")
        self._withdraw_rejection(id)
        return RuleOutcome(id, None, "restored")

    def reword(self, name: str, text: str) -> RuleOutcome:
        id, rule = self.find([name])[0].entry.id, checked_wording(text)
        backlog.reword(self._knowledge.backlog, id, rule)
        return RuleOutcome(id, rule, "edited", [str(self._knowledge.backlog)])

    def staged_wording(self, id: str) -> str | None:
        pending = backlog.pending_rules(self._knowledge.backlog)
        return next((item.entry.rule for item in pending if item.entry.id == id), None)

    def _withdraw_rejection(self, id: str) -> None:
        if rejection := rejections(self._ledger).get(id):
            self._ledger.append(RuleRestored(rejection.ids))

    def _label(self, said: Provenance) -> str:
        tags = {place.project: self._knowledge.tag_of(place) for place in self._space.turns.places()}
        return ", ".join(dict.fromkeys(tags.get(project) or Path(project).name for project in said.projects)) or "all"


def _matching(name: str, ids: Iterable[str]) -> list[str]:
    return [id for id in ids if len(name) >= _SHORTEST_ID and id.startswith(name)]


def _only_match(name: str, ids: Iterable[str], where: str) -> str:
    found = _matching(name, ids)
    if len(found) != 1:
        shown = name if name.isalnum() and len(name) <= 8 else "like that"
        raise UsageError(f"{'more than one' if found else 'no'} rule {where} has an id {shown}. See: goodcall rules")
    return found[0]
