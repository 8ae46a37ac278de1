"""Install, start, stop and uninstall. Each returns what it did, in sentences for the user, and is safe to repeat."""

import shutil
from collections.abc import Callable

from goodcall.admin.service import process
from goodcall.admin.service.launch import settings_left_behind, stderr_file
from goodcall.admin.service.launchd import Launchd
from goodcall.admin.service.log_reader import LogReader, format_entry
from goodcall.admin.service.manager import ManagerError, ServiceManager
from goodcall.admin.service.systemd import Systemd
from goodcall.errors import GoodcallError
from goodcall.locations import Locations
from goodcall.store.consent import why_not_set_up
from goodcall.store.files import read_bytes

_START_SECONDS = 45
_REASON_LINES = 8
_NEARLY_FULL_BYTES = 1024 * 1024
_UNTIL_REBOOT = "It will not come back by itself after a reboot: run `goodcall start` then."


def install_and_start(locations: Locations) -> str:
    """Makes goodcall a service and (re)starts it. Where that cannot be done, the daemon runs detached."""
    _check_can_run(locations)
    manager = next((manager for manager in _managers(locations) if manager.is_usable()), None)
    if manager is None:
        stop(locations)
        pid = _start_detached(locations)
        return (
            f"There is no usable service manager here, so the daemon was started detached (pid {pid}). {_UNTIL_REBOOT}"
        )
    definition = manager.render()
    stop(locations)
    try:
        manager.install(definition)
        pid = _start_service(manager)
    except GoodcallError as error:
        # A service that cannot start would fail again, unseen, at every login.
        manager.stop()
        if manager.is_installed():
            manager.remove()
        pid = _start_detached(locations)
        return (
            f"The {manager.description} did not work and is not installed: {error}\n"
            f"The daemon was started detached instead (pid {pid}). {_UNTIL_REBOOT}"
        )
    return (
        f"Installed the {manager.description} {locations.shorten(manager.definition)}. "
        f"The daemon is running (pid {pid}) and will start at every login.{_unseen_settings_note()}"
    )


def start(locations: Locations) -> str:
    """Starts the daemon through its service if it has one, else detached, and waits until it answers."""
    if pid := process.answering_pid():
        return f"The daemon is already running (pid {pid})."
    _check_can_run(locations)
    if process.is_alive(locations):
        process.wait_until(lambda: process.answering_pid() or not process.is_alive(locations), 10)
        if pid := process.answering_pid():
            return f"The daemon is already running (pid {pid})."
        if process.is_alive(locations):
            raise GoodcallError("a daemon is running but does not answer. Run: goodcall restart")
    if manager := installed_service(locations):
        return (
            f"Started the daemon (pid {_start_service(manager)}) as a {manager.description}.{_unseen_settings_note()}"
        )
    return f"Started the daemon detached (pid {_start_detached(locations)}). {_UNTIL_REBOOT}"


def stop(locations: Locations) -> str:
    """Returns once the daemon has let go of its lock. A service starts again at the next login."""
    was_running = process.is_alive(locations) or process.answering_pid() is not None
    manager = installed_service(locations)
    try:
        was_hung = was_running and process.end(locations)
    except GoodcallError:
        if manager is None:
            raise
        was_hung = True  # the manager knows its own process, socket or no socket
    if manager:
        manager.stop()
        if process.is_alive(locations):
            process.end(locations)
    if not was_running:
        return "The daemon is not running."
    done = "The daemon did not stop when asked, so it was ended with a signal." if was_hung else "Stopped the daemon."
    return f"{done} It will start again at your next login." if manager else done


def restart(locations: Locations) -> str:
    _check_can_run(locations)  # first, so that a typo in the config does not cost a working daemon
    stop(locations)
    return start(locations)


def uninstall(locations: Locations) -> str:
    """Leaves no process and no service, and all of the user's data."""
    stop(locations)
    removed = []
    for manager in _managers(locations):
        if manager.is_installed():
            manager.remove()
            removed.append(f"Removed the {manager.description} {locations.shorten(manager.definition)}.")
    kept = ", ".join(map(locations.shorten, (locations.store, locations.sidecar, locations.state_dir)))
    return f"{' '.join(removed) or 'No service was installed.'} The daemon is not running.\nYour data is kept: {kept}"


def _managers(locations: Locations) -> list[ServiceManager]:
    kinds = {"launchctl": Launchd(locations), "systemctl": Systemd(locations)}
    return [manager for program, manager in kinds.items() if shutil.which(program) or manager.is_installed()]


def installed_service(locations: Locations) -> ServiceManager | None:
    return next((manager for manager in _managers(locations) if manager.is_installed() and manager.is_usable()), None)


def _check_can_run(locations: Locations) -> None:
    from goodcall.config import load_config

    if reason := why_not_set_up(locations):
        raise GoodcallError(reason)
    load_config(locations)


def _unseen_settings_note() -> str:
    names = ", ".join(settings_left_behind())
    return names and f"\nThe service does not see this shell's {names}. Put such settings in the config file."


def _start_service(manager: ServiceManager) -> int:
    log = _fresh_output(manager.locations)
    try:
        manager.start()
    except ManagerError as error:
        raise _failure(str(error), manager.locations, log, manager.last_output()) from None
    if pid := _await_answer(manager.has_ended):
        return pid
    what = f"the {manager.description} gave no answer at {manager.locations.socket}"
    advice = "if goodcall or its files have moved, run: goodcall service install"
    raise _failure(f"{what} ({advice})", manager.locations, log, manager.last_output())


def _start_detached(locations: Locations) -> int:
    log = _fresh_output(locations)
    child = process.spawn_detached(locations)
    if pid := _await_answer(lambda: child.poll() is not None):
        if pid != child.pid:  # another start won, and ours would take over if that daemon were stopped just now
            child.kill()
            child.wait()
        return pid
    # Of two starts at once, the loser's daemon exits while the winner's is not yet listening.
    if child.poll() is not None and (pid := _await_answer(lambda: not process.is_alive(locations))):
        return pid
    if child.poll() is None:
        child.kill()
        child.wait()
        raise _failure(f"it gave no answer in {_START_SECONDS} seconds", locations, log)
    raise _failure(f"it exited with status {child.returncode}", locations, log)


def _fresh_output(locations: Locations) -> LogReader:
    process.clear_stderr(locations)
    log = LogReader(locations.log)
    log.last(0)
    return log


def _await_answer(has_ended: Callable[[], bool]) -> int | None:
    process.wait_until(lambda: process.answering_pid() or has_ended(), _START_SECONDS)
    return process.answering_pid()


def _failure(what: str, locations: Locations, log: LogReader, manager_output: str = "") -> GoodcallError:
    logged = [format_entry(entry) for entry in log.new() if entry.get("level") in ("error", "critical")]
    printed = read_bytes(stderr_file(locations)).decode(errors="replace") + manager_output
    reasons = "\n".join([printed.strip(), *logged]).strip().splitlines()[-_REASON_LINES:]
    # On a full disk the daemon cannot write down why it failed.
    if shutil.disk_usage(locations.state_dir).free < _NEARLY_FULL_BYTES:
        reasons.append(f"the disk that holds {locations.state_dir} is full")
    return GoodcallError("\n  ".join([f"the daemon did not start: {what}", *reasons]))
