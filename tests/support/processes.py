"""Starts goodcall's processes. Imports are most of a short test's cost, so most are forked with those done.

A process is started afresh where forking would differ or is not safe, and always with `pytest --fresh-processes`.
"""

import functools
import os
import select
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from goodcall.models.child import ONE_THREAD
from tests.support.forked import SERVER_ENV, Forked, suits_a_fork

_readers = ThreadPoolExecutor(64)
_servers = []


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
    if forked and suits_a_fork(command, env):
        return Forked(_server(), command, [0, 1, 2] if terminal is None else [terminal] * 3, **options)
    return subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, **options)


def start_piped(command, *, env, cwd, forked):
    """Like `subprocess.Popen`, with pipes of bytes for standard input and output."""
    if forked and suits_a_fork(command, env):
        return Forked.piped(large_server(), command, env, cwd)
    return subprocess.Popen(command, env=env, cwd=cwd, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def run(command, *, env, cwd, forked, input="", timeout=120):
    """Like `subprocess.run`, with the output captured as text."""
    if not (forked and suits_a_fork(command, env) and len(input.encode()) <= select.PIPE_BUF):
        return subprocess.run(
            command, env=env, cwd=cwd, input=input, capture_output=True, encoding="utf-8", timeout=timeout
        )
    (stdin, typing), (stdout, out), (stderr, err) = os.pipe(), os.pipe(), os.pipe()
    os.write(typing, input.encode())
    process = Forked(_server(), command, [stdin, out, err], env, cwd)
    for end in (stdin, typing, out, err):
        os.close(end)
    with open(stdout, encoding="utf-8") as output, open(stderr, encoding="utf-8") as errors:
        readings = [_readers.submit(output.read), _readers.submit(errors.read)]
        try:
            return subprocess.CompletedProcess(command, process.wait(timeout), *(it.result(timeout) for it in readings))
        finally:
            process.kill()


@functools.cache
def large_server():
    """The connection to the fork server that has numpy, the HTTP client and the MCP library loaded."""
    return _start_server()


@functools.cache
def _server():
    return _start_server(large_server().fileno())


def _start_server(*others):
    """Returns the connection to a new fork server, which ends when that closes."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    descriptors = [theirs.fileno(), *others]
    command = [sys.executable, "-P", Path(__file__).with_name("fork_server.py"), *map(str, descriptors)]
    with theirs, tempfile.TemporaryDirectory() as home:
        env = SERVER_ENV | ONE_THREAD | {"HOME": home}
        _servers.append(subprocess.Popen(command, env=env, cwd="/", stdin=subprocess.DEVNULL, pass_fds=descriptors))
    return ours
