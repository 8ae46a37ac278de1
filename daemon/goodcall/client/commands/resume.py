"""Start capturing again after `goodcall pause`."""

import argparse

from goodcall.client.connection import call
from goodcall.client.output import report
from goodcall.client.parser import add_json_flag

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    return report(call("resume"), "Capturing.", as_json=args.json)
