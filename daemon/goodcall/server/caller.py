"""One request and its client, as a handler sees them."""

import socket
from typing import TYPE_CHECKING, Any, Generic, Never, TypeVar

import msgspec

from goodcall import __version__
from goodcall.models.jobs.desk import Answerer
from goodcall.models.jobs.sight import Sight
from goodcall.protocol import PROTOCOL_VERSION
from goodcall.protocol.agent_view import agent_view
from goodcall.protocol.jobs import Resume

if TYPE_CHECKING:
    import typing_extensions

    _Event = typing_extensions.TypeVar("_Event", contravariant=True, default=Never)
else:
    _Event = TypeVar("_Event", contravariant=True)


class SocketRequest(msgspec.Struct, forbid_unknown_fields=True):
    v: int
    method: str
    params: dict[str, Any] = {}
    for_agent: str | None = None  # the reply will reach this agent's vendor
    agent_session: str | None = None  # the conversation's own, which tells what provider the agent runs on
    as_model: Resume | None = None  # the agent offers to answer this request's model job


class CallerGoneError(Exception):
    """The client has disconnected, or has stopped reading."""


class Caller(Generic[_Event]):
    def __init__(self, connection: socket.socket, sight: Sight | None = None, answerer: Answerer | None = None) -> None:
        self._connection, self.answerer = connection, answerer
        self.sight = sight  # what the calling agent may see; None for the user
        self.is_agent = sight is not None

    def for_agent(self, sight: Sight, answerer: Answerer | None) -> "Caller[_Event]":
        """Returns the same client, for a request that an agent makes."""
        return Caller(self._connection, sight, answerer)

    def withheld_sessions(self) -> frozenset[str]:
        return self.sight.withheld_sessions() if self.sight else frozenset()

    def send_event(self, event: _Event) -> None:
        """Sends progress or a notice ahead of the reply."""
        self.send({"event": agent_view(event) if self.is_agent else event})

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
