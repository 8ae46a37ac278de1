"""Answers the reading methods of one client, which is on standard input, while the daemon is stopped."""

import contextlib
import os
import signal
import socket
import sys

import structlog

from goodcall.config import LiveConfig
from goodcall.locations import Locations, locate
from goodcall.protocol.connection import DaemonDownError
from goodcall.server.app import Stored
from goodcall.server.caller import Caller, CallerGoneError, Request
from goodcall.server.handlers import dispatch, load_handlers
from goodcall.server.recovery import open_workspace
from goodcall.server.socket_server import answer
from goodcall.store.consent import has_consent


def main() -> None:
    os.umask(0o077)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches the client too, which reports it
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    load_handlers()
    with socket.socket(fileno=sys.stdin.fileno()) as connection, contextlib.suppress(CallerGoneError, OSError):
        caller: Caller = Caller(connection)
        caller.send(answer(connection.makefile("rb").readline(), caller, _dispatch_on_stored))


def _dispatch_on_stored(request: Request, caller: Caller) -> object:
    locations: Locations = locate()
    if not has_consent(locations):
        raise DaemonDownError
    space = open_workspace(locations, LiveConfig(locations), check=False)
    with contextlib.closing(space.db):
        return dispatch(Stored(space), request, caller)


if __name__ == "__main__":
    main()
