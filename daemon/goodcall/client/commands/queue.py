"""List what awaits review."""

import argparse

from goodcall.client.connection import call
from goodcall.client.output import print_json, say
from goodcall.client.parser import add_json_flag
from goodcall.errors import EXIT_OK
from goodcall.terminal import one_line

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    items = call("queue")
    if not items and not args.json:
        say("Nothing awaits review.")
    for item in items:
        if args.json:
            print_json(item)
        else:
            words = item["summary"] or f"(unworded) “{one_line(item['excerpt'], 70)}”"
            say(f"{item['id'][:8]}  {item['ts'][:10]}  {item['state']:9}  [{item['category']}] {words}")
    return EXIT_OK
