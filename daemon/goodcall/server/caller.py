"""The client of one request, as a handler sees it."""

import socket

import msgspec

from goodcall import __version__
from goodcall.protocol import PROTOCOL_VERSION


class CallerGoneError(Exception):
    """The client has disconnected, or has stopped reading."""


class Caller:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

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
