"""Stop the daemon and start it again.

Use it after an upgrade. If the config is bad, the running daemon is left alone.
"""

import argparse

from goodcall.client.parser import add_json_flag

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    from goodcall.admin.service.control import restart
    from goodcall.admin.service.outcome import carry_out

    return carry_out(restart, as_json=args.json)
