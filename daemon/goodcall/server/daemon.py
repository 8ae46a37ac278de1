"""The daemon's life: consent, the instance lock, start-up, signals and a clean end."""

import contextlib
import ctypes
import os
import socket
import threading
from collections.abc import Iterator
from functools import partial

import structlog
from filelock import FileLock, Timeout

from goodcall import __version__
from goodcall.config import LiveConfig
from goodcall.errors import GoodcallError
from goodcall.locations import Locations
from goodcall.server.app import App
from goodcall.server.handlers import dispatch, load_handlers
from goodcall.server.logs import start_logging
from goodcall.server.new_version import VersionWatch, become_the_new_version
from goodcall.server.recovery import open_workspace
from goodcall.server.schedule import Schedule
from goodcall.server.socket_server import SocketServer
from goodcall.server.state_lock import state_lock
from goodcall.server.stop_signals import StopSignals
from goodcall.store.clean_close import note_clean_close, take_clean_close
from goodcall.store.consent import has_consent
from goodcall.store.database import CorruptDatabaseError
from goodcall.store.files import explaining

log = structlog.get_logger()

_M_ARENA_MAX = -8
_LOCK_WAIT_SECONDS = 0.5  # `start` and `stop` hold the lock for an instant to see if it is free


def run_daemon(locations: Locations) -> None:
    """Returns when told to stop. Without consent it returns at once, having read and written nothing."""
    if not has_consent(locations):
        notify_ready()
        return
    os.umask(0o077)
    _share_one_heap()
    stop_requested = threading.Event()
    signals = StopSignals(stop_requested)
    locations.check()
    versions = VersionWatch()
    with explaining("open", locations.log):
        start_logging(locations.log)
    with only_instance(locations):
        try:
            config = LiveConfig(locations)
            load_handlers()
            while _serve(locations, config, stop_requested, versions):
                stop_requested.clear()
                if signals.received:  # only now, or the clearing could swallow a signal
                    break
        except GoodcallError as error:
            log.error("cannot_run", error=str(error))
            raise
        log.info("stopped")
    if versions.is_replaced:
        signals.release()  # first, or a signal that came just before the exec would be lost
        if not signals.received:
            become_the_new_version()


def _share_one_heap() -> None:
    """Stops glibc from giving each thread a heap of its own, which holds on to 5 MiB after a first index."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def notify_ready() -> None:
    """Tells systemd, if it is listening, that start-up is over."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notifier:
            notifier.sendto(b"READY=1", "\0" + address[1:] if address.startswith("@") else address)


def _serve(locations: Locations, config: LiveConfig, stop_requested: threading.Event, versions: VersionWatch) -> bool:
    """Runs until a stop is requested. True if that was only to rebuild a lost database."""
    trusted = take_clean_close(locations.database)
    with contextlib.ExitStack() as stack:
        try:
            space = open_workspace(locations, config, check=not trusted)
            stack.callback(space.db.close)
            app = App(space, stop_requested)
        except CorruptDatabaseError:
            if trusted:
                return True  # the next round checks it
            raise
        app.start()
        stack.callback(app.close)
        schedule = Schedule(app, versions)
        schedule.start()
        stack.callback(schedule.stop)
        server = SocketServer(locations.socket, partial(dispatch, app))
        server.start()
        stack.callback(server.close)
        notify_ready()
        log.info("started", version=__version__, pid=os.getpid())
        stop_requested.wait()
        was_lost = space.db.is_lost
    if not space.db.is_lost:  # asked again, since the last of the work may have met damage
        note_clean_close(locations.database)
    return was_lost and has_consent(locations)


@contextlib.contextmanager
def only_instance(locations: Locations) -> Iterator[None]:
    """Holds the lock that keeps a second daemon, or a restore, off this state."""
    lock = FileLock(locations.instance_lock, timeout=_LOCK_WAIT_SECONDS, mode=0o600, fallback_to_soft=False)
    with explaining("lock", locations.instance_lock):
        locations.state_dir.chmod(0o700)
        try:
            lock.acquire()
        except Timeout:
            raise GoodcallError("the daemon is already running. See: goodcall status") from None
    try:
        with state_lock(locations):
            yield
    finally:
        lock.release()
