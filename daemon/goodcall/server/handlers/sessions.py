"""Finding a session, with its transcripts and its moments."""

import contextlib

from goodcall.errors import GoodcallError
from goodcall.moments.lookup import find_session
from goodcall.moments.queue import Moment
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Places
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import Params, method

_SETTLE_SECONDS = 5


class SessionParams(Params):
    session: str | None = None  # an id, or its start
    folder: str | None = None  # without `session`: the latest session in this folder's checkout, or anywhere


@method("session", SessionParams)
def session(app: App, params: SessionParams, caller: Caller) -> object:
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
    return {"id": found, "host": host, "files": sorted(files), "moments": [_fields(moment) for moment in moments]}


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


def _fields(moment: Moment) -> dict[str, object]:
    return {
        "id": moment.id,
        "confirmed": moment.state != "candidate" or moment.review == "kept" or moment.stage != "queued",
        "edited": moment.wording if moment.writer == "user" else None,
        "turn": moment.turn,
    }
