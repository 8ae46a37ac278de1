"""Show the daemon's log.

It holds no transcript text, and can be read while the daemon is down.
"""

import argparse
import sys
import time

from goodcall.client.parser import add_json_flag
from goodcall.console.output import print_json, say, warn
from goodcall.errors import EXIT_OK, UsageError

_FOLLOW_SECONDS = 0.25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", "--lines", type=int, default=50, metavar="N", help="show the last N entries (default 50)")
    parser.add_argument("-f", "--follow", action="store_true", help="keep printing new entries until Ctrl-C")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from goodcall.admin.service.log_reader import LogReader, format_entry
    from goodcall.locations import locate

    if args.lines < 0:
        raise UsageError("--lines must be 0 or more")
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
