"""Running, watching and pausing the daemon."""

import argparse
import sys
import time

from goodcall.client.parser import add_json_flag, command, whole_number
from goodcall.client.status_view import show_status
from goodcall.console.output import print_json, report, say, warn
from goodcall.errors import EXIT_OK, ConfigError, NotRunningError
from goodcall.protocol.calls import call
from goodcall.protocol.control import PAUSE, RESUME, WATCH, WatchEvent
from goodcall.protocol.method import Params

_FOLLOW_SECONDS = 0.25


@command("status", add_json_flag)
def status_command(args: argparse.Namespace) -> int:
    """Show what is watched, what is captured, and what is in the way.

    Exits with 0 once the daemon answers, and with 1 if it is not running.
    """
    return show_status(as_json=args.json)


@command("watch", add_json_flag)
def watch_command(args: argparse.Namespace) -> int:
    """Print a line for each capture as it happens, until Ctrl-C."""

    def show(event: WatchEvent) -> None:
        if capture := event.capture:
            report(capture, capture.line, as_json=args.json)
            sys.stdout.flush()
        elif not args.json:
            print("Watching for captures. Ctrl-C stops.", file=sys.stderr)

    try:
        call(WATCH, Params(), timeout=None, on_event=show)
    except KeyboardInterrupt:
        return EXIT_OK
    raise NotRunningError("the daemon has stopped. Start it with: goodcall start")


@command("pause", add_json_flag)
def pause_command(args: argparse.Namespace) -> int:
    """Stop capturing until `goodcall resume`.

    What you type while paused is never kept, even after a restart.
    """
    return report(
        call(PAUSE, Params()), "Paused. Nothing you type is kept until you run: goodcall resume", as_json=args.json
    )


@command("resume", add_json_flag)
def resume_command(args: argparse.Namespace) -> int:
    """Start capturing again after `goodcall pause`."""
    return report(call(RESUME, Params()), "Capturing.", as_json=args.json)


@command("start", add_json_flag)
def start_command(args: argparse.Namespace) -> int:
    """Start the daemon in the background.

    It runs as a service if one is installed, and detached otherwise. The command returns once the daemon answers.
    """
    from goodcall.admin.service.control import start
    from goodcall.admin.service.reporting import run_and_report

    return run_and_report(start, as_json=args.json)


@command("stop", add_json_flag)
def stop_command(args: argparse.Namespace) -> int:
    """Stop the daemon.

    Turns that you type meanwhile are read when it next starts. To have them never kept, use `goodcall pause`.
    """
    from goodcall.admin.service.control import stop
    from goodcall.admin.service.reporting import run_and_report

    return run_and_report(stop, as_json=args.json)


@command("restart", add_json_flag)
def restart_command(args: argparse.Namespace) -> int:
    """Stop the daemon and start it again.

    Use it after an upgrade. If the config is bad, the running daemon is left alone.
    """
    from goodcall.admin.service.control import restart
    from goodcall.admin.service.reporting import run_and_report

    return run_and_report(restart, as_json=args.json)


def _run_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--supervised", action="store_true", help="exit with 0 on a bad config, so that launchd does not keep retrying"
    )


@command("run", _run_arguments)
def run_command(args: argparse.Namespace) -> int:
    """Run the daemon in the foreground.

    Without consent on this machine it ends at once, having read and stored nothing.
    """
    from goodcall.locations import locate
    from goodcall.server.daemon import run_daemon
    from goodcall.store.consent import why_not_set_up

    try:
        locations = locate()
        if sys.stderr.isatty() and (reason := why_not_set_up(locations)):
            warn(reason)
        run_daemon(locations)
    except ConfigError as error:
        if not args.supervised:
            raise
        warn(str(error))
    return EXIT_OK


def _logs_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-n", "--lines", type=whole_number(0), default=50, metavar="N", help="show the last N entries (default 50)"
    )
    parser.add_argument("-f", "--follow", action="store_true", help="keep printing new entries until Ctrl-C")
    add_json_flag(parser)


@command("logs", _logs_arguments)
def logs_command(args: argparse.Namespace) -> int:
    """Show the daemon's log.

    It holds no transcript text, and can be read while the daemon is down.
    """
    from goodcall.admin.service.log_reader import LogReader, format_entry
    from goodcall.locations import locate

    log = locate().log
    reader = LogReader(log)
    entries = reader.last(args.lines)
    if args.lines and not entries:
        warn(f"nothing has been logged yet in {log}")
    while True:
        for entry in entries:
            if args.json:
                print_json(entry)
            else:
                say(format_entry(entry))
        if not args.follow:
            return EXIT_OK
        sys.stdout.flush()
        time.sleep(_FOLLOW_SECONDS)
        entries = reader.new()


def _service_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "uninstall"))
    add_json_flag(parser)


@command("service", _service_arguments)
def service_command(args: argparse.Namespace) -> int:
    """Install or remove the service that starts the daemon at login.

    install    writes a systemd user unit or a launchd agent, and starts it. Run it again after moving goodcall or
               changing PATH. Where there is no service manager, the daemon is started detached.
    uninstall  stops the daemon and removes the service. Your data is kept.
    """
    from goodcall.admin.service.control import install_and_start, uninstall
    from goodcall.admin.service.reporting import run_and_report

    return run_and_report(install_and_start if args.action == "install" else uninstall, as_json=args.json)
