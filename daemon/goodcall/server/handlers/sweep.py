"""Ending a session and looking at it again, and capturing a turn by hand."""

import contextlib
import functools

from goodcall.capture import sweep as sweeping
from goodcall.errors import GoodcallError, UsageError
from goodcall.moments.judgment import DETECTOR_FAILED
from goodcall.moments.lookup import find_id, find_session, latest_session
from goodcall.review import listing, marking
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import Params, method
from goodcall.server.handlers.model import check_worth_waiting
from goodcall.server.handlers.review import FolderParams, describe
from goodcall.transcripts.records import Damage

_SETTLE_SECONDS = 3
_MOST_TURNS = 20


class EndParams(Params):
    session: str


class SweepParams(FolderParams):
    session: str | None = None  # else the folder's latest


class TurnsParams(SweepParams):
    words: str | None = None


class MarkParams(Params):
    id: str
    category: str | None = None


@method("end_session", EndParams)
def end_session(app: App, params: EndParams, caller: Caller) -> object:
    # A hook does not stay for the answer, and its session's last turn may not have been read yet.
    with contextlib.suppress(GoodcallError):
        app.wait_until_caught_up(lambda: None, timeout=_SETTLE_SECONDS)
    known = bool(app.space.db.value("SELECT 1 FROM sessions WHERE id = ?", params.session))
    if known:
        sweeping.end_session(app.space, params.session)
        app.judge.look_again(params.session)
    return {"session": params.session, "ended": known}


@method("sweep", SweepParams)
def sweep(app: App, params: SweepParams, caller: Caller) -> object:
    """Waits for the model too, if there is one. `stuck` says why its look is missing."""
    space, session = app.space, _session(app, params, caller)
    sweeping.end_session(space, session)
    asked, stuck = app.judge.look_again(session), None
    if asked:
        caller.send_event({"waiting_for": "model"})
        app.judge.hurry()
        if not all(app.judge.wait_for(asked, lambda done: check_worth_waiting(app, caller)).values()):
            stuck = app.judge.why_stuck() or "it has not answered yet"
    unread = space.db.value("SELECT count(*) FROM turns WHERE session = ? AND verdict = 'unsupported'", session)
    files = {file for (file,) in space.db.rows("SELECT DISTINCT file FROM turns WHERE session = ?", session)}
    failed = [item.turn for item in space.turns.failed() if item.turn.session == session]
    damage = [item for item in space.checkpoints.damage() if item.file in files]
    return describe(space, [session], space.moments.unfinished(session)) | {
        "stuck": stuck,
        "unsupported_turns": 0 if asked else unread,
        "damage": damage + [Damage(turn.file, turn.line, DETECTOR_FAILED) for turn in failed],
    }


@method("turns_to_mark", TurnsParams)
def turns_to_mark(app: App, params: TurnsParams, caller: Caller) -> object:
    turns = [item.turn for item in marking.turns_to_mark(app.space, _session(app, params, caller), params.words)]
    return [{"id": turn.id, "ts": turn.ts, "excerpt": turn.own_words[:200]} for turn in turns[:_MOST_TURNS]]


@method("mark", MarkParams)
def mark(app: App, params: MarkParams, caller: Caller) -> object:
    moment = marking.mark(app.space, find_id(app.space, params.id, table="turns"), params.category)
    return listing.items(app.space, [moment])[0]


def _session(app: App, params: SweepParams, caller: Caller) -> str:
    """Waits until all is read, since an unread turn must not look like no turn."""
    announce = functools.cache(lambda: caller.send_event({"waiting_for": "transcripts"}))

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
