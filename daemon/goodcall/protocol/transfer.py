"""Backing up and restoring."""

import msgspec

from goodcall.protocol.method import Method, Params, ReadingMethod


class ArchiveParams(Params):
    file: str  # an absolute path


class BackedUp(msgspec.Struct, kw_only=True):
    file: str
    entries: int
    turns: int
    decisions: int
    files: int  # saved audits, cards and the like


class Restored(msgspec.Struct, kw_only=True):
    """Each count is of what was new to this machine."""

    file: str
    created: str
    entries: int = 0
    turns: int = 0
    decisions: int = 0
    files: int = 0
    rules: list[str] = []  # added to the local config
    erased_turns: int = 0  # were here, but had been forgotten or kept out on the other machine
    withheld_turns: int = 0  # are in the archive, but have been forgotten or kept out here
    set_aside: list[str] = []  # the archive's versions of files that differ here


BACKUP = ReadingMethod("backup", ArchiveParams, BackedUp)
RESTORE = Method("restore", ArchiveParams, Restored)
