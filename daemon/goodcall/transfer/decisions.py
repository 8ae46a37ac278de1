"""Merges an archive's decisions with this machine's. Forgetting always wins; otherwise the later decision does."""

import msgspec
import tomlkit

from goodcall.evidence.forget import record_forget, remove_skipped
from goodcall.moments.decisions import ReviewEvent
from goodcall.moments.forgotten import Forget, ForgetScope
from goodcall.moments.workspace import Workspace
from goodcall.store.config_file import add_to_list, edit_config
from goodcall.store.jsonl import Record
from goodcall.store.kept_out import keys_of
from goodcall.transfer import archive
from goodcall.transfer.unpacked import Unpacked

_REVIEW_KINDS = ("keep", "edit", "plain", "drop", "finish")
_REVERSIBLE_KINDS = (*_REVIEW_KINDS, "rule_rejected", "rule_restored")


def merge_rules(space: Workspace, theirs: Unpacked) -> list[str]:
    """Adds the protective rules that this machine lacks to its local config, and returns them."""
    settings = space.config.current()
    new = {
        key: rules
        for key in archive.PROTECTIVE_KEYS
        if (rules := [rule for rule in theirs.manifest.rules.get(key, ()) if rule not in getattr(settings, key)])
    }

    def add(document: tomlkit.TOMLDocument) -> None:
        for key, rules in new.items():
            add_to_list(document, key, rules)

    if new:
        edit_config(space.locations.local_config, add)
    return [f"{key}: {rule}" for key, rules in new.items() for rule in rules]


def erase_what_they_kept_out(space: Workspace, theirs: Unpacked) -> int:
    """Takes out of the index what the other machine forgot or never let in, and returns how many turns that is."""
    forgotten: set[str] = set()
    skipped: set[str] = set()
    for session in space.sessions.hosts():
        for item in space.turns.of_session(session):
            if theirs.forgotten.covers(item):
                forgotten.add(item.turn.id)
            elif not theirs.kept_out.isdisjoint(keys_of(item.turn)):
                # An entry that was stored before its repo was skipped stays, here as there.
                (skipped if item.turn.id in theirs.sidecar else forgotten).add(item.turn.id)
    if forgotten:
        record_forget(space, sorted(forgotten), ForgetScope())
    if skipped:
        remove_skipped(space, skipped)
    space.admission.kept_out.add(sorted(theirs.kept_out))
    return len(forgotten | skipped)


def merge_events(space: Workspace, theirs: Unpacked) -> int:
    """Records the archive's events that are new here, with their own times, and returns how many there were."""
    ours = space.ledger.events(*archive.CARRIED_EVENTS)
    known = {(event["kind"], event["ts"]) for event in ours}
    decided_at = {
        id: event["ts"] for event in ours if event["kind"] in _REVERSIBLE_KINDS for id in event.get("ids", ())
    }
    count = 0
    for event in theirs.ledger.events(*archive.CARRIED_EVENTS):
        if (event["kind"], event["ts"]) in known:
            continue
        fields = {key: value for key, value in event.items() if key != "n"}
        if event["kind"] in _REVERSIBLE_KINDS:
            fields = _only_for(fields, [id for id in event["ids"] if _prevails(space, event, id, decided_at)])
            if not (fields["ids"] or fields.get("sessions")):
                continue
        _record(space, fields)
        count += 1
    return count


def _prevails(space: Workspace, event: Record, id: str, decided_at: dict[str, str]) -> bool:
    """Whether the archive's event holds for this id. Leaving a moment undecided there undoes no capture here."""
    if event.get("undecided") and (moment := space.moments.get(id)) and moment.is_captured:
        return False
    return bool(event["ts"] >= decided_at.get(id, ""))


def _only_for(event: Record, ids: list[str]) -> Record:
    categories = {"categories": {id: event["categories"][id] for id in ids}} if "categories" in event else {}
    return event | {"ids": ids} | categories


def _record(space: Workspace, event: Record) -> None:
    if event["kind"] == "forget":
        space.forgotten.record(msgspec.convert(event, Forget))
    elif event["kind"] in _REVIEW_KINDS:
        space.decisions.record_carried_out(msgspec.convert(event, ReviewEvent))
    else:
        space.ledger.record(**event)
