"""List what awaits review."""

import argparse

from goodcall.client.parser import add_json_flag
from goodcall.client.review.plain import NOTHING_WAITS, STILL_READING
from goodcall.console.output import print_json, say
from goodcall.errors import EXIT_OK
from goodcall.protocol.calls import call
from goodcall.protocol.method import Params
from goodcall.protocol.review import QUEUE, REVIEW_SESSIONS, FolderParams
from goodcall.terminal import one_line

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    overview = None if args.json else call(REVIEW_SESSIONS, FolderParams())
    items = call(QUEUE, Params())
    if not items and not args.json:
        say(NOTHING_WAITS)
    for item in items:
        if args.json:
            print_json(item)
        else:
            words = item.summary or f"(unworded) “{one_line(item.excerpt, 70)}”"
            say(f"{item.id[:8]}  {item.ts[:10]}  {item.state:9}  [{item.category}] {words}")
    if overview and overview.held_back:
        say(f"{overview.held_back:,} more from your history will be offered as you review these.")
    if overview and not overview.caught_up:
        say(STILL_READING)
    return EXIT_OK
