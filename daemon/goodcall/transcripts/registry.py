"""The readers that the table in goodcall/hosts.py names, from one file for each host."""

from importlib import import_module
from typing import Any

from goodcall.hosts import HOSTS
from goodcall.transcripts.hosts.base import Reader
from goodcall.transcripts.records import BOM, PADDING
from goodcall.transcripts.storage import Storage

# The latest host comes first, since some copy the envelope of an earlier one.
_CLASSES = [
    getattr(import_module(f"goodcall.transcripts.hosts.{host.name.replace('-', '_')}"), name)
    for host in reversed(HOSTS.values())
    for name in host.readers
]

READERS: dict[str, type[Reader[Any]]] = {kind.host: kind for kind in _CLASSES if issubclass(kind, Reader)}
STORAGES: list[Storage] = [kind() for kind in _CLASSES if issubclass(kind, Storage)]


def storage_owning(path: str, head: bytes) -> Storage | None:
    """Returns the storage that reads this file, or None for a file that only grows."""
    head = head.lstrip(PADDING).removeprefix(BOM)
    return next((storage for storage in STORAGES if storage.owns(path, head)), None)
