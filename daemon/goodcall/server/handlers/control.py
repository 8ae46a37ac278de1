"""Liveness, stopping, pausing and live notices."""

import contextlib
import os
import queue

import msgspec

from goodcall import __version__
from goodcall.errors import GoodcallError
from goodcall.server.app import App
from goodcall.server.caller import Caller, CallerGoneError
from goodcall.server.handlers import Params, method

_SETTLE_SECONDS = 3


@method("ping", Params)
def ping(app: App, params: Params, caller: Caller) -> object:
    return {"pid": os.getpid(), "version": __version__}


@method("shutdown", Params)
def shutdown(app: App, params: Params, caller: Caller) -> object:
    # Answered from here, since the process may be gone before the usual reply is sent.
    caller.send({"ok": True, "result": {"pid": os.getpid()}})
    app.stop_requested.set()
    raise CallerGoneError


@method("pause", Params)
def pause(app: App, params: Params, caller: Caller) -> object:
    if not app.space.consent.paused_since:
        app.space.ledger.record("pause")
    return {"paused_since": app.space.consent.paused_since}


@method("resume", Params)
def resume(app: App, params: Params, caller: Caller) -> object:
    if app.space.consent.paused_since:
        # Pass over what was typed while paused first, in case a host's clock runs ahead of ours.
        with contextlib.suppress(GoodcallError):
            app.wait_until_caught_up(caller.check_present, timeout=_SETTLE_SECONDS)
        app.space.ledger.record("resume")
    return {"paused_since": None}


@method("watch", Params)
def watch(app: App, params: Params, caller: Caller) -> object:
    with app.notices.listening() as notices:
        caller.send_event({"watching": True})
        while not app.stop_requested.is_set():
            try:
                notice = notices.get(timeout=5)
            except queue.Empty:
                caller.check_present()
            else:
                caller.send_event({"capture": msgspec.to_builtins(notice) | {"line": notice.line}})
    return None


class NoticesParams(Params):
    session: str


@method("take_notices", NoticesParams)
def take_notices(app: App, params: NoticesParams, caller: Caller) -> object:
    """The lines for a session's captures that have not been shown yet. One dropped meanwhile is left out."""
    return [notice.line for notice in app.notices.take(params.session) if app.space.moments.get(notice.id)]
