"""The entry point: finds the command, runs it, and turns errors into exit statuses."""

import gc
import io
import os
import sys

from goodcall import __version__
from goodcall.console.output import warn
from goodcall.errors import EXIT_FAILED, GoodcallError, describe, trace_of

_EXIT_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # with the default, collecting takes a tenth of the time that imports do


def main() -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except GoodcallError as error:
        from goodcall.client.advice import with_advice

        warn(with_advice(error))
        return error.exit_status
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _EXIT_INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # that is only a reader that has had enough, as with `| head`
            warn(": ".join(str(part) for part in (error.filename, error.strerror or type(error).__name__) if part))
        _end_output()
        return EXIT_FAILED
    except Exception as error:  # Python's own traceback would end in a message that may quote a transcript
        warn("\n  ".join([f"{describe(error)}. This is a bug; please report it with these lines:", *trace_of(error)]))
        return EXIT_FAILED
    gc.freeze()  # or Python's exit searches every object for cycles, which is a tenth of a short command's time
    return status


def _end_output() -> None:
    """Keeps the interpreter's last flush from failing too."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _meet_other_version(running: str) -> bool:
    """Says whether the daemon was replaced. An agent's command never starts one, which would inherit its sandbox."""
    from goodcall.admin.service.upgrade import command_to_replace, restart_if_older
    from goodcall.locations import locate
    from goodcall.protocol.connection import speaks_for_an_agent

    if not speaks_for_an_agent() and restart_if_older(running):
        return True
    fix = command_to_replace(locate())
    warn(f"the running daemon is version {running}, and {__version__} is installed. Run: {fix}")
    return False


def _import_msgspec() -> None:
    """Imports it without `typing_extensions`, which it takes only if installed, and which is a third of its cost."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        import msgspec  # noqa: F401

        del sys.modules["typing_extensions"]


def _dispatch(arguments: list[str]) -> int:
    # These two run so often that loading the argument parser would be most of their cost.
    if arguments[:1] == ["hook"] and arguments[1:2] in (["claude"], ["codex"]):
        from goodcall.client.hook import run_hook

        return run_hook(arguments[1], checks="--checks" in arguments)
    from goodcall.protocol import connection

    if arguments[:1] != ["doctor"]:  # which changes nothing, and reports this itself
        connection.on_other_version = _meet_other_version
    if arguments in (["status"], ["status", "--json"]):
        from goodcall.client.status_view import show_status

        return show_status(as_json="--json" in arguments)

    _import_msgspec()
    if not arguments:
        from goodcall.client.overview import show_overview

        return show_overview()

    from goodcall.client.parser import parse

    args = parse(arguments)
    status: int = args.run(args)
    return status
