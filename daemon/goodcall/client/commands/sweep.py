"""End a session, and look at it again with the whole conversation in view.

Takes the current folder's latest session unless one is named. What it finds waits for `goodcall review`.
"""

import argparse

from goodcall.client.folders import current_folder
from goodcall.client.parser import add_json_flag
from goodcall.client.review.plain import NOTHING_FOUND, say_what_is_awaited, unified_list
from goodcall.console.output import report, warn
from goodcall.errors import EXIT_DAMAGED_INPUT, EXIT_OK
from goodcall.protocol.calls import call
from goodcall.protocol.sweep import SWEEP, SweepParams
from goodcall.terminal import counted, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", metavar="SESSION", help="a session's id, or its start")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    params = SweepParams(current_folder(), args.session)
    reply = call(SWEEP, params, timeout=None, on_event=say_what_is_awaited)
    listed = f"{unified_list(reply)}\n\nTo decide: goodcall review {one_line(reply.session or '')}"
    report(reply, listed if reply.items else NOTHING_FOUND, as_json=args.json)
    if reply.stuck:
        warn(f"the model has not looked yet: {reply.stuck}")
    if reply.unsupported_turns:
        warn(f"the built-in screen cannot judge the language of {counted(reply.unsupported_turns, 'turn')}")
    for damage in reply.damage:
        warn(str(damage))
    return EXIT_DAMAGED_INPUT if reply.damage else EXIT_OK
