"""Writes the archive. It holds no consent, no model or key, and no other tool's lines."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from goodcall import clock
from goodcall.errors import UsageError
from goodcall.evidence.forget import finish_forgetting
from goodcall.moments.forgotten import Forget
from goodcall.moments.settling import settle
from goodcall.moments.workspace import Workspace
from goodcall.protocol.transfer import BackedUp
from goodcall.store.backup import write_backup
from goodcall.store.files import explaining, read_bytes
from goodcall.store.jsonl import Record, encode_line
from goodcall.store.ledger import as_record
from goodcall.style.knowledge import find_knowledge
from goodcall.transfer import archive
from goodcall.transfer.carried import CarriedEvent, carried_events


def back_up(space: Workspace, target: Path) -> BackedUp:
    _check_target(space, target)
    locations, settings = space.locations, space.config.current()
    with space.stores.locked(), archive.scratch_folder(locations) as folder:
        settle(space)
        finish_forgetting(space)
        space.db.check()
        main, sidecar = _entries(space)
        events = carried_events(space.ledger)
        contents = {
            archive.MAIN: _lines(main.values()),
            archive.SIDECAR: _lines(sidecar.values()),
            archive.LEDGER: _lines(map(_portable, events)),
            archive.KEPT_OUT: read_bytes(locations.kept_out),
            archive.VERDICTS: read_bytes(locations.model_verdicts),
        }
        for name, content in contents.items():
            with explaining("write", folder / name):
                (folder / name).write_bytes(content)
        write_backup(space.db, folder / archive.INDEX)
        files = _files(space)
        members = {name: folder / name for name in (*contents, archive.INDEX)} | files
        rules = {key: list(getattr(settings, key)) for key in archive.PROTECTIVE_KEYS}
        archive.pack(target, archive.Manifest(archive.ARCHIVE_VERSION, clock.stamp(), list(members), rules), members)
    return BackedUp(
        file=str(target),
        entries=len(main.keys() | sidecar.keys()),
        turns=space.turns.counts()["turns"],
        decisions=len(events),
        files=len(files),
    )


def _check_target(space: Workspace, target: Path) -> None:
    locations, real = space.locations, Path(os.path.realpath(target))
    if real.is_relative_to(os.path.realpath(locations.store.parent)):
        raise UsageError(f"{target} is in the main store's folder, so sharing that folder would share your own words")
    if real.is_relative_to(os.path.realpath(locations.state_dir)):
        raise UsageError(f"{target} is in goodcall's state folder. Choose a place outside it")
    if not real.parent.is_dir():
        raise UsageError(f"no such folder: {target.parent}")
    if real.is_dir():
        raise UsageError(f"{target} is a folder. Name a file, such as {target / 'goodcall-backup.zip'}")
    if real.exists() and not (real.is_file() and (archive.is_archive(real) or not real.stat().st_size)):
        raise UsageError(f"{target} exists and is no goodcall backup, so it is left alone")


def _entries(space: Workspace) -> list[dict[str, Record]]:
    """Returns the entries of the main store and the sidecar, without what a merge has brought back."""
    gone = space.forgotten.ids | space.decisions.dropped_on_purpose
    stores = (space.stores.main, space.stores.sidecar)
    return [{id: line for id, line in store.entries().items() if id not in gone} for store in stores]


def _portable(event: CarriedEvent) -> Record:
    """Returns the event without a forget's dates or repo, which would erase the other machine's own turns too."""
    return as_record(replace(event, scope=None) if isinstance(event, Forget) else event)


def _lines(records: Iterable[Record]) -> bytes:
    return b"".join(encode_line(record) + b"\n" for record in records)


def _files(space: Workspace) -> dict[str, Path]:
    """The saved audits, and what goodcall writes in a knowledge folder that is not aria-knowledge's."""
    files = {f"{archive.AUDITS}/{path.name}": path for path in sorted(space.locations.audits.glob("*.json"))}
    knowledge = find_knowledge(space.config.current(), space.locations)
    if not knowledge.uses_aria:
        ours = (*sorted(knowledge.cards.glob("card-*")), knowledge.backlog, knowledge.user_rules, knowledge.audit_log)
        inside = (path for path in ours if path.is_file() and path.is_relative_to(knowledge.folder))
        files |= {f"{archive.KNOWLEDGE}/{path.relative_to(knowledge.folder)}": path for path in inside}
    return files
