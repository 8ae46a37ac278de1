"""Requests to the daemon. `status` and the hooks load this on every call, so it imports almost nothing."""

from __future__ import annotations

import _socket  # the `socket` wrapper alone takes a quarter of a quick command's time to import

from goodcall.errors import ConfigError, GoodcallError, NotRunningError, StoreError, UsageError
from goodcall.paths import socket_path
from goodcall.protocol import MAX_REQUEST_BYTES, PROTOCOL_VERSION, SocketAddress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any, Literal, overload

    from goodcall.protocol.hooks import HookParams
    from goodcall.protocol.status import Status, StatusParams

_ERRORS = {kind.code: kind for kind in (UsageError, ConfigError, StoreError, NotRunningError)}
_envelope: dict[str, object] = {"v": PROTOCOL_VERSION}

# What to do about a daemon of another version. The command line sets it.
on_other_version: Callable[[str], object] = lambda running: None  # noqa: E731


class DaemonError(GoodcallError):
    """A refusal that a command may want to act on. `code` and `details` are the daemon's."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.code = error["code"]
        self.exit_status = error.get("exit_status", self.exit_status)
        self.details = error.get("details")


class AnswerWantedError(Exception):
    """The daemon has a request for the agent. Not a GoodcallError, so that no command's fallback swallows it."""

    def __init__(self, request: object) -> None:
        super().__init__()
        self.request = request


if TYPE_CHECKING:

    @overload
    def quick_call(method: Literal["status"], params: StatusParams, *, timeout: float) -> Status: ...
    @overload
    def quick_call(method: Literal["take_notices"], params: HookParams, *, timeout: float) -> list[str]: ...


def quick_call(method: str, params: Mapping[str, object], *, timeout: float) -> object:
    """Returns the method's result like `calls.call`, without loading its declaration."""
    request, connection = encode(method, params), connect(timeout)
    try:
        return exchange(connection, request)
    finally:
        connection.close()


def running_version(timeout: float) -> str:
    """Returns the daemon's version. Every reply states it, even the refusal that an agent gets."""
    connection = connect(timeout)
    try:
        for reply in _replies(connection, encode("ping", {})):
            return str(reply["version"])
    finally:
        connection.close()
    raise NotRunningError("the daemon stopped before it answered. See: goodcall logs")


def exchange(connection: _socket.socket, request: bytes, on_event: Callable[[object], None] | None = None) -> object:
    """Sends a request and returns its result, or raises its error."""
    for reply in _replies(connection, request):
        if "event" not in reply:
            return _result(reply)
        if on_event:
            on_event(reply["event"])
    raise NotRunningError("the daemon stopped before it answered. See: goodcall logs")


def speak_for(agent: str, session: str | None = None) -> None:
    """From now on, the daemon answers only with what may be shown to that agent."""
    _envelope["for_agent"] = agent
    if session:
        _envelope["agent_session"] = session


def answer_as_model(resume: Callable[[], object]) -> None:
    """From now on, the agent offers to do any model job. `resume` gives the `Resume` to send, as JSON values."""
    _envelope["as_model"] = resume


def answers_as_model() -> bool:
    return "as_model" in _envelope


def speaks_for_an_agent() -> bool:
    return "for_agent" in _envelope


def tell(method: Literal["end_session"], params: HookParams, *, timeout: float) -> None:
    """Sends a request, and does not stay for the answer."""
    request, connection = encode(method, params), connect(timeout)
    try:
        connection.sendall(request)
    finally:
        connection.close()


def encode(method: str, params: Mapping[str, object]) -> bytes:
    if not params and not speaks_for_an_agent():
        return f'{{"v": {PROTOCOL_VERSION}, "method": "{method}", "params": {{}}}}\n'.encode()
    import json

    try:
        envelope = {name: value() if callable(value) else value for name, value in _envelope.items()}
        request = json.dumps(envelope | {"method": method, "params": params}, ensure_ascii=False).encode() + b"\n"
    except UnicodeEncodeError:
        raise UsageError("an argument is not valid UTF-8") from None
    if len(request) > MAX_REQUEST_BYTES:
        raise UsageError(f"the request is over the daemon's limit of {MAX_REQUEST_BYTES:,} bytes")
    return request


def connect(timeout: float | None) -> _socket.socket:
    path = socket_path()
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    connection.settimeout(timeout)
    try:
        with SocketAddress(path) as address:
            connection.connect(address)
    except OSError as error:
        connection.close()
        if isinstance(error, FileNotFoundError | NotADirectoryError | ConnectionRefusedError):
            raise DaemonDownError from None
        raise GoodcallError(f"cannot reach the daemon at {path}: {error.strerror or 'no answer'}") from None
    return connection


class DaemonDownError(NotRunningError):
    """Works out its advice only when shown, since a hook that ignores it must not pay for that."""

    def __str__(self) -> str:
        from goodcall.locations import locate
        from goodcall.store.consent import why_not_set_up

        try:
            reason = why_not_set_up(locate())
        except GoodcallError as error:
            reason = str(error)
        if reason:
            return f"the daemon is not running: {reason}"
        return "the daemon is not running. Start it with: goodcall start"


def _replies(connection: _socket.socket, request: bytes) -> Iterator[dict[str, Any]]:
    pending = bytearray()
    try:
        connection.sendall(request)
        import json  # only now, so that the daemon works while it loads: that is a third of a quick command's time

        while chunk := connection.recv(1 << 16):
            pending += chunk
            if b"\n" in chunk:
                *lines, pending = pending.split(b"\n")
                yield from map(json.loads, lines)
    except TimeoutError:
        raise GoodcallError("the daemon did not answer in time. If that lasts, run: goodcall restart") from None
    except ConnectionError:
        return


def _result(reply: dict[str, Any]) -> Any:
    if reply["ok"]:
        return reply["result"]
    error = reply["error"]
    if error["code"] == "answer_needed":
        raise AnswerWantedError(error["details"])
    refusal = _ERRORS[error["code"]](error["message"]) if error["code"] in _ERRORS else DaemonError(error)
    refusal.advice = error.get("advice")
    raise refusal
