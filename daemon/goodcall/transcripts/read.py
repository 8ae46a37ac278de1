"""Reading whole transcripts, once."""

import contextlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from goodcall.errors import UsageError
from goodcall.transcripts.options import Options
from goodcall.transcripts.parallel import map_files
from goodcall.transcripts.records import ShapeError, utc_time
from goodcall.transcripts.registry import storage_owning
from goodcall.transcripts.replies import Reply, with_replies
from goodcall.transcripts.roots import walk_transcripts
from goodcall.transcripts.tail import Damage, read_batches, read_head
from goodcall.turn import Turn

_HEAD = 32 << 10
_PEEK_STEP = 16 << 10
_PEEK_STEPS = 16
_NOT_A_TRANSCRIPT = "not a transcript of any host that `goodcall hosts` lists"
_LAST = "~"  # sorts after any time
_TIME = re.compile(rb'"(?:timestamp|created_at|startTime)": ?"(\d{4}-[^"]{1,40})"')


def read_turns(
    paths: Iterable[str],
    on_damage: Callable[[Damage], None],
    *,
    text_only: bool = False,
    parallel: bool = False,
    session: str | None = None,
    each: Callable[[Turn], Turn] | None = None,
) -> Iterator[Turn]:
    """The human turns in files and folders. A turn that was replayed comes once, from its earliest file.

    `text_only` is much quicker: it leaves out the agent's move and reply, and pastes that the host did not mark.
    `parallel` shares a large input among processes, with the same result. It is for a caller that has no threads.
    `session` picks one of the sessions in a database.
    `each` changes every turn in the process that read it, so that this work is shared too.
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
    read = partial(_read_file, named=named, options=options, each=each)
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
    with contextlib.suppress(OSError):
        storage = storage_owning(path, read_head(path, _PEEK_STEP))
        if storage and (folders := storage.working_folders(path)):
            return [(folder, None) for folder in folders]
        for batch in islice(read_batches(path, Options(text_only=True), _PEEK_STEP), _PEEK_STEPS):
            if (context := batch.cursor.context).cwd:
                return [(context.cwd, context.remote)]
    return []


def _read_file(
    path: str, named: set[str], options: Options, each: Callable[[Turn], Turn] | None
) -> tuple[list[Turn], list[Damage]]:
    turns: list[Turn] = []
    replies: list[Reply] = []
    damage: list[Damage] = []
    line = 1
    try:
        for batch in read_batches(path, options):
            line = batch.cursor.line
            if path in named and batch.host is None and batch.cursor.offset and not batch.more:
                batch.damage = [Damage(path, 1, _NOT_A_TRANSCRIPT), *batch.damage[:1]]
            turns += batch.turns
            replies += batch.replies
            damage += batch.damage
    except OSError as error:
        damage.append(Damage(path, line, f"cannot be read: {error.strerror}"))
    if path in named and os.path.basename(path).startswith("agent-"):  # a subagent's
        return [], damage
    return [each(turn) if each else turn for turn in with_replies(turns, replies)], damage


def _reporting(files: Iterable[tuple[list[Turn], list[Damage]]], on_damage: Callable[[Damage], None]) -> Iterator[Turn]:
    for turns, damaged_lines in files:
        for damage in damaged_lines:
            on_damage(damage)
        yield from turns


def _beginning(path: str) -> tuple[str, bool, float, str]:
    try:
        head = read_head(path, _HEAD)
        if storage := storage_owning(path, head):
            began = storage.began(head)
        else:
            began = utc_time(time[1].decode("latin-1")) if (time := _TIME.search(head)) else None
        return began or _LAST, b'"forkedFrom"' in head, os.path.getmtime(path), path
    except (OSError, ShapeError):
        return _LAST, True, 0, path
