"""The seam between goodcall and the ways that hosts store transcripts.

A JSONL file that grows needs only a `Reader`, which `tail` feeds. Any other way is a `Storage`, which owns its
change signal and its cursor.
"""

import os
import re
from abc import ABC, abstractmethod
from typing import ClassVar

import msgspec

from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.options import Options
from goodcall.transcripts.records import Damage, time_from_milliseconds
from goodcall.transcripts.replies import Reply
from goodcall.turn import Turn

Signature = tuple[int, int, int]
"""An inode, a size, and a time in nanoseconds. It changes whenever the transcript does."""


class Batch(msgspec.Struct):
    turns: list[Turn]
    damage: list[Damage]
    cursor: Cursor
    more: bool  # the budget ran out before the file did
    restarted: bool  # the file was truncated or replaced, so reading began again at line 1
    host: str | None  # None until a record shows which host wrote the file
    session: str | None  # None for a database, which holds many
    replies: list[Reply] = []  # to `turns`, or to a turn of an earlier batch
    activity: dict[str, str] = {}  # when each of a database's sessions was last written to
    whole: bool = False  # all of the file was read, so `damage` is all that it has
    holding: bool = False  # a turn waits a moment for what follows it, so read again even if nothing changes


class Storage(ABC):
    host: ClassVar[str]
    first_time: ClassVar[re.Pattern[bytes] | None] = None  # finds a time in milliseconds, for `began`
    settle_seconds: ClassVar[float] = 0  # for how long after `signature` changes, a read may still miss the change

    @abstractmethod
    def is_named(self, path: str) -> bool:
        """Whether a file's name and place say that it is one of these."""

    def ignores(self, path: str) -> bool:
        """Whether `path` is one of this host's files that no person's turns should be taken from."""
        return False

    @abstractmethod
    def owns(self, path: str, head: bytes) -> bool:
        """Whether the file that starts with `head`, after any padding and BOM, is one of these."""

    def signature(self, path: str) -> Signature:
        """The change signal. It opens nothing. Raises OSError."""
        return file_signature(path)

    def began(self, head: bytes) -> str | None:
        """When the session began, in the form of `Turn.ts`, if the start of its file says."""
        found = self.first_time and self.first_time.search(head)
        return time_from_milliseconds(int(found[1])) if found else None

    def working_folders(self, path: str) -> list[str]:
        """Each session's folder, where a file holds many and can tell quickly. Raises OSError."""
        return []

    @abstractmethod
    def read_new(self, path: str, cursor: Cursor, budget: int, options: Options) -> Batch:
        """What is new since `cursor`, which it moves on. It keeps its own place in `cursor.own`. Raises OSError."""


def file_signature(path: str, folder: int | None = None) -> Signature:
    status = os.stat(path, dir_fd=folder)
    return status.st_ino, status.st_size, status.st_mtime_ns
