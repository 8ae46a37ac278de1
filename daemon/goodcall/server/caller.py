"""One request and its client, as a handler sees them."""

import socket
from collections.abc import Callable
from typing import Any

import msgspec

from goodcall import __version__
from goodcall.protocol import PROTOCOL_VERSION

Sessions = Callable[[], frozenset[str]]


class Request(msgspec.Struct, forbid_unknown_fields=True):
    v: int
    method: str
    params: dict[str, Any] = {}
    for_agent: str | None = None  # the reply will reach this agent's vendor


class CallerGoneError(Exception):
    """The client has disconnected, or has stopped reading."""


class Caller:
    def __init__(self, connection: socket.socket, withheld_sessions: Sessions = frozenset) -> None:
        self._connection = connection
        self.withheld_sessions = withheld_sessions

    def without(self, sessions: Sessions) -> "Caller":
        """The same client, for a request that must not draw on these sessions."""
        return Caller(self._connection, sessions)

    def send_event(self, event: object) -> None:
        """Sends progress or a notice ahead of the reply."""
        self.send({"event": event})

    def check_present(self) -> None:
        """Raises CallerGoneError after a disconnect. A client that only closed its sending half is still there."""
        self._send_bytes(b"")

    def send(self, message: dict[str, object]) -> None:
        self._send_bytes(msgspec.json.encode({"v": PROTOCOL_VERSION, "version": __version__, **message}) + b"\n")

    def _send_bytes(self, data: bytes) -> None:
        try:
            self._connection.sendall(data)
        except OSError:
            raise CallerGoneError from None
