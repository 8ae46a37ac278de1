"""Start capturing again after `goodcall pause`."""

import argparse

from goodcall.client.parser import add_json_flag
from goodcall.console.output import report
from goodcall.protocol.connection import call

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    return report(call("resume"), "Capturing.", as_json=args.json)
