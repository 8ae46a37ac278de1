"""Run the daemon in the foreground.

Without consent on this machine it ends at once, having read and stored nothing.
"""

import argparse
import sys

from goodcall.console.output import warn
from goodcall.errors import EXIT_OK, ConfigError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--supervised", action="store_true", help="exit with 0 on a bad config, so that launchd does not keep retrying"
    )


def run(args: argparse.Namespace) -> int:
    from goodcall.locations import locate
    from goodcall.server.daemon import run_daemon
    from goodcall.store.consent import why_not_set_up

    try:
        locations = locate()
        if sys.stderr.isatty() and (reason := why_not_set_up(locations)):
            warn(reason)
        run_daemon(locations)
    except ConfigError as error:
        if not args.supervised:
            raise
        warn(str(error))
    return EXIT_OK
