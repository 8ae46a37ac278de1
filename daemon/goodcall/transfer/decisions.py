"""Merges an archive's decisions with this machine's. Forgetting always wins; otherwise the later decision does."""

import tomlkit
from msgspec.structs import replace

from goodcall.evidence.forget import record_forget, remove_skipped
from goodcall.moments.decisions import Drop, Finish, Keep
from goodcall.moments.forgotten import Forget, ForgetScope
from goodcall.moments.workspace import Workspace
from goodcall.store.config_file import add_to_list, edit_config
from goodcall.store.kept_out import keys_of
from goodcall.style.ledger_events import RuleRejected, RuleRestored
from goodcall.transfer import archive
from goodcall.transfer.carried import CarriedEvent, ReviewDecision, carried_events
from goodcall.transfer.unpacked import Unpacked

_Reversible = ReviewDecision | RuleRejected | RuleRestored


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
    ours = carried_events(space.ledger)
    known = {(type(event), event.ts) for event in ours}
    decided_at = {id: event.ts for event in ours if isinstance(event, _Reversible) for id in event.ids}
    count = 0
    for event in theirs.events:
        if (type(event), event.ts) in known:
            continue
        if isinstance(event, _Reversible):
            event = _only_for(event, [id for id in event.ids if _prevails(space, event, id, decided_at)])
            if not (event.ids or (isinstance(event, Finish) and event.sessions)):
                continue
        _record(space, event)
        count += 1
    return count


def _prevails(space: Workspace, event: _Reversible, id: str, decided_at: dict[str, str]) -> bool:
    """Whether the archive's event holds for this id. Leaving a moment undecided there undoes no capture here."""
    if isinstance(event, Drop) and event.undecided and (moment := space.moments.get(id)) and moment.is_captured:
        return False
    return event.ts >= decided_at.get(id, "")


def _only_for(event: _Reversible, ids: list[str]) -> _Reversible:
    if isinstance(event, Keep):
        return replace(event, ids=ids, categories={id: it for id, it in event.categories.items() if id in ids})
    return replace(event, ids=ids)


def _record(space: Workspace, event: CarriedEvent) -> None:
    if isinstance(event, Forget):
        space.forgotten.record(event)
    elif isinstance(event, ReviewDecision):
        space.decisions.record_carried_out(event)
    else:
        space.ledger.append(event)
