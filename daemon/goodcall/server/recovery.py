"""Opens the state, rebuilding it from the ledger, the stores and the backup when it is missing or corrupt."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import structlog

from goodcall import __version__, clock
from goodcall.config import LiveConfig
from goodcall.errors import GoodcallError, StoreError
from goodcall.evidence.forget import finish_forgetting
from goodcall.locations import Locations
from goodcall.moments.restoring import restore_captures, restore_decisions
from goodcall.moments.settling import settle
from goodcall.moments.workspace import Workspace
from goodcall.server.upgrades import run_upgrades
from goodcall.store.backup import salvage_turns
from goodcall.store.database import CorruptDatabaseError, Database
from goodcall.store.files import abandoned_copies, explaining, remove_abandoned_copies
from goodcall.store.ledger import Ledger
from goodcall.store.turn_index import IndexedTurn

log = structlog.get_logger()

_JOURNAL_SUFFIXES = ("-wal", "-shm")


def open_workspace(locations: Locations, config: LiveConfig, *, check: bool = True) -> Workspace:
    """Opens the state, and rebuilds it if damaged. Without `check`, only damage that opening meets is found."""
    ledger = Ledger(locations.ledger)
    database = _open_database(locations, check)
    try:
        space = Workspace(locations, config, ledger, database)
        _recover(space)
    except BaseException:
        database.close()
        raise
    return space


def _recover(space: Workspace) -> None:
    space.admission.kept_out.load()
    if not space.db.fact("built"):
        _rebuild(space)
    try:
        finish_forgetting(space)
    except StoreError as error:
        log.error("forget_unfinished", error=str(error))  # no reason to stop capturing; the schedule tries again
    restore_decisions(space)
    # Not at every start: a turn that hangs the detector would hold up live ones each time.
    if space.db.fact("detector_version") != __version__:
        space.turns.retry_failed()
        space.db.set_fact("detector_version", __version__)
    try:
        _remove_abandoned_copies(space)
        settle(space)
    except GoodcallError as error:
        # Capture can go on meanwhile. The sweep tries again every minute, and `status` shows why it fails.
        log.warning("recovery_unfinished", reason=str(error))
    run_upgrades(space)


def _remove_abandoned_copies(space: Workspace) -> None:
    if space.locations.scratch.exists():
        with space.stores.locked():
            shutil.rmtree(space.locations.scratch, ignore_errors=True)
    for path in filter(abandoned_copies, (space.locations.store, space.locations.sidecar)):
        with space.stores.locked():
            remove_abandoned_copies(path, older_than=0)


def _open_database(locations: Locations, check: bool) -> Database:
    path = locations.database
    if not path.exists():
        _move_files(path, None)  # a journal without its database would be applied to the new one
    database = None
    try:
        database = Database(path)
        if check:
            database.check()
        return database
    except CorruptDatabaseError:
        pass
    if database:
        database.close()
    _move_files(path, locations.corrupt_database)
    log.warning("database_set_aside", file=str(locations.corrupt_database))
    return Database(path)


def _move_files(database: Path, target: Path | None) -> None:
    with explaining("set aside", database):
        for suffix in _JOURNAL_SUFFIXES:
            Path(f"{database}{suffix}").unlink(missing_ok=True)
        if target:
            os.replace(database, target)


def _rebuild(space: Workspace) -> None:
    """The transcripts supply the rest: with no checkpoints, each is read again."""
    with space.db.transaction():
        space.admission.take_back(_salvaged_turns(space), stored_here=True)
        restore_captures(space)
        space.db.set_fact("built", clock.stamp())


def _salvaged_turns(space: Workspace) -> Iterator[IndexedTurn]:
    """The turns of the set-aside database, then those of the backup. Only the first is expected to be damaged."""

    def report(reason: str) -> None:
        log.warning("backup_damaged", reason=reason)
        space.start_problems["backup"] = f"{reason}. Turns whose transcripts are gone may be missing from the index."

    yield from salvage_turns(space.locations.corrupt_database, lambda why: log.info("partly_salvaged", reason=why))
    yield from salvage_turns(space.locations.index_backup, report)
