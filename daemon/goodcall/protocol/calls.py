"""Typed requests to the daemon."""

import contextlib
import functools
import socket
import sys
from collections.abc import Callable, Iterator
from typing import TypeVar

import msgspec

from goodcall import __version__
from goodcall.errors import GoodcallError
from goodcall.protocol import connection
from goodcall.protocol.connection import DaemonDownError
from goodcall.protocol.control import PING, SHUTDOWN
from goodcall.protocol.method import Method, P, R, ReadingMethod

_T = TypeVar("_T")
_PING_SECONDS = 3


def call(
    method: Method[P, R, _T], params: P, *, timeout: float | None = 60, on_event: Callable[[_T], None] | None = None
) -> R:
    """Returns the method's result. `timeout` is the longest silence to bear; `on_event` gets what precedes it."""

    def receive(event: object) -> None:
        if on_event and method.events:
            on_event(typed(event, method.events))

    if method.name not in (PING.name, SHUTDOWN.name):
        _check_version()
    request = connection.encode(method.name, msgspec.to_builtins(params))
    with _connected(timeout, reading=isinstance(method, ReadingMethod)) as daemon:
        return typed(connection.exchange(daemon, request, receive), method.result)


def typed(sent: object, kind: type[_T]) -> _T:
    """Converts what the daemon sent to its declared type."""
    try:
        return msgspec.convert(sent, kind)
    except msgspec.ValidationError:
        raise GoodcallError("the daemon's reply does not fit this version of goodcall. See: goodcall doctor") from None


@functools.cache
def _check_version() -> None:
    """Gives `on_other_version` its say before such a daemon can act on a request that it may not understand."""
    with contextlib.suppress(GoodcallError):  # the request itself will meet the same error
        if (running := connection.running_version(_PING_SECONDS)) != __version__:
            connection.on_other_version(running)


@contextlib.contextmanager
def _connected(timeout: float | None, *, reading: bool) -> Iterator[socket.socket]:
    with contextlib.ExitStack() as stack:
        try:
            daemon = stack.enter_context(socket.socket(fileno=connection.connect(timeout).detach()))
        except DaemonDownError:
            if not reading:
                raise
            daemon = stack.enter_context(_stand_in())
        daemon.settimeout(timeout)
        yield daemon


@contextlib.contextmanager
def _stand_in() -> Iterator[socket.socket]:
    """Connects to a process that answers one client from what is stored, with the daemon's own handlers."""
    import subprocess

    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen([sys.executable, "-P", "-m", "goodcall.server.stand_in"], stdin=theirs.fileno())
    with process, ours:  # it ends when its client hangs up
        yield ours
