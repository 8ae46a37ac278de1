"""Carrying out the user's decision on a report."""

import os
from collections.abc import Container

from goodcall.errors import UsageError
from goodcall.moments.workspace import Workspace
from goodcall.protocol.audit import Disposed, RuleDecision
from goodcall.protocol.audit_report import Decision, Disposition, PassedRule, RecurringGroup, Run, Target
from goodcall.protocol.rules import FileChange, RuleOutcome
from goodcall.style.coverage import consume
from goodcall.style.knowledge import Knowledge
from goodcall.style.ledger_events import AuditDisposed, rejections
from goodcall.style.rules.entry import RuleEntry, checked_wording, details_of
from goodcall.style.rules.history import Provenance
from goodcall.style.rules.identity import rejected_as
from goodcall.style.rules.review import Plan, RuleBook
from goodcall.style.saved_runs import SavedRun, bring_up_to_date
from goodcall.terminal import counted

Item = PassedRule | RecurringGroup


def dispose(
    space: Workspace,
    knowledge: Knowledge,
    saved: SavedRun,
    disposition: Disposition | None,
    per_rule: list[RuleDecision],
    target: Target | None = None,
) -> Disposed:
    """Decides on a run's rules, after checking all. `disposition` is for those that `per_rule` leaves out."""
    run, book = saved.report, RuleBook(space, knowledge)
    if disposition == "cancel" and per_rule:
        raise UsageError("cancel writes nothing, so it cannot go with decisions on single rules")
    if not (disposition or per_rule):
        raise UsageError("say what to do: keep, promote or cancel, or a decision for single rules")
    plan = _Disposal(space, book, saved, disposition, per_rule, target)
    changes = plan.changes()
    outcomes = [plan.carry_out(number) for number in plan.decisions]

    by_id = {plan.items[number].id: decision for number, decision in plan.decisions.items()}
    space.ledger.append(AuditDisposed(run.run, disposition or "specify", by_id))
    undecided = [rule.number for rule in run.passed if not (rule.decision or rule.number in plan.decisions)]
    if disposition != "cancel" and not undecided:
        consume(run, saved.sessions, space.ledger, knowledge)
    bring_up_to_date(space, run)
    return Disposed(run.run, disposition or "specify", outcomes, undecided, len(saved.sessions) * run.covered, changes)


def preview_promotion(
    space: Workspace,
    knowledge: Knowledge,
    saved: SavedRun,
    disposition: Disposition | None,
    per_rule: list[RuleDecision],
    target: Target | None = None,
) -> list[FileChange]:
    """Returns what `dispose` would write for the rules that it promotes."""
    return _Disposal(space, RuleBook(space, knowledge), saved, disposition, per_rule, target).changes()


class _Disposal:
    """The decision on each rule by its number, with its wording and its place worked out."""

    def __init__(
        self,
        space: Workspace,
        book: RuleBook,
        saved: SavedRun,
        disposition: Disposition | None,
        per_rule: list[RuleDecision],
        target: Target | None,
    ) -> None:
        run, hosts = saved.report, _hosts(space, saved)
        self._book, self._wordings = book, _wordings(per_rule)
        self.items = {item.number: item for item in run.numbered}
        self.decisions = _decisions(run, disposition, per_rule, rejections(space.ledger))
        self._keeping: dict[int, tuple[RuleEntry, Provenance]] = {}
        self._promoting: dict[int, Plan] = {}
        for number, decision in self.decisions.items():
            if decision in ("keep", "promote"):
                item = self.items[number]
                entry = _entry(item, self._wordings.get(number) or book.staged_wording(item.id))
                said = _provenance(space, run, item, hosts)
                if decision == "keep":
                    self._keeping[number] = entry, said
                else:
                    self._promoting[number] = entry, book.destination(item.id, said, target)

    def changes(self) -> list[FileChange]:
        return self._book.preview(self._promoting.values())

    def carry_out(self, number: int) -> RuleOutcome:
        item, book = self.items[number], self._book
        rule = item.rule if isinstance(item, PassedRule) else None
        match self.decisions[number]:
            case "keep":
                staged = book.stage(*self._keeping[number])
                is_reworded = staged.result == "already_staged" and number in self._wordings
                return book.reword(item.id, self._wordings[number]) if is_reworded else staged
            case "promote":
                return book.promote(*self._promoting[number])
            case "reject":
                return book.reject(item.id, rule, list(self.items.values()))
            case "skip":
                return RuleOutcome(item.id, rule, "skipped")


def _wordings(per_rule: list[RuleDecision]) -> dict[int, str]:
    return {choice.rule: checked_wording(choice.wording) for choice in per_rule if choice.wording is not None}


def _decisions(
    run: Run, disposition: Disposition | None, per_rule: list[RuleDecision], rejected: Container[str]
) -> dict[int, Decision]:
    decisions: dict[int, Decision] = {}
    for choice in per_rule:
        if not 1 <= choice.rule <= len(run.numbered):
            raise UsageError(
                f"run {run.run} has no rule {choice.rule}: it numbers {counted(len(run.numbered), 'rule')}"
            )
        if decisions.setdefault(choice.rule, choice.decision) != choice.decision:
            raise UsageError(f"rule {choice.rule} is given two different decisions")
    if disposition in ("keep", "promote"):
        for rule in run.passed:
            # An earlier "no" to one rule outlasts a later "yes" to the rest.
            if rejected_as(rule.id, rule.rule, rejected):
                decisions.setdefault(rule.number, "reject")
            elif rule.decision != "skip" and (rule.decision, disposition) != ("promote", "keep"):
                decisions.setdefault(rule.number, disposition)
    return dict(sorted(decisions.items()))


def _entry(item: Item, wording: str | None) -> RuleEntry:
    if isinstance(item, PassedRule):
        return RuleEntry(item.id, wording or item.rule, details_of(item.why, item.receipts))
    if not (wording := wording or item.wording):
        raise UsageError(f"{item.number} has no wording yet").advising("word_the_group", number=item.number)
    return RuleEntry(item.id, wording, details_of(f"Said in {counted(item.sessions, 'session')}.", item.receipts))


def _hosts(space: Workspace, saved: SavedRun) -> tuple[str, ...]:
    """Returns the agents that were used in the audited sessions: a habit holds for all of them."""
    return tuple(sorted({item.turn.host for id in saved.turn_ids if (item := space.turns.get(id))}))


def _provenance(space: Workspace, run: Run, item: Item, hosts: tuple[str, ...]) -> Provenance:
    places = [found.place for receipt in item.receipts if (found := space.turns.get(receipt.turn_id))]
    projects = {run.scope.project} if run.scope.project else {place.project for place in places if place.project}
    if not any(map(os.path.isdir, projects)) and len(checkouts := {it.checkout for it in places if it.checkout}) > 1:
        projects = checkouts  # with the main checkout gone too, no one project's memory would be loaded
    return Provenance(tuple(sorted(projects)), hosts)
