"""Start capturing again after `goodcall pause`."""

import argparse

from goodcall.client.parser import add_json_flag
from goodcall.console.output import report
from goodcall.protocol.calls import call
from goodcall.protocol.control import RESUME
from goodcall.protocol.method import Params

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    return report(call(RESUME, Params()), "Capturing.", as_json=args.json)
