"""The daemon's process, seen from outside. There is no pid file to go stale: the socket and the lock tell the truth."""

import contextlib
import fcntl
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable

from goodcall.admin.service.launch import daemon_command, stderr_file
from goodcall.errors import GoodcallError, NotRunningError
from goodcall.locations import Locations
from goodcall.peer import peer_pid
from goodcall.protocol import SocketAddress
from goodcall.protocol.calls import call
from goodcall.protocol.connection import DaemonDownError
from goodcall.protocol.control import PING, SHUTDOWN
from goodcall.protocol.method import Params
from goodcall.store.files import explaining, make_private_folder

_ANSWER_SECONDS = 3
_SHUTDOWN_SECONDS = 20
_SIGNAL_SECONDS = 3
_POLL_SECONDS = 0.05


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def answering_pid() -> int | None:
    try:
        return call(PING, Params(), timeout=_ANSWER_SECONDS).pid
    except GoodcallError:
        return None


def is_alive(locations: Locations) -> bool:
    """Whether a daemon holds the instance lock, answering or not."""
    # Not through filelock, which would create the file and its folder on a machine that was never set up.
    with explaining("read", locations.instance_lock):
        try:
            with locations.instance_lock.open("rb") as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
    return False


def clear_stderr(locations: Locations) -> None:
    """Leaves an empty, private file, so that all it holds afterwards is from the coming start."""
    make_private_folder(locations.state_dir)
    with explaining("write to", stderr_file(locations)):
        os.close(os.open(stderr_file(locations), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))


def spawn_detached(locations: Locations) -> subprocess.Popen[bytes]:
    """Starts a daemon that outlives this terminal, and holds none of its pipes or folders open."""
    with explaining("start a daemon that writes to", stderr_file(locations)), stderr_file(locations).open("ab") as file:
        return subprocess.Popen(
            daemon_command(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=file,
            cwd="/",
            env={name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"},
            start_new_session=True,
            umask=0o077,
        )


def end(locations: Locations) -> bool:
    """Ends the daemon and waits until its lock is free. Says whether that took a signal."""

    def is_gone() -> bool:
        return not is_alive(locations)

    # One that is starting up or shutting down holds the lock without listening.
    wait_until(lambda: _listener_pid(locations) or is_gone(), _SHUTDOWN_SECONDS)
    pid = _listener_pid(locations)
    if wait_until(is_gone, _SHUTDOWN_SECONDS if _ask_to_stop() else 0):
        return False
    if pid is None:
        raise GoodcallError(
            f"a process holds {locations.instance_lock} but is not listening on {locations.socket}, so it was left "
            "alone. `lsof` on the first path names it."
        )
    for signal_number in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal_number)
        # A service manager may already have put another daemon in its place.
        if wait_until(lambda: is_gone() or _listener_pid(locations) not in (pid, None), _SIGNAL_SECONDS):
            return True
    raise GoodcallError(f"the daemon (pid {pid}) does not end, even when killed. It may be waiting for a disk.")


def _ask_to_stop() -> bool:
    try:
        call(SHUTDOWN, Params(), timeout=_ANSWER_SECONDS)
    except GoodcallError as error:
        # It may hang up before it answers, which is as good as a yes.
        return isinstance(error, NotRunningError) and not isinstance(error, DaemonDownError)
    return True


def _listener_pid(locations: Locations) -> int | None:
    """The kernel knows who listens on the socket even when that process is frozen."""
    try:
        with socket.socket(socket.AF_UNIX) as connection, SocketAddress(str(locations.socket)) as address:
            connection.settimeout(_ANSWER_SECONDS)
            connection.connect(address)
            # 0 stands for a process in another pid namespace, and to `kill` it would mean our own process group.
            return peer_pid(connection) or None
    except OSError:
        return None
