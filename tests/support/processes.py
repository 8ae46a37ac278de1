"""Starts goodcall's processes. Imports are most of a short test's cost, so most are forked with those done.

A process is started afresh where forking would differ or is not safe, and always with `pytest --fresh-processes`.
"""

import contextlib
import functools
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_SERVER_ENV = {"LANG": "C.UTF-8"}
_READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_")  # by the interpreter, so a fork cannot follow them
_readers = ThreadPoolExecutor(64)


def can_fork():
    """macOS's system libraries do not survive a fork, and an old kernel has no way to wait on a process's end."""
    try:
        os.close(os.pidfd_open(os.getpid()))
    except (AttributeError, OSError):
        return False
    return True


def start(command, *, env, cwd, forked, umask=-1, terminal=None):
    """Like `subprocess.Popen`: on the test's own streams, or on a terminal in a session of its own."""
    options = {"env": env, "cwd": cwd, "umask": umask, "start_new_session": terminal is not None}
    if forked and _suits_a_fork(command, env):
        return _Forked(command, [0, 1, 2] if terminal is None else [terminal] * 3, **options)
    return subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, **options)


def run(command, *, env, cwd, forked, input="", timeout=120):
    """Like `subprocess.run`, with the output captured as text."""
    if not (forked and _suits_a_fork(command, env) and len(input.encode()) <= select.PIPE_BUF):
        return subprocess.run(
            command, env=env, cwd=cwd, input=input, capture_output=True, encoding="utf-8", timeout=timeout
        )
    (stdin, typing), (stdout, out), (stderr, err) = os.pipe(), os.pipe(), os.pipe()
    os.write(typing, input.encode())
    process = _Forked(command, [stdin, out, err], env, cwd)
    for end in (stdin, typing, out, err):
        os.close(end)
    with open(stdout, encoding="utf-8") as output, open(stderr, encoding="utf-8") as errors:
        readings = [_readers.submit(output.read), _readers.submit(errors.read)]
        try:
            return subprocess.CompletedProcess(command, process.wait(timeout), *(it.result(timeout) for it in readings))
        finally:
            process.kill()


def _suits_a_fork(command, env):
    at_start = {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}
    return command[0] == sys.executable and at_start == _SERVER_ENV


def _own_umask():
    os.umask(mask := os.umask(0o022))
    return mask


@functools.cache
def _server():
    """The connection to this test process's fork server, which ends when that closes, and the server itself."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    command = [sys.executable, "-P", Path(__file__).with_name("fork_server.py"), str(theirs.fileno())]
    with theirs, tempfile.TemporaryDirectory() as home:
        env = _SERVER_ENV | {"HOME": home}
        return ours, subprocess.Popen(command, env=env, cwd="/", stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()])


class _Forked:
    """The part of `subprocess.Popen` that the tests use."""

    def __init__(self, command, streams, env, cwd, umask=-1, start_new_session=False):
        self.args, self.returncode = [str(part) for part in command], None
        request = {
            "command": self.args,
            "arguments": self.args[2:] if self.args[1] == "-P" else self.args[1:],
            "env": {name: os.fspath(value) for name, value in env.items()},
            "cwd": os.path.abspath(cwd),
            "umask": _own_umask() if umask < 0 else umask,
            "start_new_session": start_new_session,
        }
        self._report, writer = os.pipe()
        socket.send_fds(_server()[0], [json.dumps(request).encode()], [*streams, writer])
        os.close(writer)
        self.pid = self._next_number()

    def poll(self, timeout=0):
        if self.returncode is None and select.select([self._report], [], [], timeout)[0]:
            self.returncode = self._next_number()
            os.close(self._report)
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):  # it has just ended
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _next_number(self):
        number = os.read(self._report, 12)
        assert number, "the fork server has died; `pytest --fresh-processes` does without it"
        return int(number)
