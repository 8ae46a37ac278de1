"""An archive that has been unpacked and read through, so that restoring it cannot meet damage halfway."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import msgspec

from goodcall.capture.judge.verdicts import ModelVerdict
from goodcall.config import LiveConfig, check_table
from goodcall.errors import ConfigError
from goodcall.moments.forgotten import Forgotten
from goodcall.moments.queue import MomentQueue
from goodcall.store.database import CorruptDatabaseError, Database
from goodcall.store.jsonl import read_records
from goodcall.store.kept_out import read_keys
from goodcall.store.ledger import Ledger
from goodcall.store.session_index import SessionIndex
from goodcall.store.stores import read_entries
from goodcall.store.turn_index import TurnIndex
from goodcall.transfer import archive
from goodcall.transfer.carried import carried_events


class Unpacked:
    def __init__(self, folder: Path, manifest: archive.Manifest, database: Database, config: LiveConfig) -> None:
        self.folder, self.manifest = folder, manifest
        self.ledger = Ledger(folder / archive.LEDGER)
        self.events = carried_events(self.ledger)  # which notes any that is in another shape
        self.forgotten = Forgotten(self.ledger)
        self.kept_out = set(read_keys(folder / archive.KEPT_OUT))
        self.main, self.sidecar = read_entries(folder / archive.MAIN), read_entries(folder / archive.SIDECAR)
        self.verdicts = {verdict.id: verdict for verdict in _verdicts(folder / archive.VERDICTS)}
        self.turns, self.moments = TurnIndex(database), MomentQueue(database, config)
        self.sessions = list(SessionIndex(database).hosts())

    def files_in(self, top: str) -> dict[str, Path]:
        """Returns the files under that folder of the archive, by their paths there."""
        names = (name for name in self.manifest.members if name.startswith(f"{top}/"))
        return {name.removeprefix(f"{top}/"): self.folder / name for name in names}


@contextlib.contextmanager
def unpacked(source: Path, folder: Path, config: LiveConfig) -> Iterator[Unpacked]:
    """Raises DamagedArchiveError before it yields, if any part cannot be read."""
    manifest = archive.unpack(source, folder)
    with contextlib.ExitStack() as stack:
        try:
            database = stack.enter_context(contextlib.closing(Database(folder / archive.INDEX)))
            database.check()
            contents = Unpacked(folder, manifest, database, config)
            for session in contents.sessions:
                contents.turns.of_session(session)
                contents.moments.of_session(session)
            check_table({key: manifest.rules.get(key, []) for key in archive.PROTECTIVE_KEYS}, "")
        except (CorruptDatabaseError, ConfigError, sqlite3.DatabaseError, msgspec.DecodeError, ValueError):
            raise archive.DamagedArchiveError(source, "its index or its rules cannot be read") from None
        stores = (read_records(folder / name) for name in (archive.MAIN, archive.SIDECAR))
        if contents.ledger.damaged_lines or any(record is None for store in stores for _, record in store):
            raise archive.DamagedArchiveError(source, "a line in it cannot be read")
        yield contents


def _verdicts(path: Path) -> Iterator[ModelVerdict]:
    for _, record in read_records(path):
        with contextlib.suppress(msgspec.ValidationError):  # a torn line costs one repeated question
            yield msgspec.convert(record, ModelVerdict)
