"""Reading whole transcripts, once."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from goodcall.errors import UsageError
from goodcall.transcripts.options import Options
from goodcall.transcripts.parallel import map_files
from goodcall.transcripts.records import ShapeError
from goodcall.transcripts.registry import storage_owning
from goodcall.transcripts.replies import Reply, with_replies
from goodcall.transcripts.roots import walk_transcripts
from goodcall.transcripts.tail import Batch, Damage, read_head, read_new
from goodcall.turn import Turn

_HEAD = 32 << 10
_PEEK_STEP = 16 << 10
_PEEK_STEPS = 16
_TIME = re.compile(rb'"(?:timestamp|created_at|startTime)": ?"(\d{4}-[^"]{1,40})"')


def read_turns(
    paths: Iterable[str],
    on_damage: Callable[[Damage], None],
    *,
    text_only: bool = False,
    parallel: bool = False,
    session: str | None = None,
) -> Iterator[Turn]:
    """The human turns in files and folders. A turn that was replayed comes once, from its earliest file.

    `text_only` is much quicker: it leaves out the agent's move and reply, and pastes that the host did not mark.
    `parallel` shares a large input among processes, with the same result. It is for a caller that has no threads.
    `session` picks one of the sessions in a database.
    """
    named: set[str] = set()
    files: set[str] = set()
    for path in map(os.path.abspath, paths):
        if not os.path.exists(path):
            raise UsageError(f"no such file or folder: {path}")
        if not os.path.isdir(path):
            named.add(path)
        elif os.access(path, os.R_OK | os.X_OK):
            files.update(walk_transcripts(path))
        else:
            on_damage(Damage(path, 1, "cannot be read: Permission denied"))
    ordered = originals_first(files | named)
    options = Options(final=True, text_only=text_only, session=session)
    read = partial(_read_file, named=named, options=options)
    return without_replays(_reporting(map_files(read, ordered) if parallel else map(read, ordered), on_damage))


def without_replays(turns: Iterable[Turn]) -> Iterator[Turn]:
    seen: set[str] = set()
    for turn in turns:
        keys = {turn.id, turn.replay_key or turn.id}
        if seen.isdisjoint(keys):
            yield turn
        seen |= keys


def originals_first(paths: Iterable[str]) -> list[str]:
    """`paths` by when their sessions began, so that a session comes before its forks and copies."""
    return sorted(paths, key=_beginning)


def peek_folders(path: str) -> list[tuple[str, str | None]]:
    """The working folder and recorded git remote at the start of a transcript. Empty if it names none."""
    cursor = None
    try:
        storage = storage_owning(path, read_head(path, _PEEK_STEP))
        if storage and (folders := storage.working_folders(path)):
            return [(folder, None) for folder in folders]
        for _ in range(_PEEK_STEPS):
            batch = read_new(path, cursor, budget=_PEEK_STEP, options=Options(text_only=True))
            cursor = batch.cursor
            if cursor.context.cwd:
                return [(cursor.context.cwd, cursor.context.remote)]
            if not batch.more:
                break
    except OSError:
        pass
    return []


def _read_file(path: str, named: set[str], options: Options) -> tuple[list[Turn], list[Damage]]:
    damage: list[Damage] = []
    replies: list[Reply] = []
    turns = list(_file_turns(path, damage.append, replies, path in named, options))
    return with_replies(turns, replies), damage


def _reporting(files: Iterable[tuple[list[Turn], list[Damage]]], on_damage: Callable[[Damage], None]) -> Iterator[Turn]:
    for turns, damaged_lines in files:
        for damage in damaged_lines:
            on_damage(damage)
        yield from turns


def _file_turns(
    path: str, on_damage: Callable[[Damage], None], replies: list[Reply], named: bool, options: Options
) -> Iterator[Turn]:
    batch: Batch | None = None
    while batch is None or batch.more:
        cursor = batch.cursor if batch else None
        try:
            batch = read_new(path, cursor, options=options)
        except OSError as error:
            on_damage(Damage(path, cursor.line if cursor else 1, f"cannot be read: {error.strerror}"))
            return
        if named and batch.host is None and batch.cursor.offset and not batch.more:
            on_damage(Damage(path, 1, "not a transcript of any host that `goodcall hosts` lists"))
            batch.damage = batch.damage[:1]
        for damage in batch.damage:
            on_damage(damage)
        if not (named and os.path.basename(path).startswith("agent-")):
            replies += batch.replies
            yield from batch.turns


def _beginning(path: str) -> tuple[bytes, bool, float, str]:
    try:
        head = read_head(path, _HEAD)
        if storage := storage_owning(path, head):
            began = (storage.began(head) or "~").encode()
        else:
            began = time[1] if (time := _TIME.search(head)) else b"~"
        return began, b'"forkedFrom"' in head, os.path.getmtime(path), path
    except (OSError, ShapeError):
        return b"~", True, 0, path
