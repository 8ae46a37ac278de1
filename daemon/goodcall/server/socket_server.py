"""The owner-only Unix socket: one JSON request a line, and a thread for each client."""

import contextlib
import os
import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path

import msgspec
import structlog

from goodcall.errors import GoodcallError, UsageError, describe
from goodcall.peer import peer_uid
from goodcall.protocol import MAX_REQUEST_BYTES, PROTOCOL_VERSION, SocketAddress
from goodcall.server.caller import Caller, CallerGoneError, SocketRequest
from goodcall.store.files import explaining

log = structlog.get_logger()

_MAX_WAITING_CLIENTS = 32
_STALL_SECONDS = 30
_EXAMPLE = f'{{"v": {PROTOCOL_VERSION}, "method": "status"}}'


Dispatch = Callable[[SocketRequest, Caller[object]], object]


class SocketServer:
    def __init__(self, path: Path, dispatch: Dispatch) -> None:
        """Call this while holding the instance lock: it takes over whatever is at `path`."""
        self._path, self._dispatch = path, dispatch
        self._lock = threading.Lock()
        self._waiting: dict[socket.socket, None] = {}  # clients that owe us a request, longest first
        self._closing = False
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        with explaining("listen on", path), SocketAddress(str(path)) as address:
            path.unlink(missing_ok=True)
            self._listener.bind(address)
            path.chmod(0o600)
            self._listener.listen(128)

    def start(self) -> None:
        threading.Thread(target=self._accept_clients, name="socket", daemon=True).start()

    def close(self) -> None:
        self._closing = True
        with contextlib.suppress(OSError):
            self._path.unlink()
        _hang_up(self._listener)
        self._listener.close()

    def _accept_clients(self) -> None:
        while not self._closing:
            try:
                connection, _ = self._listener.accept()
            except OSError:
                time.sleep(0.1)  # out of descriptors, or closing
                continue
            try:
                threading.Thread(target=self._serve, args=(connection,), name="client", daemon=True).start()
            except RuntimeError:  # out of threads for now
                connection.close()

    def _serve(self, connection: socket.socket) -> None:
        caller: Caller[object] = Caller(connection)
        with connection, connection.makefile("rb") as lines, contextlib.suppress(OSError, CallerGoneError):
            connection.settimeout(_STALL_SECONDS)
            if peer_uid(connection) != os.getuid():
                caller.send(_refusal(GoodcallError("this socket serves only the user who runs the daemon")))
                return
            while line := self._next_line(connection, lines.readline):
                if len(line) > MAX_REQUEST_BYTES:
                    caller.send(_refusal(UsageError(f"the request is over the limit of {MAX_REQUEST_BYTES:,} bytes")))
                    while line and not line.endswith(b"\n"):
                        line = self._next_line(connection, lines.readline)
                elif line.strip():
                    caller.send(answer(line, caller, self._dispatch))

    def _next_line(self, connection: socket.socket, readline: Callable[[int], bytes]) -> bytes:
        with self._lock:
            self._waiting[connection] = None
            # Stalled clients make room for new ones, rather than shutting them out.
            if len(self._waiting) > _MAX_WAITING_CLIENTS:
                longest = next(iter(self._waiting))
                del self._waiting[longest]
                _hang_up(longest, socket.SHUT_RD)
        try:
            return readline(MAX_REQUEST_BYTES + 1)
        finally:
            with self._lock:
                self._waiting.pop(connection, None)


def answer(line: bytes, caller: Caller[object], dispatch: Dispatch) -> dict[str, object]:
    """Returns the reply to one line: a result or a refusal."""
    try:
        request = _parse(line)
        result = msgspec.json.encode(dispatch(request, caller))
        return {"ok": True, "result": msgspec.Raw(result)}
    except CallerGoneError:
        raise
    except GoodcallError as error:
        return _refusal(error)
    except Exception as error:
        log.exception("request_failed")
        return _refusal(GoodcallError(f"the daemon failed ({describe(error)}). See: goodcall logs"))


def _parse(line: bytes) -> SocketRequest:
    try:
        request = msgspec.json.decode(line, type=SocketRequest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"not a request: {error}. Send one line such as {_EXAMPLE}") from None
    except RecursionError:
        raise UsageError("not a request: it is nested too deeply") from None
    if request.v != PROTOCOL_VERSION:
        raise UsageError(f"this daemon speaks protocol version {PROTOCOL_VERSION}, not {request.v}")
    return request


def _refusal(error: GoodcallError) -> dict[str, object]:
    described = {"code": error.code, "message": str(error), "exit_status": error.exit_status}
    extras = {"details": error.details, "advice": error.advice}
    return {"ok": False, "error": described | {key: value for key, value in extras.items() if value is not None}}


def _hang_up(connection: socket.socket, how: int = socket.SHUT_RDWR) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(how)
