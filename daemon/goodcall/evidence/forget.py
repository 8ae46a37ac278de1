"""Forgetting: the decision goes in the ledger, and then every copy is removed. Each step can be repeated."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
import structlog

from goodcall.errors import StoreError
from goodcall.evidence.forget_plan import ForgetPlan, plan_forget, plan_removal
from goodcall.moments.agent_text import SIDECAR_FIELDS, without_agent_text
from goodcall.moments.forgotten import Forget, ForgetFinished, ForgetScope
from goodcall.moments.outcome_copies import copy_outcomes
from goodcall.moments.workspace import Workspace
from goodcall.store.backup import erase_copies
from goodcall.store.files import explaining, remove_abandoned_copies, rewrite
from goodcall.store.jsonl import Record, decode_line

log = structlog.get_logger()

_OUR_LINE = re.compile(rb'^\{"v": 1, "id": "(\w{1,64})".*\n?', re.MULTILINE)


def forget(space: Workspace, typed_ids: Sequence[str], scope: ForgetScope) -> ForgetPlan:
    """Removes the turns and entries that meet every condition given, and returns what went."""
    with space.stores.locked():
        plan = record_forget(space, typed_ids, scope)
        try:
            finish_forgetting(space)
        except StoreError as error:
            raise StoreError(
                f"{error}. What you asked to forget is hidden, but not yet erased: that follows once this is mended"
            ) from None
    return plan


def record_forget(space: Workspace, typed_ids: Sequence[str], scope: ForgetScope) -> ForgetPlan:
    """Records what is to be erased, and takes it out of the index. `finish_forgetting` does the rest."""
    with space.db.transaction():  # no turn may enter the index between the plan and the record
        plan = plan_forget(space, typed_ids, scope)
        replay_keys = sorted(
            {key for turn in plan.turns.values() for key in space.turns.keys_of_copies(turn)} - plan.ids
        )
        event = Forget(
            sorted(plan.ids), replay_keys, sorted(plan.quoting), _names(plan.audits), plan.scope, sorted(plan.preceding)
        )
        space.forgotten.record(event)
        _clear_index(space, [event])
    return plan


def remove_skipped(space: Workspace, ids: set[str]) -> ForgetPlan:
    """Takes these turns out of the index for good. `finish_forgetting` then erases their traces, but no entry."""
    with space.stores.locked(), space.db.transaction():
        plan = plan_removal(space, ids)
        space.forgotten.record(Forget([], quoting=sorted(plan.quoting), audits=_names(plan.audits)))
        space.admission.keep_out(list(plan.turns.values()))
        space.turns.remove(ids)
    return plan


def finish_forgetting(space: Workspace) -> None:
    """Erases every copy of what is forgotten but not yet erased. Raises StoreError."""
    # Before a rebuild, the backup and a set-aside database are the only copies of other turns.
    if not (space.forgotten.unfinished and space.db.fact("built")):
        return
    with space.stores.locked():
        events, locations = space.forgotten.unfinished, space.locations
        _clear_index(space, events)
        for name in (name for event in events for name in event.audits):
            _delete(locations.audits / Path(name).name)
        for path in (locations.store, locations.sidecar):
            remove_abandoned_copies(path, older_than=0)
        for path in locations.audits.glob(".*.goodcall-tmp"):
            _delete(path)
        _clear_stores(space)
        copy_outcomes(space)
        erase_copies(space.db, locations)
        with space.db.transaction():
            if space.forgotten.unfinished == events:  # reading may have met a copy of a kept-out turn meanwhile
                space.forgotten.record(ForgetFinished())
    log.info("forgot", turns=sum(len(event.ids) for event in events))


def _names(paths: list[Path]) -> list[str]:
    return [path.name for path in paths]


def _clear_index(space: Workspace, events: list[Forget]) -> None:
    ids, quoting = [id for event in events for id in event.ids], [id for event in events for id in event.quoting]
    with space.db.transaction():
        for session in space.sessions.holding(ids):
            space.sessions.note_kept_out_turn(session)
        space.turns.remove(ids)
        for item in filter(None, map(space.turns.get, quoting)):
            space.turns.erase_agent_text(without_agent_text(item.turn))
        for item in filter(None, (space.turns.get(id) for event in events for id in event.preceding)):
            space.turns.erase_agent_text(msgspec.structs.replace(item.turn, reply=""))
        space.moments.erase_model_text(quoting)


def _clear_stores(space: Workspace) -> None:
    """Erases the lines of every forget so far, since a merge may have brought an earlier one's line back."""

    def cleared(line: Record) -> Record | None:
        if line["id"] in space.forgotten.ids:
            return None
        if line["id"] in space.forgotten.quoting:
            return {field: value for field, value in line.items() if field not in SIDECAR_FIELDS}
        return line

    def unless_torn(line: re.Match[bytes]) -> bytes:
        return b"" if line[1].decode() in space.forgotten.ids and decode_line(line[0]) is None else line[0]

    for store in (space.stores.main, space.stores.sidecar):  # so that a crash leaves no main line on its own
        if store.path.exists():
            store.revise(cleared)
            rewrite(store.path, lambda old: _OUR_LINE.sub(unless_torn, old))
    if space.locations.torn_lines.exists():
        rewrite(space.locations.torn_lines, lambda old: _OUR_LINE.sub(unless_torn, old))


def _delete(path: Path) -> None:
    with explaining("delete", path):
        path.unlink(missing_ok=True)
