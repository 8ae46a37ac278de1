"""Listing the files under a folder."""

import os
from collections.abc import Iterator

_NEVER_ENTERED = (".git", "node_modules")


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
            if entry.is_file(follow_symlinks=False):  # nearly all are, so they are asked only this
                names.append(entry.name)
            elif entry.is_symlink() and os.path.isdir(entry.path):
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
