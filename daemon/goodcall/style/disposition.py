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
from goodcall.style.rules.review import RuleBook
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
    decisions = _decisions(run, disposition, per_rule, rejections(space.ledger))
    wordings = _wordings(per_rule)
    items = {item.number: item for item in run.numbered}
    entries = {
        number: _entry(items[number], wordings.get(number) or book.staged_wording(items[number].id))
        for number, decision in decisions.items()
        if decision in ("keep", "promote")
    }
    hosts = _hosts(space, saved)
    said = {number: _provenance(space, run, items[number], hosts) for number in entries}
    promoting = [number for number, decision in decisions.items() if decision == "promote"]
    destinations = {number: book.destination(items[number].id, said[number], target) for number in promoting}

    outcomes = []
    for number, decision in decisions.items():
        item = items[number]
        rule = item.rule if isinstance(item, PassedRule) else None
        if decision == "keep":
            outcome = book.stage(entries[number], said[number])
            if outcome.result == "already_staged" and number in wordings:
                outcome = book.reword(item.id, wordings[number])
        elif decision == "promote":
            outcome = book.promote(entries[number], destinations[number])
        elif decision == "reject":
            outcome = book.reject(item.id, rule, run.numbered)
        else:
            outcome = RuleOutcome(item.id, rule, "skipped")
        outcomes.append(outcome)

    by_id = {items[number].id: decision for number, decision in decisions.items()}
    space.ledger.append(AuditDisposed(run.run, disposition or "specify", by_id))
    undecided = [rule.number for rule in run.passed if not (rule.decision or rule.number in decisions)]
    if disposition != "cancel" and not undecided:
        consume(run, saved.sessions, space.ledger, knowledge)
    bring_up_to_date(space, run)
    return Disposed(run.run, disposition or "specify", outcomes, undecided, len(saved.sessions) * run.covered)


def preview_promotion(
    space: Workspace,
    knowledge: Knowledge,
    saved: SavedRun,
    disposition: Disposition | None,
    per_rule: list[RuleDecision],
    target: Target | None = None,
) -> list[FileChange]:
    """Returns what `dispose` would write for the rules that it promotes."""
    run, book, hosts = saved.report, RuleBook(space, knowledge), _hosts(space, saved)
    wordings, plans = _wordings(per_rule), []
    for number, decision in _decisions(run, disposition, per_rule, rejections(space.ledger)).items():
        if decision == "promote":
            item = run.numbered[number - 1]
            entry = _entry(item, wordings.get(number) or book.staged_wording(item.id))
            plans.append((entry, book.destination(item.id, _provenance(space, run, item, hosts), target)))
    return book.preview(plans)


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
