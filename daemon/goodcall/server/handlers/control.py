"""Liveness, stopping, pausing and live notices."""

import contextlib
import os
import queue

from goodcall import __version__
from goodcall.errors import GoodcallError
from goodcall.protocol.control import (
    PAUSE,
    PING,
    RESUME,
    SHUTDOWN,
    WATCH,
    CaptureNotice,
    Pause,
    Pong,
    Process,
    WatchEvent,
)
from goodcall.protocol.hooks import TAKE_NOTICES, HookParams
from goodcall.protocol.method import Params
from goodcall.server.app import App
from goodcall.server.caller import Caller, CallerGoneError
from goodcall.server.handlers import handles
from goodcall.store.consent import Paused, Resumed

_SETTLE_SECONDS = 3


@handles(PING)
def ping(app: App, params: Params, caller: Caller) -> Pong:
    return Pong(os.getpid(), __version__)


@handles(SHUTDOWN)
def shutdown(app: App, params: Params, caller: Caller) -> Process:
    # Answered from here, since the process may be gone before the usual reply is sent.
    caller.send({"ok": True, "result": Process(os.getpid())})
    app.stop_requested.set()
    raise CallerGoneError


@handles(PAUSE)
def pause(app: App, params: Params, caller: Caller) -> Pause:
    if not app.space.consent.paused_since:
        app.space.ledger.append(Paused())
        app.space.admission.pause.follow(app.pipeline.unread)
    return Pause(app.space.consent.paused_since)


@handles(RESUME)
def resume(app: App, params: Params, caller: Caller) -> Pause:
    if app.space.consent.paused_since:
        # Pass over what was typed while paused first, in case a host's clock runs ahead of ours.
        with contextlib.suppress(GoodcallError):
            app.wait_until_caught_up(caller.check_present, timeout=_SETTLE_SECONDS)
        app.space.admission.pause.note_end(app.pipeline.unread())
        app.space.ledger.append(Resumed())
    return Pause(None)


@handles(WATCH)
def watch(app: App, params: Params, caller: Caller[WatchEvent]) -> None:
    with app.notices.listening() as notices:
        caller.send_event(WatchEvent(watching=True))
        while not app.stop_requested.is_set():
            try:
                notice = notices.get(timeout=5)
            except queue.Empty:
                caller.check_present()
            else:
                capture = CaptureNotice(
                    notice.id,
                    notice.session,
                    notice.ts,
                    notice.category,
                    notice.summary,
                    notice.anonymized,
                    notice.line,
                    notice.title,
                )
                caller.send_event(WatchEvent(capture=capture))


@handles(TAKE_NOTICES)
def take_notices(app: App, params: HookParams, caller: Caller) -> list[str]:
    """The lines for a session's captures that have not been shown yet. One dropped meanwhile is left out."""
    return [notice.line for notice in app.notices.take(params["session"]) if app.space.moments.get(notice.id)]
