"""Start the daemon in the background.

It runs as a service if one is installed, and detached otherwise. The command returns once the daemon answers.
"""

import argparse

from goodcall.client.parser import add_json_flag

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    from goodcall.admin.service.control import start
    from goodcall.admin.service.outcome import carry_out

    return carry_out(start, as_json=args.json)
