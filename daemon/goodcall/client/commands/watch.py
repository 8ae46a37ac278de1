"""Print a line for each capture as it happens, until Ctrl-C."""

import argparse
import sys

from goodcall.client.parser import add_json_flag
from goodcall.console.output import report
from goodcall.errors import EXIT_OK, NotRunningError
from goodcall.protocol.calls import call
from goodcall.protocol.control import WATCH, WatchEvent
from goodcall.protocol.method import Params

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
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
