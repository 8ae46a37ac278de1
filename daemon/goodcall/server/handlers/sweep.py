"""Ending a session and looking at it again, and capturing a turn by hand."""

import contextlib
import functools

import msgspec

from goodcall.capture import sweep as sweeping
from goodcall.errors import GoodcallError, UsageError
from goodcall.moments.judgment import DETECTOR_FAILED
from goodcall.moments.lookup import find_session, find_turn, latest_session
from goodcall.protocol.hooks import END_SESSION, HookParams, SessionEnded
from goodcall.protocol.review import Item
from goodcall.protocol.sweep import (
    MARK,
    SWEEP,
    TURNS_TO_MARK,
    MarkParams,
    SweepParams,
    Swept,
    TurnExcerpt,
    TurnsParams,
    Waiting,
)
from goodcall.review import listing, marking
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles
from goodcall.server.handlers.model import check_worth_waiting
from goodcall.server.handlers.review import listing_of
from goodcall.transcripts.records import Damage

_SETTLE_SECONDS = 3
_MOST_TURNS = 20


@handles(END_SESSION)
def end_session(app: App, params: HookParams, caller: Caller) -> SessionEnded:
    # A hook does not stay for the answer, and its session's last turn may not have been read yet.
    with contextlib.suppress(GoodcallError):
        app.wait_until_caught_up(lambda: None, timeout=_SETTLE_SECONDS)
    known = app.space.sessions.host_of(params["session"]) is not None
    if known:
        sweeping.end_session(app.space, params["session"])
        app.judge.look_again(params["session"])
    return {"session": params["session"], "ended": known}


@handles(SWEEP)
def sweep(app: App, params: SweepParams, caller: Caller[Waiting]) -> Swept:
    """Waits for the model too, if there is one. `stuck` says why its look is missing."""
    space, session = app.space, _session(app, params, caller)
    sweeping.end_session(space, session)
    asked, stuck = app.judge.look_again(session, is_awaited=True), None
    if asked:
        caller.send_event(Waiting("model"))
        app.judge.hurry()
        if not all(app.judge.wait_for(asked, lambda done: check_worth_waiting(app, caller)).values()):
            stuck = app.judge.why_stuck() or "it has not answered yet"
    unread, files = space.turns.count_unsupported(session), space.sessions.files_of(session)
    failed = [item.turn for item in space.turns.failed() if item.turn.session == session]
    damage = [item for item in space.checkpoints.damage() if item.file in files]
    return Swept(
        **msgspec.structs.asdict(listing_of(space, [session], space.moments.unfinished(session))),
        stuck=stuck,
        unsupported_turns=0 if asked else unread,
        damage=damage + [Damage(turn.file, turn.line, DETECTOR_FAILED) for turn in failed],
    )


@handles(TURNS_TO_MARK)
def turns_to_mark(app: App, params: TurnsParams, caller: Caller[Waiting]) -> list[TurnExcerpt]:
    turns = [item.turn for item in marking.turns_to_mark(app.space, _session(app, params, caller), params.words)]
    return [TurnExcerpt(turn.id, turn.ts, turn.own_words[:200]) for turn in turns[:_MOST_TURNS]]


@handles(MARK)
def mark(app: App, params: MarkParams, caller: Caller) -> Item:
    moment = marking.mark(app.space, find_turn(app.space, params.id), params.category)
    return listing.items(app.space, [moment])[0]


def _session(app: App, params: SweepParams, caller: Caller[Waiting]) -> str:
    """Waits until all is read, since an unread turn must not look like no turn."""
    announce = functools.cache(lambda: caller.send_event(Waiting("transcripts")))

    def while_waiting() -> None:
        caller.check_present()
        if app.pipeline.lag_seconds > _SETTLE_SECONDS:
            announce()

    app.wait_until_caught_up(while_waiting)
    if params.session is not None:
        return find_session(app.space, params.session)
    if session := latest_session(app.space, params.folder):
        return session
    raise UsageError("no session has been indexed yet. See: goodcall status")
