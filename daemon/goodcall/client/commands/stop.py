"""Stop the daemon.

Turns that you type meanwhile are read when it next starts. To have them never kept, use `goodcall pause`.
"""

import argparse

from goodcall.client.parser import add_json_flag

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    from goodcall.admin.service.control import stop
    from goodcall.admin.service.outcome import carry_out

    return carry_out(stop, as_json=args.json)
