"""Show what the daemon is watching, what it has captured, and what is in its way.

Exits with 0 once the daemon answers, and with 1 if it is not running.
"""

import argparse

from goodcall.client.parser import add_json_flag
from goodcall.client.status_view import show_status

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    return show_status(as_json=args.json)
