"""Heavy work in a child process that starts on demand and leaves when idle, so that its memory goes with it.

The parent holds a `Child`; the child's module calls `serve`. They exchange one line of JSON each way.
"""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any, Generic, TypeVar

import msgspec

from goodcall.errors import GoodcallError

IDLE_SECONDS = 40.0
_LOW_PRIORITY = 10  # as `nice` gives; on a busy machine, a tenth of a normal process's share
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}

Request = TypeVar("Request")
Answer = TypeVar("Answer")


class ChildError(GoodcallError):
    """The child process failed, died or took too long."""

    code = "child"


class ChildClosedError(ChildError):
    """`close` was called during the call."""


class _Reply(msgspec.Struct):
    answer: msgspec.Raw = msgspec.Raw(b"null")
    error: str | None = None


class _Process:
    """One run of the child. Threads do the piping, so that a stuck child never blocks a caller past its timeout."""

    def __init__(self, command: list[str], low_priority: bool) -> None:
        self.popen = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a traceback could hold a user's text
            env=os.environ | ONE_THREAD,
        )
        if low_priority:
            with contextlib.suppress(OSError):  # it has died, or its priority is lower already
                os.setpriority(os.PRIO_PROCESS, self.popen.pid, _LOW_PRIORITY)
        self.requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._send, args=(self.popen.stdin,), daemon=True).start()
        threading.Thread(target=self._receive, args=(self.popen.stdout,), daemon=True).start()

    def stop(self) -> None:
        self.popen.kill()
        self.popen.wait()

    def _send(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # `_receive` reports the child's death
            for line in iter(self.requests.get, None):
                pipe.write(line)
                pipe.flush()

    def _receive(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                if line.endswith(b"\n"):
                    self.replies.put(line)
        self.popen.wait()
        self.requests.put(None)
        self.replies.put(None)


class Child(Generic[Answer]):
    """Calls the `serve` loop of `python -m MODULE`. Thread-safe; a request must be safe to repeat."""

    def __init__(
        self, module: str, answer_type: type[Answer], idle_seconds: float = IDLE_SECONDS, *, low_priority: bool = False
    ) -> None:
        self._low_priority = low_priority
        self._module = module
        self._answer_type = answer_type
        # -P keeps the working folder, which may be anyone's repository, off the import path.
        self._command = [sys.executable, "-P", "-m", module, str(idle_seconds)]
        self._process: _Process | None = None
        self._lock = threading.Lock()
        self._closings = 0

    @property
    def pid(self) -> int | None:
        """The child's process id while it runs."""
        process = self._process
        return process.popen.pid if process and process.popen.returncode is None else None

    def call(self, request: object, timeout: float = 60.0) -> Answer:
        line = msgspec.json.encode(request) + b"\n"
        timeout *= 10 if self._low_priority else 1
        with self._lock:
            closings = self._closings
            received = self._exchange(line, timeout)
            if received is None and closings == self._closings:  # it died, or left idle just as we wrote
                received = self._exchange(line, timeout)
        if received is None:
            failure = ChildError if closings == self._closings else ChildClosedError
            raise failure(f"The process of {self._module} ended without answering.")
        reply = msgspec.json.decode(received, type=_Reply)
        if reply.error is not None:
            raise ChildError(f"The process of {self._module} failed: {reply.error}")
        try:
            return msgspec.json.decode(reply.answer, type=self._answer_type)
        except msgspec.ValidationError:
            raise ChildError(f"The process of {self._module} gave an answer of the wrong shape.") from None

    def close(self) -> None:
        """End the process now, failing any call in progress. A later call starts another."""
        self._closings += 1
        if process := self._process:
            process.stop()

    def _exchange(self, line: bytes, timeout: float) -> bytes | None:
        if self._process is None or self.pid is None:
            try:
                self._process = _Process(self._command, self._low_priority)
            except OSError as error:
                raise ChildError(f"The process of {self._module} could not start: {error.strerror}.") from error
        process = self._process
        process.requests.put(line)
        try:
            return process.replies.get(timeout=timeout)
        except BaseException as error:  # an interrupt too: its late answer would go to the next caller
            process.stop()
            if isinstance(error, queue.Empty):
                raise ChildError(f"The process of {self._module} gave no answer in {timeout:g} seconds.") from None
            raise


def serve(handle: Callable[[Request], Any], request_type: type[Request]) -> None:
    """Answer a `Child`'s calls until none comes for a while, or the parent is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not reach the pipe
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        try:
            line = requests.get(timeout=float(sys.argv[1]))
        except queue.Empty:
            os._exit(0)  # a normal exit would trip over the thread that is blocked reading
        try:
            reply = _Reply(msgspec.Raw(msgspec.json.encode(handle(msgspec.json.decode(line, type=request_type)))))
        except Exception as error:
            # Only our own messages are known to be free of the request's text.
            reply = _Reply(error=str(error) if isinstance(error, GoodcallError) else type(error).__name__)
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)  # the pipe closes however the parent dies, and this thread sees it even in the middle of a job
