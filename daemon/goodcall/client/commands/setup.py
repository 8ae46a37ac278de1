"""Give consent, choose what to skip, and start capturing.

Safe to repeat: it then only fetches what is missing and restarts the service.
"""

import argparse
from functools import partial

from goodcall.client.parser import add_json_flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", "-y", action="store_true", help="agree, with the default paths and no model")
    parser.add_argument("--no-service", action="store_true", help="start nothing")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from goodcall.admin.service.outcome import carry_out
    from goodcall.admin.setup.flow import set_up

    return carry_out(partial(set_up, take_defaults=args.yes, start=not args.no_service), as_json=args.json)
