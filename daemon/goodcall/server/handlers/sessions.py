"""Finding a session, with its transcripts and its moments."""

import contextlib
from collections.abc import Callable

import msgspec

from goodcall.errors import GoodcallError
from goodcall.moments.lookup import find_session
from goodcall.moments.moment import Moment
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
    moments = list(map(_described, space.moments.of_session(found)))
    return Session(found, space.sessions.host_of(found) or "", space.sessions.files_of(found), moments)


@guards(SESSION)
def session_for_an_agent(relay: Relay, params: SessionParams, handle: Callable[[SessionParams], Session]) -> Session:
    found = handle(params)
    relay.check_sessions([found.id], "that session")
    relay.check_transcripts(found.files, found.id)
    return found


def _latest_in_checkout(space: Workspace, folder: str | None) -> str:
    """The latest session there. Unlike a review, a hand-over never falls back to another worktree or project."""
    if found := space.sessions.latest_in_checkout(Places().find(folder).checkout):
        return found
    raise GoodcallError("no session is known in this folder. Give a session's id, or a transcript's path")


def _described(moment: Moment) -> SessionMoment:
    edited = moment.wording if moment.writer == "user" else None
    return SessionMoment(
        id=moment.id,
        confirmed=moment.phase not in ("candidate", "rejected"),
        edited=msgspec.convert(edited, EditedWording, from_attributes=True) if edited else None,
        turn=moment.turn,
    )
