"""Reads what is new in one transcript into the turn index."""

import os
from datetime import UTC, datetime

import msgspec
import structlog

from goodcall import clock
from goodcall.errors import describe
from goodcall.moments.workspace import Workspace
from goodcall.paths import is_utf8
from goodcall.privacy.redaction import redact, redact_turn
from goodcall.server.backlog import Backlog
from goodcall.settings import Settings
from goodcall.store.checkpoints import Checkpoint
from goodcall.store.files import signature
from goodcall.store.turn_index import IndexedTurn
from goodcall.transcripts.tail import Batch, Cursor, fingerprint, read_new
from goodcall.turn import AgentMove

log = structlog.get_logger()

_BYTES_AT_A_TIME = 4 * 1024 * 1024


def ingest(path: str, space: Workspace, backlog: Backlog) -> None:
    space.config.current()  # with a broken config, stop before reading anything
    try:
        status = os.stat(path)  # before reading, so that a write during the read still shows as a change
    except OSError:
        return
    if backlog.is_read(path, signature(status)):
        return
    if not is_utf8(path):
        backlog.mark_unreadable(path, "its name is not valid UTF-8")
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
    _save(path, status, batch, checkpoint, space)
    if batch.more:
        backlog.put_back(path)
    else:
        backlog.mark_read(path, signature(status))


def _save(path: str, status: os.stat_result, batch: Batch, checkpoint: Checkpoint, space: Workspace) -> None:
    """The turns and the checkpoint go in one transaction, so no line is ever passed over."""
    settings = space.config.current()
    kept, withheld = _admitted(batch, checkpoint.withheld, space, settings)
    with space.db.transaction():
        # A skip rule saved meanwhile may have cleared the index already, and would never see these turns.
        if (latest := space.config.current()) is not settings:
            kept, withheld = _admitted(batch, checkpoint.withheld, space, latest)
        for item in kept:
            space.turns.add(item)
        _save_replies(batch, space)
        if batch.session:
            written_at = min(datetime.fromtimestamp(status.st_mtime, UTC), clock.now())
            space.turns.note_activity(batch.session, clock.stamp(written_at))
        space.checkpoints.save(path, batch, None if batch.more else signature(status), withheld=withheld)
    if batch.restarted:
        log.info("transcript_replaced", file=path)
    if batch.damage:
        first = batch.damage[0]
        log.warning("damaged_transcript", file=path, line=first.line, reason=first.reason, lines=len(batch.damage))


def _admitted(batch: Batch, withheld: bool, space: Workspace, settings: Settings) -> tuple[list[IndexedTurn], bool]:
    """The turns that may be kept, redacted, and whether the last one was withheld."""
    consent, kept = space.consent, []
    places = {key: space.places.find(*key, settings) for key in {(turn.cwd, turn.remote) for turn in batch.turns}}
    for turn in batch.turns:
        place, live = places[turn.cwd, turn.remote], consent.is_live(turn.ts)
        # The agent's answer to a withheld turn would give that turn away.
        item = IndexedTurn(
            redact_turn(msgspec.structs.replace(turn, agent=AgentMove()) if withheld else turn), place, live
        )
        withheld = not space.may_keep(item, consent, settings)
        if not withheld:
            kept.append(item)
    return kept, withheld


def _save_replies(batch: Batch, space: Workspace) -> None:
    """A withheld turn is not in the index, so its reply has nowhere to go."""
    consent = space.consent
    for reply in batch.replies:
        id = space.turns.find_id(reply.turn, reply.replay_key)
        if id and not (reply.ts and consent.was_withheld(reply.ts)):
            space.turns.set_reply(id, redact(reply.text), reply.provider)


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
