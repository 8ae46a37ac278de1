"""Where transcripts are, and which files are transcripts."""

import glob
import os
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

import msgspec

from goodcall.hosts import HOSTS, Spot, expand, in_home
from goodcall.transcripts.database import DATABASE_SUFFIXES, SQLITE_HEAD
from goodcall.transcripts.records import as_text
from goodcall.transcripts.registry import READERS, STORAGES, storage_owning
from goodcall.transcripts.side_files import read_object
from goodcall.transcripts.storage import Signature, Storage, file_signature
from goodcall.transcripts.walk import walk_folders

_PROMPT_LOGS = ("history.jsonl", "session_index.jsonl")
_IGNORING = (*(reader.ignores for reader in READERS.values()), *(storage.ignores for storage in STORAGES))


class Root(msgspec.Struct, frozen=True):
    host: str  # or "custom"
    path: str
    files: tuple[str, ...] = ()  # globs; where there are any, nothing else in the folder is looked at

    @property
    def is_deep(self) -> bool:
        """Whether its transcripts may be in folders under it."""
        return not self.files or any("/" in pattern for pattern in self.files)

    def transcripts(self) -> Iterator[str]:
        if not self.files:
            return walk_transcripts(self.path)
        found = (path for pattern in self.files for path in glob.iglob(f"{glob.escape(self.path)}/{pattern}"))
        return filter(self.holds, found)

    def holds(self, path: str) -> bool:
        """Whether the file at `path` is one of its transcripts."""
        if not path.startswith(self.path.rstrip("/") + "/"):
            return False
        if not self.files:
            return is_transcript_path(path)
        inside = path[len(self.path) + 1 :]
        fits = any(it.count("/") == inside.count("/") and fnmatchcase(inside, it) for it in self.files)
        return fits and (path.endswith(DATABASE_SUFFIXES) or is_transcript_path(path))


def candidate_roots(environ: Mapping[str, str], extra: Sequence[str] = ()) -> list[Root]:
    """Every folder that a host writes transcripts to, whether or not it exists yet, and then those in `extra`."""
    home = environ.get("HOME") or os.path.expanduser("~")
    known = (_root(host.name, spot, home, environ) for host in HOSTS.values() for spot in host.transcripts)
    roots: dict[tuple[str, tuple[str, ...]], Root] = {}
    for root in (*filter(None, known), *(Root("custom", os.path.realpath(in_home(path, home))) for path in extra)):
        roots.setdefault((root.path, root.files), root)
    return list(roots.values())


def hosts_with_transcripts(roots: Sequence[Root]) -> set[str]:
    """Goes by the names of files, and opens none."""
    return {root.host for root in roots if os.path.isdir(root.path) and any(root.transcripts())}


def roots_elsewhere(environ: Mapping[str, str], roots: Sequence[Root]) -> list[Root]:
    """The other places that hosts are known to use, where they hold transcripts that `roots` do not."""
    home = glob.escape(environ.get("HOME") or os.path.expanduser("~"))
    found = {
        Root(host.name, os.path.realpath(folder)): None
        for host in HOSTS.values()
        for template in host.elsewhere
        for folder in sorted(glob.glob(expand(template, home, environ) or ""))
    }
    return [it for it in found if any(not any(root.holds(path) for root in roots) for path in it.transcripts())]


def is_transcript_path(path: str) -> bool:
    """Whether a file's name and place say that it may hold a person's turns."""
    name = os.path.basename(path)
    is_named = (
        name.endswith((".jsonl", ".jsonl.zst"))
        or (name.startswith("session-") and name.endswith(".json"))
        or path.endswith("/.system_generated/logs/overview.txt")  # Antigravity's, in some releases
        or any(storage.is_named(path) for storage in STORAGES)
    )
    if not is_named or name in _PROMPT_LOGS or name.startswith("._"):
        return False
    return not any(ignores(path) for ignores in _IGNORING)


def walk_transcripts(folder: str) -> Iterator[str]:
    """The transcripts under `folder`, as absolute paths."""
    return filter(is_transcript_path, (prefix + name for prefix, names in walk_folders(folder) for name in names))


def storage_named(path: str) -> Storage | None:
    """How a transcript is stored, if its name alone says that it is not a file that only grows."""
    if path.endswith(".jsonl"):
        return None
    if path.endswith(DATABASE_SUFFIXES):
        return storage_owning(path, SQLITE_HEAD)
    return next((storage for storage in STORAGES if storage.is_named(path)), None)


def signature_of(path: str) -> Signature:
    """What changes whenever the transcript does. Opens nothing. Raises OSError."""
    storage = storage_named(path)
    return storage.signature(path) if storage else file_signature(path)


def _root(host: str, spot: Spot, home: str, environ: Mapping[str, str]) -> Root | None:
    path = expand(spot.folder, home, environ)
    if path and spot.setting:
        path = in_home(as_text(read_object(path).get(spot.setting)), home)
    # A relative path depends on where the host was started, unless it came from a variable of this very process.
    if not path or "\0" in path or ((spot.setting or spot.is_file) and not os.path.isabs(path)):
        return None
    path = os.path.realpath(path)
    if spot.is_file:
        return Root(host, os.path.dirname(path), (glob.escape(os.path.basename(path)),))
    return Root(host, path, spot.files)
