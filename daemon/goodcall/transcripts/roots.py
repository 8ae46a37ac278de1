"""Where transcripts are."""

import os
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from goodcall.transcripts.hosts import READERS

HOST_VARIABLES: tuple[str, ...] = tuple(reader.variable for reader in READERS.values() if reader.variable)

_PROMPT_LOGS = ("history.jsonl", "session_index.jsonl")
_NEVER_ENTERED = (".git", "node_modules")


class Root(msgspec.Struct, frozen=True):
    host: str
    path: str


def candidate_roots(environ: Mapping[str, str], extra: Sequence[str] = ()) -> list[Root]:
    """Every folder that a host writes transcripts to, whether or not it exists yet, and then those in `extra`."""
    home = environ.get("HOME") or os.path.expanduser("~")
    places = [(host, folder) for host, reader in READERS.items() for folder in reader.folders(home, environ)]
    roots: dict[str, Root] = {}
    for host, folder in [*places, *(("custom", folder) for folder in extra)]:
        path = os.path.realpath(home + folder[1:] if folder == "~" or folder.startswith("~/") else folder)
        roots.setdefault(path, Root(host, path))
    return list(roots.values())


def is_transcript_path(path: str) -> bool:
    """Whether a file's name and place say that it may hold a person's turns."""
    name = os.path.basename(path)
    is_document = name.startswith("session-") and name.endswith(".json")
    is_overview = path.endswith("/.system_generated/logs/overview.txt")  # Antigravity's, in some releases
    if (
        not (is_document or is_overview or name.endswith((".jsonl", ".jsonl.zst")))
        or name in _PROMPT_LOGS
        or name.startswith("._")
    ):
        return False
    return not any(reader.ignores(path) for reader in READERS.values())


def walk_transcripts(folder: str) -> Iterator[str]:
    """The transcripts under `folder`, as absolute paths."""
    return filter(is_transcript_path, (prefix + name for prefix, names in walk_folders(folder) for name in names))


def walk_folders(folder: str) -> Iterator[tuple[str, list[str]]]:
    """Each folder's absolute path, ending in a slash, with its files' names. Links are followed, but not in circles."""
    pending = [os.path.abspath(folder)]
    entered = {os.path.realpath(folder)}
    while pending:
        prefix, names = pending.pop().rstrip("/") + "/", []
        try:
            with os.scandir(prefix) as listing:
                entries = list(listing)
        except OSError:
            continue
        for entry in entries:
            if entry.is_symlink() and os.path.isdir(entry.path):
                target = os.path.realpath(entry.path)
                if not any(os.path.commonpath([target, known]) in (target, known) for known in entered):
                    entered.add(target)
                    pending.append(entry.path)
            elif entry.is_dir(follow_symlinks=False):
                if entry.name not in _NEVER_ENTERED:
                    pending.append(entry.path)
            else:
                names.append(entry.name)
        if names:
            yield prefix, names
