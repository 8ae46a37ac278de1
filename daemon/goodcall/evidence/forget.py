"""Forgetting: the decision goes in the ledger, and then every copy is removed. Each step can be repeated."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
import structlog

from goodcall.errors import StoreError
from goodcall.evidence.forget_plan import Plan, plan_forget
from goodcall.moments.forgotten import Scope
from goodcall.moments.workspace import Workspace
from goodcall.store.backup import write_backup
from goodcall.store.files import explaining, remove_abandoned_copies, rewrite
from goodcall.store.jsonl import Record, decode_line

log = structlog.get_logger()

_OUR_LINE = re.compile(rb'^\{"v": 1, "id": "(\w{1,64})".*\n?', re.MULTILINE)
_AGENT_FIELDS = ("agent_verbatim", "agent_actions")


def forget(space: Workspace, typed_ids: Sequence[str], scope: Scope) -> Plan:
    """Removes the turns and entries that meet every condition given, and returns what went."""
    with space.stores.locked():
        with space.db.transaction():  # no turn may enter the index between the plan and the record
            plan = plan_forget(space, typed_ids, scope)
            space.ledger.record(
                "forget",
                ids=sorted(plan.ids),
                replay_keys=sorted(turn.replay_key for turn in plan.turns.values() if turn.replay_key),
                echoes=sorted(plan.echoes),
                audits=[path.name for path in plan.audits],
                scope=msgspec.to_builtins(plan.scope),
            )
            space.forgotten.reload()
        try:
            _remove_copies(space)
        except StoreError as error:
            raise StoreError(
                f"{error}. What you asked to forget is hidden, but not yet erased: mend that, then forget it again"
            ) from None
    return plan


def finish_forgetting(space: Workspace) -> None:
    """Completes a forget that was interrupted. Call it once the database is built."""
    # Before a rebuild, the backup and a set-aside database are the only copies of other turns.
    if unfinished_forgets(space) and space.db.fact("built"):
        try:
            with space.stores.locked():
                _remove_copies(space)
        except StoreError as error:
            log.error("forget_unfinished", error=str(error))  # no reason to stop capturing


def unfinished_forgets(space: Workspace) -> list[Record]:
    finished = max((event["n"] for event in space.ledger.events("forget_finished")), default=0)
    return [event for event in space.ledger.events("forget") if event["n"] > finished]


def _remove_copies(space: Workspace) -> None:
    events, locations = unfinished_forgets(space), space.locations
    _clear_index(space, events)
    for name in (name for event in events for name in event.get("audits", ())):
        _delete(locations.audits / Path(name).name)
    for path in (locations.store, locations.sidecar):
        remove_abandoned_copies(path, older_than=0)
    for path in (locations.corrupt_database, *locations.audits.glob(".*.goodcall-tmp")):
        _delete(path)
    _clear_stores(space)
    space.db.scrub()
    write_backup(space.db, locations.index_backup)
    space.ledger.record("forget_finished")
    log.info("forgot", turns=sum(len(event.get("ids", ())) for event in events))


def _clear_index(space: Workspace, events: list[Record]) -> None:
    with space.db.transaction():
        # Where a file's last turn goes, the agent's answer to it must not be stored with the turn that comes next.
        for file, id, _ in space.db.rows("SELECT file, id, max(ts) FROM turns GROUP BY file"):
            if space.ledger.names("forget", id):
                space.db.run("UPDATE files SET withheld = 1 WHERE path = ?", file)
        space.turns.remove(id for event in events for id in event.get("ids", ()))
        for id in (id for event in events for id in event.get("echoes", ())):
            space.turns.clear_agent_move(id)
        space.db.run("UPDATE model_work SET correction = NULL")  # a refused answer may quote a neighbouring turn


def _clear_stores(space: Workspace) -> None:
    """Of every forget so far, since a merge may have brought an earlier one's line back."""

    def cleared(line: Record) -> Record | None:
        if space.ledger.names("forget", line["id"]):
            return None
        if line["id"] in space.forgotten.echoes:
            return {field: value for field, value in line.items() if field not in _AGENT_FIELDS}
        return line

    def unless_torn(line: re.Match[bytes]) -> bytes:
        return b"" if space.ledger.names("forget", line[1].decode()) and decode_line(line[0]) is None else line[0]

    for store in (space.stores.main, space.stores.sidecar):  # so that a crash leaves no main line on its own
        if store.path.exists():
            store.revise(cleared)
            rewrite(store.path, lambda old: _OUR_LINE.sub(unless_torn, old))
    if space.locations.torn_lines.exists():
        rewrite(space.locations.torn_lines, lambda old: _OUR_LINE.sub(unless_torn, old))


def _delete(path: Path) -> None:
    with explaining("delete", path):
        path.unlink(missing_ok=True)
