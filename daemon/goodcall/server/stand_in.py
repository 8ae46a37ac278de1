"""Answers the reading methods of one client, which is on standard input, while the daemon is stopped."""

import contextlib
import os
import signal
import socket
import sys

import msgspec
import structlog
from filelock import FileLock, Timeout

from goodcall.config import LiveConfig
from goodcall.locations import Locations, locate
from goodcall.moments.workspace import Workspace
from goodcall.protocol import connection
from goodcall.protocol.connection import DaemonDownError
from goodcall.server.app import Stored
from goodcall.server.caller import Caller, CallerGoneError, SocketRequest
from goodcall.server.handlers import dispatch, load_handlers
from goodcall.server.recovery import open_workspace
from goodcall.server.socket_server import answer
from goodcall.server.state_lock import state_lock
from goodcall.server.upkeep import apply_rules
from goodcall.store.consent import has_consent
from goodcall.store.database import CorruptDatabaseError
from goodcall.store.files import explaining

_RETRY_SECONDS = 0.1


def main() -> None:
    os.umask(0o077)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches the client too, which reports it
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    load_handlers()
    with socket.socket(fileno=sys.stdin.fileno()) as client, contextlib.suppress(CallerGoneError, OSError):
        caller: Caller[object] = Caller(client)
        caller.send(answer(client.makefile("rb").readline(), caller, _dispatch_on_stored))


def _dispatch_on_stored(request: SocketRequest, caller: Caller[object]) -> object:
    locations = locate()
    if not has_consent(locations):
        raise DaemonDownError
    locations.check()
    lock = state_lock(locations)
    while not _try_to_take(lock, locations):
        caller.check_present()
        with contextlib.suppress(DaemonDownError), contextlib.closing(connection.connect(None)) as daemon:
            return connection.exchange(daemon, msgspec.json.encode(request) + b"\n", caller.send_event)  # just started
    try:
        space = _open(locations)
    finally:
        lock.release()  # what is left only reads, which a daemon that starts meanwhile does not disturb
    with contextlib.closing(space.db):
        return dispatch(Stored(space), request, caller)


def _try_to_take(lock: FileLock, locations: Locations) -> bool:
    with explaining("lock", locations.state_dir), contextlib.suppress(Timeout):
        return bool(lock.acquire(timeout=_RETRY_SECONDS))
    return False


def _open(locations: Locations) -> Workspace:
    config = LiveConfig(locations)
    try:
        space = open_workspace(locations, config, check=False)
    except CorruptDatabaseError:
        space = open_workspace(locations, config)
    apply_rules(space, config.current())  # a repo may have been skipped since the daemon stopped
    return space


if __name__ == "__main__":
    main()
