"""Finding a session, with its transcripts and its moments."""

import contextlib
from collections.abc import Callable

import msgspec

from goodcall.errors import GoodcallError
from goodcall.moments.lookup import find_session
from goodcall.moments.queue import Moment
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Places
from goodcall.protocol.sessions import SESSION, EditedWording, Session, SessionMoment, SessionParams
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.relay import Relay

_SETTLE_SECONDS = 5


@handles(SESSION)
def session(app: App, params: SessionParams, caller: Caller) -> Session:
    # The session that is asked about is often the one in progress.
    with contextlib.suppress(GoodcallError):
        app.wait_until_caught_up(lambda: None, timeout=_SETTLE_SECONDS)
    space = app.space
    found = find_session(space, params.session) if params.session else _latest_in_checkout(space, params.folder)
    host = space.db.value("SELECT host FROM sessions WHERE id = ?", found)
    files = {file for (file,) in space.db.rows("SELECT DISTINCT file FROM turns WHERE session = ?", found)}
    if host == "codex":  # a later file of the session may hold no new turn, but is named after it
        named = space.db.rows("SELECT path FROM files WHERE host = ? AND instr(path, ?)", host, f"-{found}")
        files.update(path for (path,) in named)
    moments = space.moments.select("session = ? ORDER BY ts", found)
    return Session(found, host, sorted(files), list(map(_described, moments)))


@guards(SESSION)
def session_for_an_agent(relay: Relay, params: SessionParams, handle: Callable[[SessionParams], Session]) -> Session:
    found = handle(params)
    relay.check_sessions([found.id], "that session")
    relay.check_transcripts(found.files)
    return found


def _latest_in_checkout(space: Workspace, folder: str | None) -> str:
    """Unlike a review, a hand-over must never fall back to another worktree or project."""
    checkout = Places().find(folder).checkout
    rows = space.db.rows(
        "SELECT session FROM turns JOIN sessions ON sessions.id = session"
        " WHERE ?1 IS NULL OR json_extract(CAST(place AS TEXT), '$.checkout') = ?1 ORDER BY active_at DESC LIMIT 1",
        checkout,
    )
    for (found,) in rows:
        return str(found)
    raise GoodcallError("no session is known in this folder. Give a session's id, or a transcript's path")


def _described(moment: Moment) -> SessionMoment:
    edited = moment.wording if moment.writer == "user" else None
    return SessionMoment(
        id=moment.id,
        confirmed=moment.state != "candidate" or moment.review == "kept" or moment.stage != "queued",
        edited=msgspec.convert(edited, EditedWording, from_attributes=True) if edited else None,
        turn=moment.turn,
    )
