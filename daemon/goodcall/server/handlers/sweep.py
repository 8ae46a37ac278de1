"""Ending a session, and looking at it again."""

import contextlib

from goodcall.errors import GoodcallError
from goodcall.judgment import sweep as sweeping
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import Params, method

_SETTLE_SECONDS = 3


class EndParams(Params):
    session: str


@method("end_session", EndParams)
def end_session(app: App, params: EndParams, caller: Caller) -> object:
    # A hook does not stay for the answer, and its session's last turn may not have been read yet.
    with contextlib.suppress(GoodcallError):
        app.wait_until_caught_up(lambda: None, timeout=_SETTLE_SECONDS)
    known = bool(app.space.db.value("SELECT 1 FROM sessions WHERE id = ?", params.session))
    if known:
        sweeping.end_session(app.space, params.session)
    return {"session": params.session, "ended": known}
