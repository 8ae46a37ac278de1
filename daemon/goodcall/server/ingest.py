"""Reads what is new in one transcript into the turn index."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec
import structlog

from goodcall import clock
from goodcall.errors import describe
from goodcall.evidence.forget import record_forget
from goodcall.moments.forgotten import ForgetScope
from goodcall.moments.workspace import Workspace
from goodcall.paths import is_utf8
from goodcall.privacy.redaction import redact, redact_turn
from goodcall.server.unread import UnreadFiles
from goodcall.store.checkpoints import Checkpoint
from goodcall.store.drift import note_yield
from goodcall.store.turn_index import IndexedTurn
from goodcall.transcripts.roots import Root, signature_of, storage_named
from goodcall.transcripts.storage import Signature
from goodcall.transcripts.tail import Batch, Cursor, fingerprint, read_new

log = structlog.get_logger()

_BYTES_AT_A_TIME = 4 * 1024 * 1024


def ingest(path: str, space: Workspace, backlog: UnreadFiles, roots: Sequence[Root]) -> None:
    space.config.current()  # with a broken config, stop before reading anything
    try:
        signature = signature_of(path)  # before reading, so that a write during the read still shows as a change
    except OSError:
        return
    if backlog.is_read(path, signature):
        return
    if not is_utf8(path):
        backlog.mark_unreadable(path, "its name is not valid UTF-8")
        return
    storage, age = storage_named(path), abs(time.time() - signature[2] / 1e9)
    if storage and _put_aside(path, signature, storage.host, space, backlog):
        return
    checkpoint = space.checkpoints.get(path) or _moved_checkpoint(path, space)
    try:
        batch = read_new(path, checkpoint.cursor, budget=_BYTES_AT_A_TIME)
    except Exception as error:
        if not isinstance(error, FileNotFoundError):
            if path not in backlog.unreadable:
                log.exception("unreadable_transcript", file=path)
            backlog.mark_unreadable(path, describe(error))
        return
    if batch.host and _put_aside(path, signature, batch.host, space, backlog):
        return
    is_settled = not batch.holding and (storage is None or age >= storage.settle_seconds)
    host = batch.host or next((root.host for root in roots if root.holds(path)), "custom")
    _save(path, host, signature, batch, checkpoint, space, is_final=is_settled and not batch.more)
    if batch.more:
        backlog.put_back(path)
        return
    if not batch.holding:
        backlog.mark_read(path, signature)
    if not is_settled:
        backlog.look_again(path, within=age)


def _put_aside(path: str, signature: Signature, host: str, space: Workspace, backlog: UnreadFiles) -> bool:
    """Says whether the file is of a host that the user has not agreed to, as one in an added folder may be."""
    if host in space.consent.hosts:
        return False
    backlog.mark_read(path, signature)
    backlog.unagreed[path] = host
    return True


def _save(
    path: str,
    host: str,
    signature: Signature,
    batch: Batch,
    checkpoint: Checkpoint,
    space: Workspace,
    *,
    is_final: bool,
) -> None:
    """The turns and the checkpoint go in one transaction, so no line is ever passed over."""
    items = _redacted(batch, space)
    replies = [msgspec.structs.replace(reply, text=redact(reply.text)) for reply in batch.replies]
    with space.db.transaction():
        copies = space.admission.take_in(items, replies, appended=checkpoint.was_at_end and not batch.restarted)
        if copies:
            record_forget(space, copies, ForgetScope())  # the schedule erases them
        if batch.session:
            written_at = min(datetime.fromtimestamp(signature[2] / 1e9, UTC), clock.now())
            space.turns.note_activity(batch.session, clock.stamp(written_at))
        for session, at in batch.activity.items():
            space.turns.note_activity(session, min(at, clock.stamp()))
        for session in filter(None, {batch.session, *batch.activity}):
            space.later_reads.note_growth(session)
        space.checkpoints.save(path, batch, signature if is_final else None)
        note_yield(space.db, host, path, batch)
    if batch.restarted:
        log.info("transcript_replaced", file=path)
    if batch.damage:
        first = batch.damage[0]
        log.warning("damaged_transcript", file=path, line=first.line, reason=first.reason, lines=len(batch.damage))


def _redacted(batch: Batch, space: Workspace) -> list[IndexedTurn]:
    settings, consent = space.config.current(), space.consent
    places = {key: space.places.find(*key, settings) for key in {(turn.cwd, turn.remote) for turn in batch.turns}}
    return [
        IndexedTurn(redact_turn(turn), places[turn.cwd, turn.remote], consent.is_live(turn.ts, turn.host))
        for turn in batch.turns
    ]


def _moved_checkpoint(path: str, space: Workspace) -> Checkpoint:
    """Forks and other sessions may open with the same line, so a vanished file's cursor has to fit as well."""
    opening = fingerprint(path)
    for old in space.checkpoints.vanished(opening) if opening else ():
        checkpoint = space.checkpoints.get(old)
        if checkpoint and checkpoint.cursor and _goes_on_from(path, checkpoint.cursor):
            space.checkpoints.follow_move(old, path)
            return checkpoint
    return Checkpoint()


def _goes_on_from(path: str, cursor: Cursor) -> bool:
    try:
        return not read_new(path, cursor, budget=1).restarted
    except OSError:
        return False
