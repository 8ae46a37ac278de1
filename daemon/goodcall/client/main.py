"""The entry point: finds the command's module, runs it, and turns errors into exit statuses."""

import io
import os
import sys

from goodcall.errors import EXIT_FAILED, GoodcallError

_EXIT_INTERRUPTED = 130


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except GoodcallError as error:
        from goodcall.client.output import warn

        warn(str(error))
        return error.exit_status
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _EXIT_INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Keep the interpreter's last flush from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_FAILED
    return status


def _dispatch(arguments: list[str]) -> int:
    # These two run so often that loading the argument parser would be most of their cost.
    if arguments[:1] == ["hook"] and arguments[1:2] in (["claude"], ["codex"]):
        from goodcall.client.hook import run_hook

        return run_hook(checks="--checks" in arguments)
    if arguments in (["status"], ["status", "--json"]):
        from goodcall.client.status_view import show_status

        return show_status(as_json="--json" in arguments)

    from goodcall.client.parser import build_parser

    args = build_parser(only=arguments[0] if arguments else None).parse_args(arguments)
    status: int = args.run(args)
    return status
