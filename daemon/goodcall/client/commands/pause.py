"""Stop capturing until `goodcall resume`.

What you type while paused is never kept, even after a restart.
"""

import argparse

from goodcall.client.parser import add_json_flag
from goodcall.console.output import report
from goodcall.protocol.calls import call
from goodcall.protocol.control import PAUSE
from goodcall.protocol.method import Params

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    return report(
        call(PAUSE, Params()), "Paused. Nothing you type is kept until you run: goodcall resume", as_json=args.json
    )
